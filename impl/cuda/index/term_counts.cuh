// A block of a batch counts, for every entry of a tile, the terms that it shares with the query.
//
// Postings add to a byte for each entry in shared memory. Each thread then takes the bytes of its
// 64 entries into registers as bit planes: plane p holds bit p of 32 counts. There a bitmap adds
// to 32 counters in a few logic operations, and as few compare them all with a threshold.
#pragma once

#include "core/arithmetic.hpp"
#include "impl/cuda/index/bit_planes.cuh"
#include "impl/cuda/index/candidates.cuh"

namespace graphcode {
namespace cuda {

constexpr unsigned tile_words = TermIndex::most_tile_entries / 32;
constexpr unsigned batch_threads = tile_words / own_words;

/// One load or store.
struct alignas(4 * own_words) OwnWords {
  std::uint32_t word[own_words];

  /// Past the level 1 cache.
  __device__ OwnWords streamed() const {
    const uint2 loaded = __ldcg(reinterpret_cast<const uint2*>(this));
    return {{loaded.x, loaded.y}};
  }
};

/// A query as a block of a batch holds it.
struct BlockQuery : QueryView {
  const Weight* weights;
};

/// What is counted, unless it is the edges.
struct QueryTerms {
  const QueryView& query;

  __device__ std::uint32_t size() const { return query.term_count; }
  __device__ TermId operator[](std::uint32_t place) const { return query.terms[place]; }
};

/// A tile, of which each thread has `own_words` words of `Width` consecutive entries.
template <unsigned Width>
struct TileOf {
  std::uint32_t number;
  std::uint32_t first;  ///< Its first entry.
  std::uint32_t entries;
  bool has_next;  ///< Among the block's tiles, which end before `last`.

  __device__ TileOf(const TermIndex& index, std::uint32_t tile, std::uint32_t last)
      : number(tile),
        first(tile * index.tile_entries()),
        entries(min(index.tile_entries(), index.entries - first)),
        has_next(tile + 1 < last) {}

  __device__ bool has_own_entries() const { return own_thread() * own_words * Width < entries; }
  /// The first entry of one of this thread's words.
  __device__ std::uint32_t first_of(unsigned word) const {
    return first + (own_thread() * own_words + word) * Width;
  }
  /// The mask of the entries of that word that come before `end`.
  __device__ std::uint32_t before(unsigned word, std::uint32_t end) const {
    const std::uint32_t count = min(max(end, first_of(word)) - first_of(word), Width);
    return __funnelshift_lc(~0U, 0, count);
  }
  /// The mask of its entries that exist and are in the subset, which may be null.
  __device__ std::uint32_t kept(unsigned word, const std::uint32_t* subset) const {
    const std::uint32_t all = before(word, first + entries);
    if (subset == nullptr || all == 0) return all;
    return all & __ldg(subset + first_of(word) / 32) >> first_of(word) % 32;
  }
};
using TileRange = TileOf<32>;

/// The counts of a thread's entries.
template <unsigned Planes>
struct OwnCounts {
  BitPlanes<Planes> words[own_words];  ///< Without the terms that every entry has.
  std::uint32_t everywhere;
  std::uint32_t dropped;  ///< A bit for each word whose planes are void, as none of it would do.

  __device__ bool is_dropped(unsigned word) const { return (dropped >> word & 1U) != 0; }
  __device__ bool is_void() const { return dropped == (1U << own_words) - 1; }
  __device__ std::uint32_t at_least(unsigned word, std::uint32_t least) const {
    const std::uint32_t mask = words[word].at_least(max(least, everywhere) - everywhere);
    return is_dropped(word) ? 0 : mask;
  }
  __device__ std::uint32_t keep_largest(unsigned word, std::uint32_t& mask) const {
    return everywhere + words[word].keep_largest(mask);
  }
};

struct ByteCounters {
  /// The terms that are counted at a time, so that no byte overflows.
  static constexpr std::uint32_t most_terms = 255;
  static_assert(most_terms <= batch_threads, "one thread looks up each term");

