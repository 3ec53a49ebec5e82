#include "impl/cpu/sparse_scan.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "core/prefetch.hpp"

namespace graphcode::cpu {
namespace {

/// When an item shares most of its terms, too many edges would pass a filter for it to pay.
bool reads_every_edge(const Item& item, Score terms) {
  return std::size_t{terms_of(terms)} * 3 > item.terms.size() * 2;
}

std::size_t mask_count(const Item& item) { return divide_up(item.edges.size(), simd::step); }

template <typename T>
void grow(std::vector<T>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.resize(size);
}

}  // namespace

EdgeEnds::EdgeEnds(CollectionView items)
    : from(items.edge_count() + simd::step), to(items.edge_count() + simd::step) {
  parallel_ranges(items.edge_count(), 1U << 21U, [&](std::size_t first, std::size_t last) {
    const Edge* const edges = items[0].edges.data();
    std::uint8_t* const sources = from.data();
    std::uint8_t* const targets = to.data();
    for (std::size_t i = first; i < last; ++i) {
      sources[i] = static_cast<std::uint8_t>(edges[i].from);
      targets[i] = static_cast<std::uint8_t>(edges[i].to);
    }
  });
}

void SparseScan::score(const QueryTables& query, std::size_t first, Span<Score> scores) {
  for (std::size_t done = 0; done < scores.size(); done += block_items) {
    const auto block = items_.slice(first + done, std::min(block_items, scores.size() - done));
    const std::size_t end = first + done + block.size();
    const auto next = items_.slice(end, std::min(block_items, items_.size() - end));
    const std::size_t matches = match_terms(query, block, &scores[done]);
    filter_edges(block, &scores[done]);
    score_edges(query, block, next, &scores[done]);
    for (std::size_t i = 0; i < matches; ++i) slots_[places_[i]] = 0;
  }
}

std::size_t SparseScan::match_terms(const QueryTables& query, CollectionView block, Score* scores) {
  const TermId* const terms = block[0].terms.data();
  grow(places_, block.term_count() + simd::step);
  grow(slots_, block.term_count());
  const std::size_t matches =
      kernels_->filter_terms(terms, block.term_count(), query.terms().filter(), places_.data());
  places_[matches] = 0xFFFFFFFF;  // Ends the last item's loop.

  const std::uint32_t* next = places_.data();
  Slot* const slots = slots_.data();
  for (std::size_t i = 0; i < block.size(); ++i) {
    const Item item = block[i];
    prefetch(ends_->from.data() + first_edge(item), item.edges.size());
    prefetch(ends_->to.data() + first_edge(item), item.edges.size());
    const auto start = static_cast<std::uint32_t>(item.terms.data() - terms);
    std::uint32_t shared = 0;
    simd::Marks marks{};
    for (; *next - start < item.terms.size(); ++next) {
      const Slot slot = query.terms().slot_of(terms[*next]);
      slots[*next] = slot;
      shared += static_cast<std::uint32_t>(slot != 0);
      const std::uint32_t place = (*next - start) % 256;
      marks.bytes[place % 16 + place / 128 * 16] |= 1U << (place / 16 % 8);
    }
    marks_[i] = marks;
    scores[i] = shared * one_term;
  }
  return matches;
}

void SparseScan::filter_edges(CollectionView block, const Score* scores) {
  grow(masks_, block.edge_count() / simd::step + block.size());
  std::uint64_t* mask = masks_.data();
  for (std::size_t i = 0; i < block.size(); ++i) {
    const Item item = block[i];
    if (reads_every_edge(item, scores[i])) continue;
    kernels_->filter_edges(ends_->from.data() + first_edge(item),
                           ends_->to.data() + first_edge(item), item.edges.size(), marks_[i], mask);
    for (std::size_t first = 0; first < item.edges.size(); first += simd::step, ++mask) {
      // Without a branch: an empty mask asks for a line that is in cache.
      const void* const wanted = &item.edges[first] + __builtin_ctzll(*mask | 1ULL << 63U);
      __builtin_prefetch(*mask == 0 ? mask : wanted, 0, 2);
    }
  }
}

void SparseScan::score_edges(const QueryTables& query, CollectionView block, CollectionView next,
                             Score* scores) const {
  const std::uint64_t* masks = masks_.data();
  const Slot* slots = slots_.data();
  for (std::size_t i = 0; i < block.size(); ++i) {
    const Item item = block[i];
    if (i < next.size()) prefetch(next[i].terms.data(), next[i].terms.size());
    Score total = 0;
    if (reads_every_edge(item, scores[i])) {
      total = query.score_edges(item.edges, slots);
    } else {
      for (std::size_t word = 0; word < mask_count(item); ++word) {
        const Edge* const edges = &item.edges[word * simd::step];
        for (std::uint64_t mask = *masks++; mask != 0; mask &= mask - 1) {
          total += query.score_edge(edges[__builtin_ctzll(mask)], slots);
        }
      }
    }
    scores[i] += total;
    slots += item.terms.size();
  }
}

}  // namespace graphcode::cpu
