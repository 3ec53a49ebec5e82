// Searching.
#include "graphcode/searcher.hpp"

#include <nanobind/stl/optional.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>
#include <unordered_map>

#include "core/order_text.hpp"
#include "graphcode/feedback.hpp"
#include "python/bindings/bindings.hpp"
#include "python/bindings/hit_table.hpp"
#include "python/bindings/interrupt.hpp"
#include "python/bindings/timing.hpp"
#include "search/combining.hpp"
#include "search/queries.hpp"

namespace graphcode::python {
namespace {

using Clock = std::chrono::steady_clock;

/// A search this short is over before Ctrl-C could matter, so it needs no thread of its own.
constexpr std::chrono::milliseconds quick_search{20};
/// A batch may share its work among cores or queries, so that one of them alone takes longer.
constexpr std::chrono::milliseconds quick_query_in_batch{1};

/// What a search asks for. Even a filter that keeps everything makes a batch's rows uneven, so that
/// the shape of a result follows from the call alone.
struct Params {
  Params(std::size_t top, const std::optional<std::string>& rank_by,
         const std::optional<Filter>& filter)
      : asked(top, rank_by ? parse_order(*rank_by) : Order(), filter.value_or(Filter())),
        is_filtered(filter.has_value()) {}

  SearchParams asked;
  bool is_filtered;
};

HitTable search_one(const Searcher& searcher, const Collection& source, std::size_t item,
                    const SearchParams& params) {
  const auto hits = searcher.search(search::query_of(source, item, searcher.collection()), params);
  HitTable table(hits.size());
  table.write(0, hits);
  return table;
}

/// Item indices[i] of sources[i], for each i, as queries. It keeps their collections alive.
class Listed {
 public:
  Listed(const std::vector<const Items*>& sources, const std::vector<ItemIndex>& indices,
         TextMethod searched) {
    std::unordered_map<const Items*, const Collection*> known;
    refs_.reserve(indices.size());
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const Collection*& source = known[sources.at(i)];
      if (source == nullptr)
        source = &kept_.emplace_back(sources[i]->as_queries(searched).collection());
      refs_.push_back({source, indices[i]});
    }
  }

  std::size_t size() const { return refs_.size(); }
  Item operator[](std::size_t i) const { return (*refs_[i].collection)[refs_[i].index]; }
  Span<const ItemRef> refs() const { return refs_; }

 private:
  std::deque<Collection> kept_;
  std::vector<ItemRef> refs_;
};

/// A refined query, and its hits.
using RefinedHits = std::pair<Items, HitTable>;

std::vector<RefinedHits> refined_hits(const Searcher& searcher, Span<const Query> queries,
                                      const Feedback& feedback, const SearchParams& params,
                                      const ProgressCallback& progress) {
  const std::size_t step = search::batch_size(searcher.collection(), feedback, params);
  std::vector<RefinedHits> all;
  while (all.size() < queries.size()) {
    const auto batch = queries.subspan(all.size(), std::min(step, queries.size() - all.size()));
    for (const Refined& each : search_with_feedback(searcher, batch, feedback, params)) {
      all.emplace_back(lone(search::graph_code_of(each.query, searcher.collection())),
                       HitTable(each.hits.size()));
      all.back().second.write(0, each.hits);
    }
    progress(all.size(), queries.size());
  }
  return all;
}

class PythonSearcher {
 public:
  PythonSearcher(const Items& items, const std::string& variant,
                 const std::map<std::string, std::string>& options, unsigned threads,
                 const std::string& index, std::size_t queries, std::size_t top,
                 const std::string& rank_by)
      : method_(items.method()), runs_python_(is_written_in_python(variant)) {
    const SearcherOptions wanted{variant, options,        threads,
                                 index,   {queries, top}, parse_order(rank_by)};
    searcher_ = compute([wanted, all = items.collection()](const ProgressCallback&) {
      return std::make_optional<Searcher>(all, wanted);
    });
  }

  const std::string& variant() const { return searcher_->variant(); }

  nb::list search_refined(const std::vector<const Items*>& sources,
                          const std::vector<ItemIndex>& indices, const Feedback& feedback,
                          const Params& params) {
    const auto queries = std::make_shared<std::vector<Query>>();
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const Collection& source = sources.at(i)->as_queries(method_).collection();
      queries->push_back(search::query_of(source, indices[i], searcher_->collection()));
    }
    const auto work = [searcher = *searcher_, queries, feedback, params](const auto& progress) {
      return refined_hits(searcher, *queries, feedback, params.asked, progress);
    };
    nb::list found;
    for (auto& [query, table] : compute(work))
      found.append(nb::make_tuple(std::move(query), std::move(table).into_array()));
    return found;
  }

  nb::object search(const Items& given, std::size_t item, const SearchParams& params) {
    const Items& source = given.as_queries(method_);
    const Clock::time_point start = Clock::now();
    HitTable table;
    if (is_quick_) {
      const WithoutGil released;
      table = search_one(*searcher_, source.collection(), item, params);
    } else {
      table = compute([searcher = *searcher_, from = source.collection(), item,
                       params](const auto&) { return search_one(searcher, from, item, params); });
    }
    is_quick_ = Clock::now() - start < quick_search;
    return std::move(table).into_array();
  }

