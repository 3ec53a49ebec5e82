// Several GPUs, and CPU threads beside them, each rank a share set by their measured speed.
#include <algorithm>
#include <numeric>
#include <sstream>

#include "core/quantities.hpp"
#include "graphcode/errors.hpp"
#include "impl/catalog.hpp"
#include "impl/cuda/support/device.hpp"
#include "impl/registry.hpp"
#include "impl/sharded/options.hpp"
#include "impl/sharded/team.hpp"

namespace graphcode {
namespace sharded {
namespace {

std::vector<std::string> split_list(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == '+' || c == ','; }, ' ');
  std::istringstream words(text);
  std::vector<std::string> list;
  for (std::string word; words >> word;) list.push_back(word);
  return list;
}

/// The OpenMP variant of the same idea, if there is one.
const VariantInfo& cpu_partner(const std::string& of) {
  const VariantInfo* const same =
      find_variant(builtin_variants(), "openmp" + of.substr(of.find('/')));
  return same != nullptr ? *same : inner_variant("openmp/sparse");
}

std::vector<Member> list_members(const Options& options) {
  const VariantInfo& inner = inner_variant(options.text("of"));
  if (!inner.uses_gpu)
    throw Unsupported("'of' must name a CUDA variant, and " + inner.name + " is not one");
  std::vector<Member> members;
  const auto add_gpu = [&](std::uint64_t gpu) {
    members.push_back({&inner, options});
    members.back().options.values["gpu"] = std::to_string(gpu);
  };
  for (const std::string& device : split_list(options.text("devices"))) {
    if (device == "cpu") {
      members.push_back({&cpu_partner(inner.name), options});
    } else if (device == "gpus") {
      for (unsigned gpu = 0; gpu < cuda::gpu_count(); ++gpu) add_gpu(gpu);
    } else if (device.size() <= 3 && device.find_first_not_of("0123456789") == std::string::npos) {
      add_gpu(parse_count(device));
    } else {
      throw InputError("'devices' lists GPU numbers, gpus and cpu, as in 0+1+cpu, not '" + device +
                       "'");
    }
  }
  if (members.empty()) throw InputError("'devices' lists no device");
  leave_a_thread_for_each_gpu(members);
  return members;
}

std::vector<double> given_shares(const Options& options, std::size_t members) {
  std::vector<double> shares;
  for (const std::string& share : split_list(options.text("shares"))) {
    shares.push_back(static_cast<double>(parse_count(share)));
  }
  if (shares.size() != members || std::accumulate(shares.begin(), shares.end(), 0.0) == 0) {
    throw InputError("'shares' needs " + std::to_string(members) +
                     " whole numbers, one for each device and not all 0");
  }
  return shares;
}

class DevicesVariant : public Variant {
 public:
  void prepare(CollectionView items, const Options& options) override {
    const std::vector<Member> members = list_members(options);
    team_ = std::make_unique<Team>(members);
    if (options.has("shares")) {
      team_->share_out(items, given_shares(options, members.size()));
    } else {
      team_->balance(items);
    }
  }

  void search(Span<const Query> queries, std::size_t top, Rankings& out,
              PhaseTimes* phases) override {
    team_->search(queries, top, out, phases);
  }

  Footprint footprint() const override { return team_->footprint(); }

 private:
  std::unique_ptr<Team> team_;
};

}  // namespace
}  // namespace sharded

VariantInfo sharded_devices() {
  VariantInfo info = catalog_entry("sharded/devices");
  info.make = [] { return std::make_unique<sharded::DevicesVariant>(); };
  info.skip_reason = cuda::gpu_skip_reason;
  info.estimate = [](CollectionView items, const Options& options) {
    const VariantInfo& inner = sharded::inner_variant(options.text("of"));
    return inner.estimate(items, options.with_defaults(inner.options));
  };
  return info;
}

}  // namespace graphcode
