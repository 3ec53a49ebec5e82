// The levels of the order `weighted`.
#pragma once

#include "impl/cuda/index/levels.cuh"

namespace graphcode {
namespace cuda {

/// Postings add to a sum of 16 bits for each item, in the counters' memory. Where the
/// sums could overflow, each product is divided by a power of two and rounded up, which makes the
/// levels upper bounds.
struct Sums {
  using Tile = TileOf<16>;
  static constexpr bool has_groups = false;
  static constexpr bool weighs = true;
  static_assert(TermIndex::most_weighted_tile_entries == sizeof(ByteCounters) / 2,
                "every posting names a sum");

  const Aim& aim;
  BatchMemory& memory;
  std::uint32_t shift;

  __device__ Sums(const Aim& wanted, BatchMemory& shared)
      : aim(wanted), memory(shared), shift(shared.constants.shift) {}

  /// The sums leave out the terms that every item has.
  __device__ static Constants constants(const Aim& aim, const BlockQuery& query) {
    Constants known = {};
    known.terms_everywhere = block_sum(own_everywhere(aim.index, QueryTerms{query})).total;
    known.weight_everywhere =
        block_sum(own_everywhere(aim.index, QueryTerms{query}, query.weights)).total;
    std::uint32_t own = 0;
    for (std::uint32_t i = own_thread(); i < query.term_count; i += batch_threads)
      own += query.weights[i];
    known.weight = block_sum(own).total;
    while ((known.weight * max_impact >> known.shift) + query.term_count > 0xFFFFU) ++known.shift;
    return known;
  }

  __device__ std::uint32_t everywhere() const { return memory.constants.terms_everywhere; }
  __device__ bool is_exact() const { return shift == 0 && memory.least_terms <= everywhere() + 1; }
  __device__ std::uint32_t least() const { return memory.least_terms > everywhere() ? 1 : 0; }
  __device__ std::uint32_t most() const {
    return Scale::level_of((memory.constants.weight * max_impact >> shift) +
                           memory.query.term_count);
  }

  __device__ std::uint32_t product(std::uint32_t weight, std::uint32_t impact) const {
    return (weight * impact + (1U << shift) - 1) >> shift;
  }
  __device__ void add(std::uint32_t posting, std::uint32_t amount) const {
    atomicAdd(reinterpret_cast<std::uint32_t*>(memory.counters.rows) + posting / 2,
              __funnelshift_l(0, amount, posting * 16));
  }

  __device__ void add_columns(const TermIndex& index, std::uint32_t columns) const {
    const TermSources& sources = memory.sources;
    const uint4* const own =
        reinterpret_cast<const uint4*>(index.bitmaps) + std::size_t{own_thread()} * own_words;
    std::uint32_t pairs[own_words * 8] = {};
#pragma unroll 2
    for (std::uint32_t i = 0; i < columns; ++i) {
      const std::uint32_t weight = sources.bitmap_weights[i];
#pragma unroll
      for (unsigned w = 0; w < own_words; ++w) {
        const uint4 loaded = __ldg(own + std::size_t{sources.bitmap_starts[i]} * 2 * own_words + w);
        const std::uint32_t bytes[] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
        for (unsigned j = 0; j < 8; ++j) {
          const std::uint32_t two = __byte_perm(bytes[j / 2], 0, j % 2 == 0 ? 0x4140 : 0x4342);
          pairs[w * 8 + j] +=
              shift == 0 ? two * weight
                         : product(weight, two & 0xFFU) | product(weight, two >> 16U) << 16U;
        }
      }
    }
#pragma unroll
    for (unsigned row = 0; row < 2 * own_words; ++row) {
      uint4& sums = memory.counters.sums[row][own_thread()];
      const uint4 old = sums;
      const std::uint32_t* const added = pairs + std::size_t{row} * 4;
      sums = {old.x + added[0], old.y + added[1], old.z + added[2], old.w + added[3]};
    }
  }