  nb::object search_each(const Items& given, const Params& params) {
    const Collection& queries = given.as_queries(method_).collection();
    return batch_of(queries.size(), [searcher = *searcher_, queries, params](auto& progress) {
      return searched(searcher, queries, CollectionView(queries), params, progress);
    });
  }

  nb::object search_listed(const std::vector<const Items*>& sources,
                           const std::vector<ItemIndex>& indices, const Params& params) {
    const auto queries = std::make_shared<const Listed>(sources, indices, method_);
    return batch_of(queries->size(), [searcher = *searcher_, queries, params](auto& progress) {
      return searched(searcher, *queries, queries->refs(), params, progress);
    });
  }

  nb::object knn(const Params& params) {
    const auto work = [searcher = *searcher_, params](const ProgressCallback& progress) {
      const Rankings found = searcher.knn(params.asked, progress);
      Batch batch(params.is_filtered, searcher.collection(), found.length());
      batch.add(found);
      return batch;
    };
    return batch_of(searcher_->collection().size(), work);
  }

  nb::object weighted_scores(const Items& given, std::size_t item,
                             const std::vector<ItemIndex>& items, const Params& params) {
    const Collection& source = given.as_queries(method_).collection();
    std::vector<Hit> hits;
    hits.reserve(items.size());
    for (const ItemIndex index : items) hits.push_back({index, 0});
    const auto work = [searcher = *searcher_, source, item, hits, params](const auto&) {
      const Query query = search::query_of(source, item, searcher.collection());
      return searcher.weighted_scores(query, hits, params.asked.order);
    };
    std::vector<std::uint32_t> scores = compute(work);
    const std::uint32_t* const data = scores.data();
    return array_of(data, {items.size()}, std::move(scores));
  }

  std::vector<std::uint8_t> impacts(ItemIndex item, const Params& params) const {
    const WithoutGil released;
    return searcher_->impacts(item, params.asked.order);
  }

  const Searcher& searcher() const { return *searcher_; }

 private:
  template <typename Queries, typename Passed>
  static Batch searched(const Searcher& searcher, const Queries& queries, const Passed& passed,
                        const Params& params, const ProgressCallback& progress) {
    Batch batch(params.is_filtered, queries,
                std::min(params.asked.top, searcher.collection().size()));
    const auto keep = [&](std::size_t /*first*/, const Rankings& found) { batch.add(found); };
    searcher.search_each(passed, params.asked, keep, progress);
    return batch;
  }

  /// Quick searches stay on this thread, and see Ctrl-C between their batches. A new thread would
  /// cost more than a short list, most of all with OpenMP, which would start a new team for it.
  template <typename Function>
  nb::object batch_of(std::size_t queries, const Function& work) {
    const Clock::time_point start = Clock::now();
    Batch batch;
    if (is_quick_) {
      run_here([&](const ProgressCallback& progress) { batch = work(progress); });
    } else {
      batch = compute(work);
    }
    is_quick_ = Clock::now() - start < quick_search + queries * quick_query_in_batch;
    return std::move(batch).into_arrays();
  }

  /// Python code sees Ctrl-C only on the main thread, so its variants stay on the caller's.
  template <typename Function>
  auto compute(Function work) -> std::invoke_result_t<Function, const ProgressCallback&> {
    is_quick_ = false;  // An interrupted job may hold the searcher for a while yet.
    if (!runs_python_) return interruptibly(std::move(work));
    std::invoke_result_t<Function, const ProgressCallback&> result;
    run_here([&](const ProgressCallback& progress) { result = work(progress); });
    return result;
  }

  TextMethod method_;
  bool runs_python_;
  bool is_quick_ = false;  ///< Whether the last call searched quickly. The GIL guards it.
  std::optional<Searcher> searcher_;
};

}  // namespace

void bind_searcher(nb::module_& module) {
  nb::class_<Feedback>(module, "Feedback")
      .def(nb::init<std::vector<ItemIndex>, std::vector<ItemIndex>, std::size_t>());
  nb::class_<Params>(module, "Params")
      .def_ro("is_filtered", &Params::is_filtered)
      .def(
          nb::init<std::size_t, const std::optional<std::string>&, const std::optional<Filter>&>());
  nb::class_<PythonSearcher>(module, "Searcher")
      .def(nb::init<const Items&, const std::string&, const std::map<std::string, std::string>&,
                    unsigned, const std::string&, std::size_t, std::size_t, const std::string&>())
      .def("variant", &PythonSearcher::variant)
      .def("search_refined", &PythonSearcher::search_refined)
      .def("search", [](PythonSearcher& self, const Items& source, std::size_t item,
                        std::size_t top) { return self.search(source, item, top); })
      .def("search_with",
           [](PythonSearcher& self, const Items& source, std::size_t item, const Params& params) {
             return self.search(source, item, params.asked);
           })
      .def("search_each", &PythonSearcher::search_each)
      .def("weighted_scores", &PythonSearcher::weighted_scores)
      .def("impacts", &PythonSearcher::impacts)
      .def("search_listed", &PythonSearcher::search_listed)
      .def("knn", &PythonSearcher::knn)
      .def("time_calls", [](const PythonSearcher& self, const std::vector<ItemIndex>& items,
                            std::size_t top, std::size_t per_call, std::size_t threads) {
        return time_calls(self.searcher(), items, top, per_call, threads);
      });
}

}  // namespace graphcode::python
