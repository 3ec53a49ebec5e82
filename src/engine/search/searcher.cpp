#include "graphcode/searcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <future>
#include <tuple>
#include <utility>

#include "core/order.hpp"
#include "core/parallel.hpp"
#include "graphcode/errors.hpp"
#include "io/pack.hpp"
#include "search/pace.hpp"
#include "search/queries.hpp"
#include "search/settings.hpp"
#include "search/shelf.hpp"

namespace graphcode {
namespace {

constexpr std::size_t most_batch_hits = std::size_t{1} << 20U;
constexpr std::size_t queries_per_task = 2048;

/// What one caller at a time works with. It is kept between calls, because memory is slow to pin.
struct Caller {
  std::unique_ptr<Workspace> workspace;
  Rankings single = {};
  std::vector<Query> batch = {};
  std::array<Rankings, 2> found = {};  ///< A sink reads one while the other is being filled.
  search::Pace pace = {};
  std::tuple<std::size_t, RankBy, bool, bool> paced_for = {};

  /// What earlier batches took says nothing about another kind of search.
  void pace_for(const SearchParams& params) {
    const auto kind = std::make_tuple(params.top, params.order.by(), params.filter.has_subset(),
                                      params.filter.has_threshold());
    if (std::exchange(paced_for, kind) != kind) pace = {};
  }
};

}  // namespace

struct Searcher::State {
  Collection items;
  MappingWatch pack;
  CollectionView all;
  mutable ItemLengths lengths{&all};  ///< For the impacts, which the variant then shares.
  Order rank_by;
  search::Chosen chosen;
  /// After an exception a workspace may be in any state, and is not put back.
  search::Shelf<Caller> idle;

  /// `params`, with the searcher's order if they state none.
  SearchParams checked(SearchParams params) const {
    if (params.top == 0) throw UsageError("top must be at least 1");
    if (params.order.mean_terms() > max_item_terms)
      throw UsageError(fmt::format("an order's mean_terms must be at most {}", max_item_terms));
    if (!params.filter.suits(items))
      throw UsageError("the filter was prepared for other items than the searcher's");
    if (!params.order.is_stated()) params.order = rank_by;
    if (params.order.by() == RankBy::weighted) params.order = lengths.keys(params.order).order();
    return params;
  }

  OrderKeys weighted(const Order& asked) const {
    const Order& order = asked.is_stated() ? asked : rank_by;
    return lengths.keys(Order::weighted(order.k1(), order.b()).with(order.impacts()));
  }

  ItemIndex checked_item(ItemIndex item) const {
    if (item >= items.size()) throw UsageError(fmt::format("there is no item {}", item));
    return item;
  }

  std::unique_ptr<Caller> borrow() {
    std::unique_ptr<Caller> caller = idle.take();
    return caller ? std::move(caller)
                  : std::make_unique<Caller>(Caller{chosen.variant->make_workspace()});
  }

  /// A pack that was overwritten meanwhile voids the answer.
  void search(Caller& caller, Span<const Query> queries, const SearchParams& params, Rankings& out,
              PhaseTimes* phases = nullptr) const {
    pack.check();
    caller.workspace->search(queries, params, out, phases);
    pack.check();
  }