  union {
    OwnWords rows[8][batch_threads];
    uint4 sums[2 * own_words][batch_threads];  ///< See Sums.
  };

  /// Entry i has byte i / 8 of row i % 8, which is the byte that its posting names.
  __device__ void add(std::uint32_t posting, std::uint32_t amount) {
    auto* const word = reinterpret_cast<Byte*>(rows) + (posting & ~3U);
    // One instruction moves the amount to the byte that the lowest two bits name.
    asm("prmt.b32.b4e %0, %0, 0, %1;" : "+r"(amount) : "r"(posting));
    atomicAdd(reinterpret_cast<std::uint32_t*>(word), amount);
  }

  __device__ void clear_own() {
#pragma unroll
    for (auto& row : rows) row[own_thread()] = {};
  }

  /// Drops the words in which no byte reaches `least`. That is quicker than slicing them.
  template <unsigned Planes>
  __device__ void add_to(OwnCounts<Planes>& counts, int least) const {
    BitPlanes<8> words[own_words];
#pragma unroll
    for (unsigned i = 0; i < 8; ++i) {
      const OwnWords row = rows[i][own_thread()];
#pragma unroll
      for (unsigned w = 0; w < own_words; ++w) words[w].plane[i] = row.word[w];
    }
    if (least > 1) {
      const std::uint32_t to_highest_bit = (128 - min(least, 128)) * 0x01010101U;
#pragma unroll
      for (unsigned w = 0; w < own_words; ++w) {
        std::uint32_t any = 0;
#pragma unroll
        for (const std::uint32_t four : words[w].plane) any |= four | (four + to_highest_bit);
        if ((any & 0x80808080U) == 0) counts.dropped |= 1U << w;
      }
    }
#pragma unroll
    for (unsigned w = 0; w < own_words; ++w) {
      if (!counts.is_dropped(w)) words[w].slice_bytes();
      counts.words[w].add(words[w]);
    }
  }
};
static_assert(sizeof(ByteCounters) == Posting::range, "every posting names a counter");

/// Where a list's postings for a tile start, or those of the last tile end.
__device__ inline const std::uint32_t* list_start(const TermIndex& index, TermPlace list,
                                                  std::uint32_t tile) {
  return index.starts_of(list.begin) + min(tile * index.segments_per_tile, index.segments);
}

/// Starts to load a list's part of a tile. That also leaves its bounds in the level 1 cache.
__device__ inline void prefetch_list(const TermIndex& index, TermPlace list, std::uint32_t tile) {
  constexpr std::uint32_t most_postings = 256;
  constexpr std::uint32_t rest_of_line = 63;
  const std::uint32_t first = __ldg(list_start(index, list, tile));
  const std::uint32_t last = __ldg(list_start(index, list, tile + 1));
  prefetch(index.postings + first + rest_of_line, min(last - first, most_postings));
}

/// Where one tile keeps the query's terms. The lists are numbered through in packs of postings, so
/// that threads share them evenly, however uneven their lengths.
struct TermSources {
  static constexpr std::uint32_t one_list = 1U << 24U;
  static_assert(ByteCounters::most_terms <= ~0U / one_list, "the lists must fit their field");
  static_assert(ByteCounters::most_terms * (TermIndex::most_tile_entries / TermIndex::pack + 1) <
                    one_list,
                "the packs must fit their field");

  std::uint32_t first_packs[ByteCounters::most_terms];  ///< Ascending.
  uint2 postings[ByteCounters::most_terms];             ///< The first and the end of each list.
  alignas(16) std::uint32_t bitmap_starts[ByteCounters::most_terms + 1];  ///< In OwnWords.
  Weight list_weights[ByteCounters::most_terms];
  Weight bitmap_weights[ByteCounters::most_terms];
  std::uint32_t lists_and_packs;
  std::uint32_t bitmaps;
  std::uint32_t everywhere;

