// A block counts, for every item of a tile, the terms that it shares with the query.
//
// Postings add to a byte for each item in shared memory. Each thread then takes its items' bytes
// into registers as bit planes: plane p holds bit p of 32 items' counts. There a bitmap adds to 32
// counters in a few logic operations, and as few compare them all with a threshold.
#pragma once

#include "core/arithmetic.hpp"
#include "impl/cuda/index/slice.cuh"
#include "impl/cuda/support/threads.cuh"
#include "impl/index/tile.hpp"

namespace graphcode {
namespace cuda {

constexpr unsigned tile_words = index::max_tile_items / 32;

/// A thread's neighbouring words, moved in one access.
template <unsigned Count>
struct alignas(Count * sizeof(std::uint32_t)) Words {
  std::uint32_t word[Count];
};

__device__ inline Words<1> load_words(const Words<1>* words) { return {{__ldg(words->word)}}; }
__device__ inline Words<4> load_words(const Words<4>* words) {
  const uint4 four = __ldg(reinterpret_cast<const uint4*>(words));
  return {{four.x, four.y, four.z, four.w}};
}

/// The counts of a thread's items, apart from the terms that every item of the tile has.
template <unsigned Threads, unsigned Planes>
struct OwnCounts {
  static constexpr unsigned words = tile_words / Threads;

  Slice<Planes> slices[words];
  std::uint32_t everywhere;

  __device__ static std::uint32_t first_word() { return threadIdx.x * words; }
};

struct alignas(16) ByteCounters {
  static constexpr std::uint32_t largest = 255;

  std::uint32_t words[8][tile_words];

  __device__ void increment(std::uint32_t item) {
    atomicAdd(&words[item % 8][item / 32], 1U << (item & 24U));
  }

  template <unsigned Count>
  __device__ void clear(std::uint32_t first_word) {
#pragma unroll
    for (auto& row : words) *reinterpret_cast<Words<Count>*>(row + first_word) = {};
  }

  template <unsigned Threads, unsigned Planes>
  __device__ void add_to(OwnCounts<Threads, Planes>& counts) const {
    constexpr unsigned own = OwnCounts<Threads, Planes>::words;
    Words<own> rows[8];
#pragma unroll
    for (unsigned i = 0; i < 8; ++i) {
      rows[i] = *reinterpret_cast<const Words<own>*>(words[i] + counts.first_word());
    }
#pragma unroll
    for (unsigned w = 0; w < own; ++w) {
      std::uint32_t bytes[8];
#pragma unroll
      for (unsigned i = 0; i < 8; ++i) bytes[i] = rows[i].word[w];
      counts.slices[w].add_bytes(bytes);
    }
  }
};

/// Where one tile keeps the query's terms. The lists are numbered through in packs of 8 postings,
/// so that threads share them evenly, however uneven their lengths.
template <unsigned Planes>
struct TermSources {
  static constexpr std::uint32_t one_list = 1U << 20U;

  std::uint32_t first_packs[1U << Planes];  ///< Ascending.
  std::uint32_t list_places[1U << Planes];  ///< In packs.
  std::uint32_t bitmap_places[1U << Planes];
  std::uint32_t lists_and_packs;
  std::uint32_t bitmaps;
  std::uint32_t everywhere;

  __device__ void reset() { lists_and_packs = bitmaps = everywhere = 0; }

  __device__ void add(const index::Tile& tile, TermId term) {
    const index::TermEntry entry = tile.find_term(term);
    const index::Storage storage = index::storage_of(entry.count, tile.items);
    if (storage == index::Storage::everywhere) atomicAdd(&everywhere, 1);
    if (storage == index::Storage::bitmap) bitmap_places[atomicAdd(&bitmaps, 1)] = entry.begin;
    if (storage != index::Storage::list) return;
    const std::uint32_t before =
        atomicAdd(&lists_and_packs, one_list + divide_up(entry.count, index::posting_pack));
    first_packs[before / one_list] = before % one_list;
    list_places[before / one_list] = entry.begin / index::posting_pack;
  }

  __device__ std::uint32_t lists() const { return lists_and_packs / one_list; }
  __device__ std::uint32_t first_pack(std::uint32_t list) const {
    return list < lists() ? first_packs[list] : lists_and_packs % one_list;
  }