  __device__ void count(const TermIndex& index, const Tile& tile, TermPlace place,
                        std::uint32_t /*level*/) const {
    const BlockQuery& query = memory.query;
    TermSources& sources = memory.sources;
#pragma unroll
    for (auto& row : memory.counters.sums) row[own_thread()] = uint4{};
    for (std::uint32_t first = 0;;) {
      const Weight weight = place.count != 0 ? query.weights[first + own_term()] : 0;
      sources.add(index, tile, place, weight);
      __syncthreads();
      follow_own_term(index, tile, place, [&](std::uint32_t entry, std::uint32_t slot) {
        add(Posting::of_sum(entry), product(weight, index.rare_impacts[slot]));
      });
      for_each_listed(
          index, sources,
          [&](std::uint32_t pack, std::uint32_t list) {
            const uint2 impacts =
                __ldcg(reinterpret_cast<const uint2*>(index.posting_impacts) + pack);
            return uint3{impacts.x, impacts.y, sources.list_weights[list]};
          },
          [&](const uint3& extra, std::uint32_t posting, std::uint32_t wanted, unsigned i) {
            const std::uint32_t impact = __byte_perm(i < 4 ? extra.x : extra.y, 0, 0x4440 + i % 4);
            add(posting, product(extra.z * wanted, impact));
          });
      const std::uint32_t columns = sources.bitmaps;
      __syncthreads();
      if (own_thread() == 0) sources.reset();
      if (tile.has_own_entries() && columns != 0) add_columns(index, columns);
      first += ByteCounters::most_terms;
      if (first >= query.term_count) return;
      place = own_place(index, QueryTerms{query}, first);
      __syncthreads();
    }
  }

  /// The 16 sums of a word.
  struct Word {
    std::uint32_t pairs[8];

    __device__ std::uint32_t operator[](unsigned i) const {
      return pairs[i / 2] >> i % 2 * 16 & 0xFFFFU;
    }
    __device__ std::uint32_t largest() const {
      std::uint32_t two = 0;
#pragma unroll
      for (const std::uint32_t pair : pairs) two = __vmaxu2(two, pair);
      return max(two & 0xFFFFU, two >> 16U);
    }
    __device__ std::uint32_t at_least(std::uint32_t least) const {
      std::uint32_t mask = 0;
#pragma unroll
      for (unsigned i = 0; i < 16; ++i) mask |= (*this)[i] >= least ? 1U << i : 0;
      return mask;
    }
  };
  __device__ Word sums_of(unsigned word) const {
    const uint4 a = memory.counters.sums[std::size_t{word} * 2][own_thread()];
    const uint4 b = memory.counters.sums[word * 2 + 1][own_thread()];
    return {{a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w}};
  }
  /// That of the first entry in the mask.
  __device__ std::uint32_t sum_of(unsigned word, std::uint32_t mask) const {
    const unsigned entry = __ffs(static_cast<int>(mask)) - 1;
    const uint4& row = memory.counters.sums[word * 2 + entry / 8][own_thread()];
    return reinterpret_cast<const std::uint32_t*>(&row)[entry % 8 / 2] >> entry % 2 * 16 & 0xFFFFU;
  }

  __device__ static bool is_void() { return false; }
  __device__ std::uint32_t reaching(unsigned word, std::uint32_t mask, std::uint32_t level) const {
    const std::uint32_t least_sum = Scale::least_of(level);
    if (least_sum == 0) return mask;
    const Word sums = sums_of(word);
    return sums.largest() < least_sum ? 0 : mask & sums.at_least(least_sum);
  }
  __device__ std::uint32_t take(unsigned word, std::uint32_t& mask) const {
    if (mask == 0xFFFFU) {
      const Word sums = sums_of(word);
      const std::uint32_t largest = sums.largest();
      mask = sums.at_least(largest);
      return Scale::level_of(largest);
    }
    std::uint32_t best = 0;
    for (std::uint32_t left = mask; left != 0; left &= left - 1) {
      const std::uint32_t sum = sum_of(word, left);
      if (sum > best) mask = lowest_bit(left);
      best = max(best, sum);
    }
    return Scale::level_of(best);
  }

  __device__ std::uint32_t level_of(const KeyedHit& hit) const {
    return Scale::level_of((hit.key - memory.constants.weight_everywhere) >> shift);
  }
  __device__ Ties ties(std::uint32_t level) const {
    if (level != 0) return {level};
    return {0, score_ceiling(aim.index, memory.query, everywhere(), everywhere()),
            memory.constants.weight_everywhere};
  }
};

}  // namespace cuda
}  // namespace graphcode