  __device__ void reset() { lists_and_packs = bitmaps = everywhere = 0; }

  /// A weight of 0 is not kept.
  template <typename Tile>
  __device__ void add(const TermIndex& index, const Tile& tile, TermPlace place,
                      Weight weight = 0) {
    if (place.count == 0) return;
    const Storage storage = index.storage_of(place);
    if (storage == Storage::everywhere) atomicAdd(&everywhere, 1);
    if (storage == Storage::bitmap) {
      const std::uint32_t bitmap = atomicAdd(&bitmaps, 1);
      bitmap_starts[bitmap] =
          place.begin * (index.bitmap_words() / own_words) + tile.first / 32 / own_words;
      if (weight != 0) bitmap_weights[bitmap] = weight;
    }
    if (storage != Storage::list) return;
    const std::uint32_t first = __ldg(list_start(index, place, tile.number));
    const std::uint32_t last = __ldg(list_start(index, place, tile.number + 1));
    if (first == last) return;
    const std::uint32_t packs = (last - 1) / TermIndex::pack - first / TermIndex::pack + 1;
    const std::uint32_t before = atomicAdd(&lists_and_packs, one_list + packs);
    first_packs[before / one_list] = before % one_list;
    postings[before / one_list] = uint2{first, last};
    if (weight != 0) list_weights[before / one_list] = weight;
  }
};

/// Shares out the packs of the lists. `load` gets a pack's number and its list's, and starts to
/// load what else `visit` needs. `visit` gets that, and then what for_each_posting() gives.
template <typename Load, typename Visit>
__device__ void for_each_listed(const TermIndex& index, const TermSources& sources, Load load,
                                Visit visit) {
  constexpr unsigned loads_at_once = 2;
  const std::uint32_t lists = sources.lists_and_packs / TermSources::one_list;
  const std::uint32_t end = sources.lists_and_packs % TermSources::one_list;
  for (std::uint32_t first = own_thread(); first < end; first += loads_at_once * batch_threads) {
    uint4 loaded[loads_at_once];
    decltype(load(0, 0)) extras[loads_at_once];
    uint2 ranges[loads_at_once];
    std::uint32_t packs[loads_at_once];
#pragma unroll
    for (unsigned j = 0; j < loads_at_once; ++j) {
      const std::uint32_t number = first + j * batch_threads;
      if (number >= end) break;
      const std::uint32_t list = last_not_above<8>(sources.first_packs, lists, number);
      ranges[j] = sources.postings[list];
      packs[j] = ranges[j].x / TermIndex::pack + number - sources.first_packs[list];
      loaded[j] = __ldcg(reinterpret_cast<const uint4*>(index.postings) + packs[j]);
      extras[j] = load(packs[j], list);
    }
#pragma unroll
    for (unsigned j = 0; j < loads_at_once; ++j) {
      if (first + j * batch_threads >= end) break;
      for_each_posting(loaded[j], packs[j], ranges[j].x, ranges[j].y,
                       [&](std::uint32_t posting, std::uint32_t wanted, unsigned place) {
                         visit(extras[j], posting, wanted, place);
                       });
    }
  }
}

/// Adds the bitmaps from `first` on, of which there are `count` or at least eight.
template <unsigned Planes>
__device__ void add_eight_bitmaps(const OwnWords* own, const TermSources& sources,
                                  std::uint32_t first, std::uint32_t count,
                                  OwnCounts<Planes>& counts) {
  const uint4 low = *reinterpret_cast<const uint4*>(sources.bitmap_starts + first);
  const uint4 high = *reinterpret_cast<const uint4*>(sources.bitmap_starts + first + 4);
  const std::uint32_t starts[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
  OwnWords loaded[8];
#pragma unroll
  for (unsigned i = 0; i < 8; ++i) loaded[i] = i < count ? own[starts[i]].streamed() : OwnWords{};
#pragma unroll
  for (unsigned w = 0; w < own_words; ++w) {
    BitPlanes<Planes>& planes = counts.words[w];
    const auto add_four = [&](const OwnWords* four) {
      return planes.add_four(four[0].word[w], four[1].word[w], four[2].word[w], four[3].word[w]);
    };
    const std::uint32_t fours = add_four(loaded);
    planes.carry_fours(fours, add_four(loaded + 4));
  }
}

template <unsigned Planes>
__device__ void count_bitmaps(const TermIndex& index, const TermSources& sources,
                              std::uint32_t bitmaps, OwnCounts<Planes>& counts) {
  const OwnWords* const own = reinterpret_cast<const OwnWords*>(index.bitmaps) + own_thread();
  std::uint32_t i = 0;
#pragma unroll 1
  for (; i + 8 <= bitmaps; i += 8) add_eight_bitmaps(own, sources, i, 8, counts);
  if (i < bitmaps) add_eight_bitmaps(own, sources, i, bitmaps - i, counts);
}

/// The last threads look the terms up, since they get the fewest postings and entries.
__device__ inline unsigned own_term() { return batch_threads - 1 - own_thread(); }

/// The place of the term that this thread looks up, among those from `first` on.
template <typename Terms>
__device__ TermPlace own_place(const TermIndex& index, const Terms& terms, std::uint32_t first) {
  const bool has_one = own_term() < ByteCounters::most_terms && first + own_term() < terms.size();
  return has_one ? index.places[terms[first + own_term()]] : TermPlace{};
}

/// Calls `visit` as for_each_rare() does if this thread's term is rare, and otherwise prepares the
/// next tile.
template <typename Tile, typename Visit>
__device__ void follow_own_term(const TermIndex& index, const Tile& tile, TermPlace place,
                                Visit visit) {
  if (place.count == 0) return;
  const Storage storage = index.storage_of(place);
  if (storage == Storage::list && tile.has_next) prefetch_list(index, place, tile.number + 1);
  if (storage == Storage::rare) for_each_rare(index, place, tile.first, tile.entries, visit);
}

/// It may drop words whose counts are below `least`. Every thread calls it, with `sources` reset,
/// and with its own_place() from 0. After the next barrier, `sources` is reset and `counters` is
/// free.
template <unsigned Planes, typename Terms>
__device__ OwnCounts<Planes> count_terms(const TermIndex& index, const TileRange& tile,
                                         const Terms& terms, TermPlace place, std::uint32_t least,
                                         TermSources& sources, ByteCounters& counters) {
  const bool one_round =
      (1U << Planes) - 1 <= ByteCounters::most_terms || terms.size() <= ByteCounters::most_terms;
  OwnCounts<Planes> counts = {};
  for (std::uint32_t first = ByteCounters::most_terms;; first += ByteCounters::most_terms) {
    sources.add(index, tile, place);
    counters.clear_own();
    __syncthreads();
    follow_own_term(index, tile, place, [&](std::uint32_t entry, std::uint32_t /*place*/) {
      counters.add(Posting::of(entry), 1);
    });
    for_each_listed(
        index, sources, [](auto... /*pack*/) { return false; },
        [&](bool /*extra*/, std::uint32_t posting, std::uint32_t wanted, unsigned /*place*/) {
          counters.add(posting, wanted);
        });
    const std::uint32_t bitmaps = sources.bitmaps;
    counts.everywhere += sources.everywhere;
    __syncthreads();
    if (own_thread() == 0) sources.reset();
    counters.add_to(counts, one_round ? static_cast<int>(least - counts.everywhere - bitmaps) : 0);
    if (tile.has_own_entries() && !counts.is_void()) count_bitmaps(index, sources, bitmaps, counts);
    if (one_round || first >= terms.size()) return counts;
    place = own_place(index, terms, first);
    __syncthreads();
  }
}

}  // namespace cuda
}  // namespace graphcode