  void search_each(const search::QueryList& queries, const SearchParams& params,
                   const RankingSink& sink, const ProgressCallback& progress);
};

void Searcher::State::search_each(const search::QueryList& queries, const SearchParams& params,
                                  const RankingSink& sink, const ProgressCallback& progress) {
  const std::size_t largest =
      most_batch_hits / std::clamp<std::size_t>(items.size(), 1, params.top);
  std::unique_ptr<Caller> caller = borrow();
  caller->pace_for(params);
  std::future<void> sinking;  // Declared last, so that an exception waits for it first.
  for (std::size_t first = 0, turn = 0; first < queries.size(); ++turn) {
    const auto start = std::chrono::steady_clock::now();
    const std::size_t most = std::min({queries.size() - first, caller->pace.queries(), largest});
    std::size_t count = 0;
    std::uint64_t entries = 0;
    do {
      const Item item = queries.item(first + count++);
      entries += item.terms.size() + item.edges.size();
    } while (count < most && entries < caller->pace.entries());
    queries.make(first, count, caller->batch);
    queries.check_sources();
    Rankings& found = caller->found[turn % 2];
    search(*caller, {caller->batch.data(), count}, params, found);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    caller->pace.record(count, entries, taken.count());

    if (sinking.valid()) sinking.get();
    if (first + count == queries.size()) {
      sink(first, found);
    } else {
      sinking = std::async(std::launch::async, [&sink, &found, first] { sink(first, found); });
    }
    first += count;
    if (progress) progress(first, queries.size());
    if (first < queries.size()) queries.check_sources();
  }
  idle.put(std::move(caller));
}

void SearcherOptions::check(const Registry& variants) const {
  search::eligible_variants(variants, variant, search::settings_of(*this));
}

Searcher::Searcher(Collection items, const SearcherOptions& options, const Registry& variants)
    : state_(std::make_shared<State>()) {
  state_->items = std::move(items);
  state_->pack = watch_pack(state_->items);
  state_->pack.check();
  search::Settings settings = search::settings_of(options);
  state_->all = state_->items;
  state_->rank_by = options.rank_by.is_stated() ? options.rank_by : Order(RankBy::similarity);
  settings.expected.order = state_->rank_by = state_->checked({}).order;
  const auto fastest = search::fastest_first(
      search::eligible_variants(variants, options.variant, settings), state_->items, options.job,
      settings.threads, usable_cores(), options.rank_by);
  state_->chosen = search::prepare_first(variants, fastest, state_->items,
                                         search::with_gpu_devices(options.variant, settings));
}

const Collection& Searcher::collection() const { return state_->items; }

const std::string& Searcher::variant() const { return state_->chosen.name; }

const Order& Searcher::order() const { return state_->rank_by; }

std::vector<Hit> Searcher::search(const GraphCode& query, const SearchParams& params) const {
  search::check_query(query);
  return search(make_query(query, collection()), params);
}

std::vector<Hit> Searcher::search(const Query& query, const SearchParams& params) const {
  const SearchParams asked = state_->checked(params);
  search::check_query(query, collection());
  std::unique_ptr<Caller> caller = state_->borrow();
  state_->search(*caller, {&query, 1}, asked, caller->single);
  std::vector<Hit> hits = caller->single[0].hits();
  state_->idle.put(std::move(caller));
  return hits;
}

void Searcher::search(Span<const Query> queries, const SearchParams& params, Rankings& out,
                      PhaseTimes* phases) const {
  const SearchParams asked = state_->checked(params);
  parallel_ranges(queries.size(), queries_per_task, [&](std::size_t from, std::size_t to) {
    for (std::size_t i = from; i < to; ++i) search::check_query(queries[i], collection());
  });
  std::unique_ptr<Caller> caller = state_->borrow();
  state_->search(*caller, queries, asked, out, phases);
  state_->idle.put(std::move(caller));
}

void Searcher::search_each(CollectionView queries, const SearchParams& params,
                           const RankingSink& sink, const ProgressCallback& progress) const {
  const SearchParams asked = state_->checked(params);
  queries = {queries.collection().as_queries_for(collection()), queries.first(), queries.size()};
  state_->search_each({queries, collection()}, asked, sink, progress);
}

void Searcher::search_each(Span<const ItemRef> queries, const SearchParams& params,
                           const RankingSink& sink, const ProgressCallback& progress) const {
  const SearchParams asked = state_->checked(params);
  state_->search_each({queries, collection()}, asked, sink, progress);
}

Rankings Searcher::knn(const SearchParams& params, const ProgressCallback& progress) const {
  SearchParams with_itself = state_->checked(params);
  const std::size_t items = collection().size();
  const std::size_t top = std::min(params.top, std::max<std::size_t>(items, 1) - 1);
  with_itself.top = top + 1;
  Rankings neighbours;
  neighbours.clear(params.filter.is_empty() ? items * top : 0);
  std::vector<Hit> others;
  const auto keep_others = [&](std::size_t first, const Rankings& found) {
    for (std::size_t item = first; item < first + found.size(); ++item) {
      // An item need not rank first for itself, since an earlier one may tie with it.
      const Ranking ranking = found[item - first];
      others.clear();
      for (std::size_t place = 0; place < ranking.size() && others.size() < top; ++place) {
        if (ranking[place].index != item) others.push_back(ranking[place]);
      }
      neighbours.assign(neighbours.append(others.size()), others);
    }
  };
  search_each(collection(), with_itself, keep_others, progress);
  return neighbours;
}

std::vector<std::uint32_t> Searcher::weighted_scores(const Query& query, Span<const Hit> hits,
                                                     const Order& order) const {
  search::check_query(query, collection());
  const OrderKeys keys = state_->weighted(order);
  const WeightedQuery weighted(query, keys.items(), keys.impacts());
  std::vector<std::uint32_t> scores;
  scores.reserve(hits.size());
  for (const Hit& hit : hits) scores.push_back(weighted.score(state_->checked_item(hit.index)));
  return scores;
}

std::vector<std::uint8_t> Searcher::impacts(ItemIndex item, const Order& order) const {
  const OrderKeys keys = state_->weighted(order);
  const Span<const Impact> own = keys.impacts().of(keys.items(), state_->checked_item(item));
  return {own.begin(), own.end()};
}

}  // namespace graphcode
