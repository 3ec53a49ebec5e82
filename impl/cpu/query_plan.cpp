// A lookup misses the cache several times in a row, so each miss is first asked for, for all.
#include "impl/cpu/query_plan.hpp"

#include <algorithm>

#include "core/prefetch.hpp"
#include "impl/cpu/index_routes.hpp"

namespace graphcode::cpu {

void Features::clear() {
  everywhere = 0;
  bitmaps.clear();
  lists.clear();
  runs.clear();
  cost = 0;
}

void Features::add_bitmap(const std::uint64_t* bitmap, std::size_t count, std::size_t items) {
  if (count == items) return void(++everywhere);
  bitmaps.push_back(bitmap);
  cost += static_cast<double>(items) * routes::bitmap_cost;
}

void Features::load_terms(const InvertedTerms& inverted, const Tiling& tiling, const Query& query) {
  for (const TermId term : query.terms) __builtin_prefetch(&inverted.records[term]);
  clear();
  cost = static_cast<double>(tiling.items) * routes::pass_cost;
  for (const TermId term : query.terms) {
    const TermRecord& record = inverted.records[term];
    if (record.storage == TermStorage::list) {
      const std::uint16_t* const start = &inverted.lists[record.begin];
      lists.push_back(
          {reinterpret_cast<const std::uint32_t*>(start), start + 2 * (tiling.tiles() + 1)});
      cost += record.count * routes::listed_item_cost;
    } else if (record.storage == TermStorage::bitmap) {
      add_bitmap(&inverted.bitmaps[record.begin], record.count, tiling.items);
    } else if (record.storage == TermStorage::everywhere) {
      ++everywhere;
    } else if (record.count != 0) {
      const Posting* const first = &inverted.postings[record.begin];
      runs.push_back({first, first + record.count, term, 1});
    }
  }
}

void Features::prefetch_start() const {
  for (const TermList& list : lists)
    prefetch(list.offsets, static_cast<std::size_t>(
                               reinterpret_cast<const std::uint32_t*>(list.items) - list.offsets) +
                               32);
  for (const PostingRun& run : runs)
    prefetch(run.first, static_cast<std::size_t>(run.last - run.first));
}

void QueryPlan::load(const IndexLayout& layout, const Query& query) {
  layout_ = &layout;
  query_ = &query;
  has_edges_ = false;
  terms_.load_terms(layout.terms(), layout.tiling(), query);
}

void QueryPlan::load_edges() {
  if (has_edges_) return;
  has_edges_ = true;
  edges_.clear();
  types_.clear();
  edges_.cost = types_.cost = static_cast<double>(layout_->items().size()) * routes::pass_cost;
  find_edge_runs(*layout_->edges());
  find_frequent_edges(*layout_->edges());
  types_.runs = edges_.runs;
  types_.of_equal_type = true;
}

void QueryPlan::find_edge_runs(const InvertedEdges& inverted) {
  constexpr std::size_t at_once = 256;
  const Span<const Edge> all = query_->edges;
  const auto bucket = [&](const Edge& edge) {
    return &inverted.starts[InvertedEdges::bucket_of(
        query_->terms[edge.from], query_->terms[edge.to], inverted.starts.size() - 1)];
  };
  const Posting* const postings = inverted.postings.data();
  for (std::size_t done = 0; done < all.size() && !inverted.postings.empty(); done += at_once) {
    const Span<const Edge> edges = all.subspan(done, std::min(at_once, all.size() - done));
    for (const Edge& edge : edges) __builtin_prefetch(bucket(edge));
    for (const Edge& edge : edges) {
      const std::uint64_t* const start = bucket(edge);
      prefetch(postings + start[0], 19);
      __builtin_prefetch(postings + start[1]);
    }
    for (const Edge& edge : edges) {
      const std::uint64_t* const start = bucket(edge);
      PostingRun run{postings + start[0], postings + start[1], query_->terms[edge.to], edge.type};
      while (run.first != run.last && run.first->key != run.key) ++run.first;
      if (run.first == run.last) continue;
      while (run.last[-1].key != run.key) --run.last;
      edges_.runs.push_back(run);
      edges_.cost += static_cast<double>(run.last - run.first) * routes::posting_cost;
    }
  }
}

void QueryPlan::find_frequent_edges(const InvertedEdges& inverted) {
  const Span<const FrequentEdge> all = inverted.frequent;
  const std::size_t items = layout_->items().size();
  const std::size_t words = layout_->tiling().bitmap_words();
  // The query's edges come row by row, and most rows have no frequent edge.
  const FrequentEdge* row = all.begin();
  const FrequentEdge* row_end = row;
  TermId from = no_term;
  for (const Edge& edge : query_->edges) {
    if (query_->terms[edge.from] != from) {
      from = query_->terms[edge.from];
      row = std::partition_point(all.begin(), all.end(),
                                 [&](const FrequentEdge& one) { return one.from < from; });
      row_end = std::partition_point(row, all.end(),
                                     [&](const FrequentEdge& one) { return one.from == from; });
    }
    const TermId to = query_->terms[edge.to];
    const FrequentEdge* found =
        std::partition_point(row, row_end, [&](const FrequentEdge& one) { return one.to < to; });
    if (found == row_end || found->to != to) continue;
    edges_.add_bitmap(&inverted.bitmaps[found->any_bitmap * words], found->any_count, items);
    for (; found != row_end && found->to == to; ++found) {
      if (found->type != edge.type) continue;
      const auto number = static_cast<std::size_t>(found - all.begin());
      types_.add_bitmap(&inverted.bitmaps[number * words], found->count, items);
    }
  }
}

// An edge needs two shared terms, so with at most one that is not everywhere, few edges are left.
std::uint32_t QueryPlan::most_edges(std::uint32_t terms) const {
  if (terms > terms_.everywhere + 1) return static_cast<std::uint32_t>(query_->edges.size());
  const auto is_everywhere = [&](std::size_t place) {
    return layout_->terms().records[query_->terms[place]].count == layout_->items().size();
  };
  std::uint32_t among_them = 0;
  std::vector<std::uint32_t> to_them(query_->terms.size() + 1);
  for (const Edge& edge : query_->edges) {
    const bool from = is_everywhere(edge.from);
    const bool to = is_everywhere(edge.to);
    if (from && to) ++among_them;
    if (from != to && terms > terms_.everywhere) ++to_them[from ? edge.to : edge.from];
  }
  return among_them + *std::max_element(to_them.begin(), to_them.end());
}

}  // namespace graphcode::cpu
