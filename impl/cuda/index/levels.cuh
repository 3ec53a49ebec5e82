// What the index tells of an item before it is rescored: its level, from 0 to 1,023.
//
// An item that ranks higher never has a lower level, so a threshold on levels leaves few
// candidates. Each order has a class that counts a tile, and answers for the entries of a thread's
// word:
//   is_void()                     none of its words has the level that count() was given
//   reaching(word, mask, level)   those of the mask that have at least this level
//   take(word, mask)              narrows the mask to some of one level, which is the highest or
//                                 nearly so, and returns that level
// Unless is_exact(), the levels are only upper bounds. Every thread calls constants(), count()
// and ties().
#pragma once

#include "impl/cuda/index/batch_memory.cuh"

namespace graphcode {
namespace cuda {

/// The lowest level that a search still has to look at, and the best hit that it could give.
struct Ties {
  std::uint32_t level;
  Score score = 0;
  std::uint32_t key = ~0U;
};

/// This thread's share of the terms that every entry has, or of their weights.
template <typename Terms>
__device__ std::uint32_t own_everywhere(const TermIndex& index, const Terms& terms,
                                        const Weight* weights = nullptr,
                                        std::uint32_t first = own_term()) {
  std::uint32_t own = 0;
  for (std::uint32_t i = first; i < terms.size(); i += batch_threads) {
    if (index.storage_of(index.places[terms[i]]) == Storage::everywhere)
      own += weights != nullptr ? weights[i] : 1;
  }
  return own;
}

__device__ inline std::uint32_t lowest_bit(std::uint32_t mask) { return mask & (0U - mask); }

/// Levels for values of 16 bits: the seven leading bits, so that a level spans under 2%.
struct Scale {
  static constexpr std::uint32_t highest = 703;

  __device__ static std::uint32_t level_of(std::uint32_t value) {
    const std::uint32_t shift = max(25 - __clz(static_cast<int>(value)), 0);
    return (shift << 6U) + (value >> shift);
  }
  __device__ static std::uint32_t least_of(std::uint32_t level) {
    return level < 128 ? level : (64 + level % 64) << (level / 64 - 1);
  }
};

/// `similarity`, whose level is the number of shared terms.
template <unsigned Planes>
struct Counted {
  using Tile = TileRange;
  static constexpr bool has_groups = true;
  static constexpr bool weighs = false;

  const Aim& aim;
  BatchMemory& memory;
  OwnCounts<Planes> counts;

  __device__ Counted(const Aim& wanted, BatchMemory& shared) : aim(wanted), memory(shared) {}

  __device__ static Constants constants(const Aim& /*aim*/, const BlockQuery& /*query*/) {
    return {};
  }

  __device__ static bool is_exact() { return true; }
  __device__ std::uint32_t least() const { return Histogram::bin_of(memory.least_terms); }
  __device__ std::uint32_t most() const { return Histogram::bin_of(memory.query.term_count); }

  __device__ void count(const TermIndex& index, const Tile& tile, TermPlace place,
                        std::uint32_t level) {
    counts = count_terms<Planes>(index, tile, QueryTerms{memory.query}, place, level,
                                 memory.sources, memory.counters);
  }
  __device__ bool is_void() const { return counts.is_void(); }
  __device__ std::uint32_t reaching(unsigned word, std::uint32_t mask, std::uint32_t level) const {
    return mask & counts.at_least(word, level > Histogram::largest ? ~0U : level);
  }
  __device__ std::uint32_t take(unsigned word, std::uint32_t& mask) const {
    return Histogram::bin_of(counts.keep_largest(word, mask));
  }

  __device__ static std::uint32_t level_of(const KeyedHit& hit) {
    return Histogram::bin_of(hit.key);
  }
  __device__ Ties ties(std::uint32_t level) const {
    const std::uint32_t everywhere =
        block_sum(own_everywhere(aim.index, QueryTerms{memory.query})).total;
    const std::uint32_t terms = max(level, everywhere);
    if (terms >= Histogram::largest) return {level};
    return {terms, score_ceiling(aim.index, memory.query, terms, everywhere), terms};
  }
};

/// `normalised`. No item is shorter than what it shares, so the counts rule most items out, and
/// only the lengths of the others are read.
template <unsigned Planes>
struct Normalised {
  using Tile = TileRange;
  static constexpr bool has_groups = false;
  static constexpr bool weighs = false;
  static constexpr std::uint32_t one = 1U << 16U;

  const Aim& aim;
  BatchMemory& memory;
  OwnCounts<Planes> counts;
  const std::uint16_t* lengths;  ///< Of this thread's entries.

  __device__ Normalised(const Aim& wanted, BatchMemory& shared) : aim(wanted), memory(shared) {}

  __device__ static Constants constants(const Aim& /*aim*/, const BlockQuery& /*query*/) {
    return {};
  }

  __device__ static bool is_exact() { return true; }
  __device__ static std::uint32_t least() { return 0; }
  __device__ static std::uint32_t most() { return Scale::highest; }

  __device__ std::uint32_t least_terms(std::uint32_t value) const {
    return max(divide_up(value * aim.pivot, one - value), memory.least_terms);
  }
  __device__ void count(const TermIndex& index, const Tile& tile, TermPlace place,
                        std::uint32_t level) {
    lengths = aim.lengths + tile.first_of(0);
    if (tile.has_own_entries()) prefetch(lengths, own_words * 32);
    counts =
        count_terms<Planes>(index, tile, QueryTerms{memory.query}, place,
                            least_terms(Scale::least_of(level)), memory.sources, memory.counters);
  }
  /// That of the first entry in the mask.
  __device__ std::uint32_t denominator(unsigned word, std::uint32_t mask) const {
    return __ldg(lengths + std::size_t{word} * 32 + __ffs(static_cast<int>(mask)) - 1) + aim.pivot;
  }
  __device__ bool is_void() const { return counts.is_void(); }
  __device__ std::uint32_t reaching(unsigned word, std::uint32_t mask, std::uint32_t level) const {
    if (level > Scale::highest) return 0;
    const std::uint32_t value = Scale::least_of(level);
    mask &= counts.at_least(word, least_terms(value));
    for (std::uint32_t left = value == 0 ? 0 : mask; left != 0;) {
      std::uint32_t tied = left;
      const std::uint32_t terms = counts.keep_largest(word, tied);
      left &= ~tied;
      for (; tied != 0; tied &= tied - 1) {
        if (terms * one < value * denominator(word, tied)) mask &= ~lowest_bit(tied);
      }
    }
    return mask;
  }
  __device__ std::uint32_t take(unsigned word, std::uint32_t& mask) const {
    const std::uint32_t terms = counts.keep_largest(word, mask);
    if (terms == 0) return 0;
    mask = lowest_bit(mask);
    return Scale::level_of(terms * one / denominator(word, mask));
  }

  __device__ static std::uint32_t level_of(const KeyedHit& hit) {
    return Scale::level_of(hit.key / static_cast<std::uint32_t>(OrderKeys::exact_scale / one));
  }
  __device__ static Ties ties(std::uint32_t level) { return {level, 0, level == 0 ? 0 : ~0U}; }
};

}  // namespace cuda
}  // namespace graphcode
