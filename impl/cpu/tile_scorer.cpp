#include "impl/cpu/tile_scorer.hpp"

#include <algorithm>

#include "impl/cpu/prefetch.hpp"

namespace graphcode::cpu {
namespace {

constexpr std::uint32_t byte_limit = simd::most_bitmaps;

Span<const std::uint16_t> within(const TileRange& range, Span<const std::uint16_t> list) {
  const auto bound = [&](std::uint32_t item) {
    return index::first_not_below(list.begin(), list.end(), static_cast<std::uint16_t>(item));
  };
  const std::uint16_t* const first = range.first == 0 ? list.begin() : bound(range.first);
  const std::uint16_t* const last =
      range.last == range.tile->items ? list.end() : bound(range.last);
  return {first, static_cast<std::size_t>(last - first)};
}

/// Takes up to `most` from the front of `rest`.
template <typename T>
Span<T> take(Span<T>& rest, std::size_t most) {
  const Span<T> front = rest.subspan(0, std::min(most, rest.size()));
  rest = rest.subspan(front.size(), rest.size() - front.size());
  return front;
}

}  // namespace

void TileScorer::find_terms(const TileRange& range, const Query& query) {
  const index::Tile& tile = *range.tile;
  for (const TermId term : query.terms) {
    __builtin_prefetch(tile.slots + index::spread(term, tile.slot_count));
  }
  everywhere_ = 0;
  entries_.clear();
  bitmaps_.clear();
  lists_.clear();
  for (const TermId term : query.terms) {
    const index::TermEntry entry = tile.find_term(term);
    entries_.push_back(entry);
    const index::Storage storage = index::storage_of(entry.count, tile.items);
    if (storage == index::Storage::list) {
      lists_.emplace_back(tile.postings + entry.begin, entry.count);
      prefetch(tile.postings + entry.begin, entry.count);
    } else if (storage == index::Storage::bitmap) {
      bitmaps_.push_back(tile.bitmaps + entry.begin);
      prefetch(bitmaps_.back() + range.first / 32, 64);
    } else if (storage == index::Storage::everywhere) {
      ++everywhere_;
    }
  }
}

void TileScorer::count_in_bytes(const TileRange& range, Span<const std::uint32_t* const> bitmaps,
                                Span<const Span<const std::uint16_t>> lists) {
  std::uint8_t* const counts = counts_.data();
  kernels_->count_bitmaps(bitmaps.data(), bitmaps.size(), range.first, range.padded_last(), counts);
  for (const Span<const std::uint16_t>& list : lists) {
#pragma GCC unroll 4
    for (const std::uint16_t item : within(range, list)) ++counts[item];
  }
}

// Counts in bytes, as many terms at a time as a byte holds, and sums the rounds.
void TileScorer::count_wide(const TileRange& range) {
  const std::size_t first = range.first;
  const std::size_t last = range.padded_last();
  std::fill_n(&wide_counts_[first], last - first, 0);
  Span<const std::uint32_t* const> bitmaps = bitmaps_;
  Span<const Span<const std::uint16_t>> lists = lists_;
  while (!bitmaps.empty() || !lists.empty()) {
    const auto some_bitmaps = take(bitmaps, byte_limit);
    count_in_bytes(range, some_bitmaps, take(lists, byte_limit - some_bitmaps.size()));
    for (std::size_t i = first; i < last; ++i) wide_counts_[i] += counts_[i];
  }
  for (std::size_t i = first; i < last; ++i) {
    counts_[i] = static_cast<std::uint8_t>(std::min<std::uint16_t>(wide_counts_[i], byte_limit));
  }
}

void TileScorer::count_terms(const TileRange& range, const Query& query) {
  find_terms(range, query);
  wide_ = bitmaps_.size() + lists_.size() > byte_limit;
  if (wide_) {
    count_wide(range);
  } else {
    count_in_bytes(range, bitmaps_, lists_);
  }
}

Span<const std::uint32_t> TileScorer::find_at_least(std::uint32_t first, std::uint32_t last,
                                                    std::uint32_t least) {
  const auto count =
      static_cast<std::uint8_t>(std::min(least - std::min(least, everywhere_), byte_limit));
  return {found_.data(),
          kernels_->find_at_least(counts_.data(), first, last, count, found_.data())};
}

// A lookup misses the cache twice in a row, so each miss is first asked for, for many edges.
void TileScorer::find_edges(const TileRange& range, const Query& query) {
  const index::Tile& tile = *range.tile;
  const auto bucket_start = [&](const Edge& edge) {
    return tile.bucket_starts +
           index::bucket_of(entries_[edge.from].row, query.terms[edge.to], tile.bucket_count);
  };
  columns_.clear();
  edge_lists_.clear();
  for (Span<const Edge> rest = query.edges; !rest.empty();) {
    const Span<const Edge> edges = take(rest, 64);
    for (const Edge& edge : edges) __builtin_prefetch(bucket_start(edge));
    for (const Edge& edge : edges) prefetch(tile.edge_postings + *bucket_start(edge), 16);
    for (const Edge& edge : edges) {
      const index::EdgeMatches found =
          tile.find_edge(entries_[edge.from], query.terms[edge.to], range.first, range.last);
      if (found.column != nullptr) columns_.push_back({found.column, edge.type});
      const auto count = static_cast<std::size_t>(found.last - found.first);
      if (count != 0) edge_lists_.push_back({{found.first, count}, edge.type});
    }
  }
}

void TileScorer::score(const TileRange& range, const Query& query, Score* scores) {
  count_terms(range, query);
  find_edges(range, query);
  kernels_->count_columns(columns_.data(), columns_.size(), range.first, range.padded_last(),
                          column_edges_.data(), column_types_.data());
  const std::size_t first = range.first;
  const std::size_t last = range.last;
  const auto combine = [&](const auto* terms) {
    const Score base = everywhere_ * one_term;
    for (std::size_t i = first; i < last; ++i) {
      scores[i - first] = base + make_score(terms[i], column_edges_[i], column_types_[i]);
    }
  };
  if (wide_) {
    combine(wide_counts_.data());
  } else {
    combine(counts_.data());
  }
  for (const EdgeList& list : edge_lists_) {
    for (const index::EdgePosting posting : list.postings) {
      scores[index::item_of(posting) - first] +=
          one_edge + static_cast<Score>(index::type_of(posting) == list.query_type);
    }
  }
}

}  // namespace graphcode::cpu
