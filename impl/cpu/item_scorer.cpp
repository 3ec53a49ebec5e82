#include "impl/cpu/item_scorer.hpp"

#include <algorithm>

#include "core/prefetch.hpp"
#include "impl/cpu/index_routes.hpp"

namespace graphcode::cpu {
namespace {

constexpr unsigned term_shift = bits_for(one_term) - 1;
constexpr unsigned edge_shift = bits_for(one_edge) - 1;

Score posting_score(bool is_match, bool has_query_type) {
  return (one_edge + Score{has_query_type}) * Score{is_match};
}

KeyedHit hit_of(const Candidate& candidate, Score score, const OrderKeys& order) {
  return {score, candidate.item,
          order.is_weighted() ? candidate.known : order.key({candidate.item, score})};
}

bool lacks_terms(const OrderKeys& order) { return order.counts_edges() || order.is_weighted(); }

}  // namespace

void ItemScorer::score(Span<const Candidate> candidates, QueryPlan& plan, const OrderKeys& order,
                       std::vector<KeyedHit>& hits) {
  if (candidates.empty()) return;
  const CollectionView& items = layout_.items();
  const auto count = static_cast<double>(candidates.size());
  const double budget = count * (routes::record_cost(items) - routes::candidate_cost);
  const double lookups = static_cast<double>(query_->edges.size()) * routes::edge_lookup_cost;
  if (layout_.edges() != nullptr && (plan.has_edges() || lookups < budget)) {
    plan.load_edges();
    const std::size_t spanned = candidates[candidates.size() - 1].item - candidates[0].item;
    const double share = static_cast<double>(std::max(spanned, line_items)) / items.size();
    const double pass = plan.edges().cost + plan.types().cost -
                        2 * routes::pass_cost * items.size() +
                        (lacks_terms(order) ? plan.terms().cost : 0);
    if (pass * share < budget) return score_from_index(candidates, plan, order, hits);
  }
  score_records(candidates, order, hits);
}

Score ItemScorer::score_record(std::size_t item) {
  if (!has_tables_) tables_.load(*query_);
  has_tables_ = true;
  return tables_.score_item(layout_.items()[item], kernels_);
}

// An item's offsets are asked for first, then its terms and edges, and only then is it read.
void ItemScorer::score_records(Span<const Candidate> candidates, const OrderKeys& order,
                               std::vector<KeyedHit>& hits) {
  constexpr std::size_t ahead = 4;
  const CollectionView& items = layout_.items();
  const CollectionArrays& arrays = items.collection().arrays();
  for (std::size_t i = 0; i < candidates.size() + 2 * ahead; ++i) {
    if (i < candidates.size()) {
      __builtin_prefetch(&arrays.term_offsets[items.first() + candidates[i].item]);
      __builtin_prefetch(&arrays.edge_offsets[items.first() + candidates[i].item]);
    }
    if (i >= ahead && i - ahead < candidates.size()) {
      const Item item = items[candidates[i - ahead].item];
      prefetch(item.terms.data(), item.terms.size());
      prefetch(item.edges.data(), item.edges.size(), 128);
    }
    if (i < 2 * ahead) continue;
    const Candidate& candidate = candidates[i - 2 * ahead];
    hits.push_back(hit_of(candidate, score_record(candidate.item), order));
  }
}

void ItemScorer::score_from_index(Span<const Candidate> candidates, const QueryPlan& plan,
                                  const OrderKeys& order, std::vector<KeyedHit>& hits) {
  const bool counts_terms = lacks_terms(order);
  const Score shared = make_score(0, plan.edges().everywhere, plan.types().everywhere);
  const std::size_t end =
      std::min(round_up<std::size_t>(candidates[candidates.size() - 1].item + 1, line_items),
               layout_.items().size());
  term_runs_.start(plan.terms().runs, 0);
  edge_runs_.start(plan.edges().runs, 0);
  std::size_t done = hits.size();
  hits.resize(done + candidates.size());
  for (const Candidate* next = candidates.begin(); next != candidates.end();) {
    const Tiling& tiling = layout_.tiling();
    const std::size_t first = std::max(candidates[0].item / line_items * line_items,
                                       std::size_t{next->item} >> tiling.bits << tiling.bits);
    const TileRange range(tiling, first, end);
    const Candidate* const last = std::partition_point(
        next, candidates.end(), [&](const Candidate& one) { return one.item < range.end_item(); });
    places_.resize(static_cast<std::size_t>(last - next));
    sums_.resize(places_.size() + 1);
    Score* const sums = sums_.data();
    for (std::size_t i = 0; i < places_.size(); ++i) {
      places_[i] = static_cast<std::uint32_t>(next[i].item - range.base);
      sum_of_[places_[i]] = static_cast<std::uint16_t>(i + 1);
      sums[i + 1] = shared + (counts_terms ? plan.terms().everywhere : next[i].known) * one_term;
    }
    if (counts_terms) {
      counter_.add_to(plan.terms(), term_shift, range, places_, sums + 1);
      term_runs_.each(range,
                      [&](std::size_t place, bool, bool) { sums[sum_of_[place]] += one_term; });
    }
    counter_.add_to(plan.edges(), edge_shift, range, places_, sums + 1);
    counter_.add_to(plan.types(), 0, range, places_, sums + 1);
    edge_runs_.each(range, [&](std::size_t place, bool is_match, bool has_type) {
      sums[sum_of_[place]] += posting_score(is_match, has_type);
    });
    for (std::size_t i = 0; i < places_.size(); ++i, ++next) {
      sum_of_[places_[i]] = 0;
      hits[done++] = hit_of(*next, sums[i + 1], order);
    }
  }
}

void ItemScorer::score_all(std::size_t first, std::size_t last, QueryPlan& plan, Score* scores) {
  // Among a few huge items, the index would be asked more often than they have edges.
  if (static_cast<double>(last - first) * routes::record_cost(layout_.items()) <
      static_cast<double>(query_->edges.size()) * routes::edge_lookup_cost) {
    for (std::size_t item = first; item < last; ++item) scores[item] = score_record(item);
    return;
  }
  plan.load_edges();
  const Score shared =
      make_score(plan.terms().everywhere, plan.edges().everywhere, plan.types().everywhere);
  term_runs_.start(plan.terms().runs, first);
  edge_runs_.start(plan.edges().runs, first);
  while (first < last) {
    const TileRange range(layout_.tiling(), first, last);
    std::fill_n(scores + first, range.size(), shared);
    counter_.add_to_all(plan.terms(), term_shift, range, scores + first);
    counter_.add_to_all(plan.edges(), edge_shift, range, scores + first);
    counter_.add_to_all(plan.types(), 0, range, scores + first);
    Score* const tile = scores + range.base;
    term_runs_.each(range, [tile](std::size_t place, bool, bool) { tile[place] += one_term; });
    edge_runs_.each(range, [tile](std::size_t place, bool is_match, bool has_type) {
      tile[place] += posting_score(is_match, has_type);
    });
    first = range.end_item();
  }
}

}  // namespace graphcode::cpu