  __device__ uint4 load_pack(const index::Tile& tile, std::uint32_t pack) const {
    std::uint32_t list = 0;
    for (std::uint32_t span = lists(); span > 1; span -= span / 2) {
      if (first_packs[list + span / 2] <= pack) list += span / 2;
    }
    return __ldg(reinterpret_cast<const uint4*>(tile.postings) +
                 (list_places[list] + pack - first_packs[list]));
  }
};

/// Counts as many lists as a byte can, from `first_list` on.
template <unsigned Threads, unsigned Planes>
__device__ void count_lists(const index::Tile& tile, const TermSources<Planes>& sources,
                            std::uint32_t first_list, ByteCounters& counters) {
  constexpr unsigned loads_at_once = Threads == tile_words ? 2 : 3;
  const std::uint32_t end = sources.first_pack(first_list + ByteCounters::largest);
  for (std::uint32_t pack = sources.first_pack(first_list) + threadIdx.x; pack < end;
       pack += loads_at_once * Threads) {
    uint4 loaded[loads_at_once];
#pragma unroll
    for (unsigned j = 0; j < loads_at_once; ++j) {
      if (pack + j * Threads < end) loaded[j] = sources.load_pack(tile, pack + j * Threads);
    }
#pragma unroll
    for (unsigned j = 0; j < loads_at_once; ++j) {
      if (pack + j * Threads >= end) break;
      const std::uint32_t pairs[] = {loaded[j].x, loaded[j].y, loaded[j].z, loaded[j].w};
#pragma unroll
      for (unsigned i = 0; i < index::posting_pack; ++i) {
        const std::uint32_t item = pairs[i / 2] >> (i % 2 * 16) & 0xFFFFU;
        if (item != index::no_item) counters.increment(item);
      }
    }
  }
}

template <unsigned Threads, unsigned Planes>
__device__ void count_bitmaps(const index::Tile& tile, const TermSources<Planes>& sources,
                              OwnCounts<Threads, Planes>& counts) {
  constexpr unsigned own = OwnCounts<Threads, Planes>::words;
  constexpr unsigned loads_at_once = own == 1 ? 24 : 4;
  if (counts.first_word() * 32 >= tile.items) return;
  const auto* const words = reinterpret_cast<const Words<own>*>(tile.bitmaps + counts.first_word());
  const std::uint32_t bitmaps = sources.bitmaps;
  for (std::uint32_t i = 0; i < bitmaps; i += loads_at_once) {
    Words<own> loaded[loads_at_once] = {};
#pragma unroll
    for (unsigned j = 0; j < loads_at_once; ++j) {
      if (i + j < bitmaps) loaded[j] = load_words(words + sources.bitmap_places[i + j] / own);
    }
#pragma unroll
    for (unsigned j = 0; j < loads_at_once; j += 4) {
#pragma unroll
      for (unsigned w = 0; w < own; ++w) {
        counts.slices[w].add(loaded[j].word[w], loaded[j + 1].word[w], loaded[j + 2].word[w],
                             loaded[j + 3].word[w]);
      }
    }
  }
}

/// Every thread calls it, with `sources` reset.
template <unsigned Threads, unsigned Planes>
__device__ OwnCounts<Threads, Planes> count_terms(const index::Tile& tile, const TermId* terms,
                                                  std::uint32_t term_count,
                                                  TermSources<Planes>& sources,
                                                  ByteCounters& counters) {
  constexpr bool one_round = (1U << Planes) - 1 <= ByteCounters::largest;
  OwnCounts<Threads, Planes> counts = {};
  for (std::uint32_t i = threadIdx.x; i < term_count; i += Threads) sources.add(tile, terms[i]);
  std::uint32_t first_list = 0;
  do {
    counters.clear<OwnCounts<Threads, Planes>::words>(counts.first_word());
    __syncthreads();
    count_lists<Threads>(tile, sources, first_list, counters);
    __syncthreads();
    counters.add_to(counts);
    first_list += ByteCounters::largest;
  } while (!one_round && first_list < sources.lists());
  count_bitmaps(tile, sources, counts);
  counts.everywhere = sources.everywhere;
  return counts;
}

}  // namespace cuda
}  // namespace graphcode
