#include "cluster/variants.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include "cluster/wire.hpp"
#include "core/merge.hpp"
#include "graphcode/errors.hpp"

namespace graphcode::cluster {
namespace {

std::vector<Reader> ask_about(Cluster& cluster, Request request, const std::string& variant,
                              const Options& options) {
  return cluster.ask(request, [&](Writer& out) { write_options(out.array(variant), options); });
}

class MergedVariant final : public Variant {
 public:
  MergedVariant(Cluster& cluster, std::string name)
      : cluster_(cluster), name_(std::move(name)), received_(cluster.ranks()) {}
  ~MergedVariant() override { cluster_.ask(Request::release); }

  void prepare(CollectionView /*items*/, const Options& options) override {
    ask_about(cluster_, Request::prepare, name_, options);
    parts_ = {{&cluster_.own_rank().found(), 0}};
    for (std::size_t rank = 1; rank < cluster_.ranks(); ++rank)
      parts_.push_back({&received_[rank], cluster_.selection().first(rank)});
  }

  void search(Span<const Query> queries, std::size_t top, Rankings& out,
              PhaseTimes* phases) override {
    PhaseClock clock(phases);
    std::vector<Reader> answers = cluster_.ask(Request::search, [&](Writer& request) {
      write_queries(request.value(top).value(phases != nullptr), queries);
    });
    for (std::size_t rank = 1; rank < answers.size(); ++rank) {
      answers[rank].value<PhaseTimes>();
      read_rankings(answers[rank], received_[rank]);
    }
    clock.lap(&PhaseTimes::download);
    if (answers.size() == 1) {
      std::swap(out, cluster_.own_rank().found());
    } else {
      merge_parts(parts_, queries.size(), top, out);
    }
    clock.lap(&PhaseTimes::order);
    if (phases != nullptr) move_out_of_download(answers[0].value<PhaseTimes>(), *phases);
  }

  Footprint footprint() const override {
    std::vector<Reader> answers = cluster_.ask(Request::footprint);
    if (answers.size() == 1) return answers[0].value<Footprint>();
    // The bytes that a query reads stay 0, since the bandwidths to hold them against are rank 0's.
    Footprint total;
    for (Reader& in : answers) {
      const auto bytes = in.value<Footprint>();
      total.host += bytes.host;
      total.device += bytes.device;
    }
    return total;
  }

 private:
  /// Leaves in `download` the time of the messages, and of waiting for the slowest rank.
  static void move_out_of_download(const PhaseTimes& own, PhaseTimes& phases) {
    for (const auto phase : {&PhaseTimes::upload, &PhaseTimes::score, &PhaseTimes::order}) {
      const double seconds = std::min(own.*phase, phases.download);
      phases.*phase += seconds;
      phases.download -= seconds;
    }
  }

  Cluster& cluster_;
  std::string name_;
  std::vector<Rankings> received_;
  std::vector<RankedPart> parts_;
};

std::string skip_reason_on_any_rank(Cluster& cluster, const std::string& variant) {
  try {
    cluster.ask(Request::check, [&](Writer& out) { out.array(variant); });
    return {};
  } catch (const Unsupported& skip_reason) {
    return skip_reason.what();
  }
}

/// The most that one host needs for all its ranks, and that one rank needs on its GPU.
Footprint largest_need(Cluster& cluster, const std::string& variant, const Options& options) {
  std::vector<Reader> answers = ask_about(cluster, Request::estimate, variant, options);
  std::map<std::string, std::uint64_t> by_host;
  Footprint largest;
  for (std::size_t rank = 0; rank < answers.size(); ++rank) {
    const auto need = answers[rank].value<Footprint>();
    largest.host = std::max(largest.host, by_host[cluster.placements()[rank].host] += need.host);
    largest.device = std::max(largest.device, need.device);
  }
  return largest;
}

}  // namespace

Registry on_all_ranks(Cluster& cluster, const Registry& variants) {
  Registry merged = variants;
  for (VariantInfo& info : merged) {
    if (!info.make) continue;  // It was not built, and its skip_reason says so.
    const std::string name = info.name;
    info.make = [&cluster, name] { return std::make_unique<MergedVariant>(cluster, name); };
    info.skip_reason = [&cluster, name] { return skip_reason_on_any_rank(cluster, name); };
    info.estimate = [&cluster, name](CollectionView /*items*/, const Options& options) {
      return largest_need(cluster, name, options);
    };
  }
  return merged;
}

}  // namespace graphcode::cluster
