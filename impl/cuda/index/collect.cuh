// A block goes through its tiles, and collects the entries whose levels reach a rising threshold.
#pragma once

#include "impl/cuda/index/batch_memory.cuh"

namespace graphcode {
namespace cuda {

/// The tiles of an index that a block counts.
struct Scan {
  const TermIndex& index;
  std::uint32_t first;
  std::uint32_t last;
  const std::uint32_t* subset;
  std::uint32_t exact;  ///< The entries before this one are single items.
  bool notes_all;  ///< With so few of those, the best of each word would give a poor threshold.
};

__device__ inline bool are_few(std::uint32_t entries, std::uint32_t top) {
  constexpr std::uint32_t entries_per_hit = 128;
  return entries < top * entries_per_hit;
}

/// How many items must reach the threshold. Where some may fail it, a few more save a further try.
template <typename Levels>
__device__ std::uint32_t wanted_items(const Levels& levels, const BatchMemory& memory) {
  constexpr std::uint32_t least_spare = 12;
  const std::uint32_t top = memory.best.top;
  if (levels.is_exact()) return top;
  return memory.floor.is_threshold ? ~0U : top + top / 4 + least_spare;
}

using OwnMasks = std::uint32_t[own_words];

/// This thread's entries that are in the subset and have at least this level.
template <typename Levels>
__device__ void find_reaching(const Scan& scan, const typename Levels::Tile& tile,
                              const Levels& levels, std::uint32_t level, OwnMasks& masks) {
  if (levels.is_void()) return;
#pragma unroll
  for (unsigned w = 0; w < own_words; ++w) masks[w] = tile.kept(w, scan.subset);
#pragma unroll
  for (unsigned w = 0; w < own_words; ++w) masks[w] = levels.reaching(w, masks[w], level);
}

/// Raises the threshold before a tile's entries are offered, by the best single items of each word,
/// and by what `meeting` tells unless that is null. Every thread calls it.
template <typename Levels>
__device__ std::uint32_t raise_ahead(const BatchJob& job, const Scan& scan,
                                     const typename Levels::Tile& tile, const Levels& levels,
                                     Meeting* meeting, std::uint32_t threshold, OwnMasks& masks,
                                     BatchMemory& memory) {
#pragma unroll
  for (unsigned w = 0; w < own_words; ++w) {
    for (std::uint32_t left = masks[w] & tile.before(w, scan.exact); left != 0;) {
      std::uint32_t taken = left;
      const std::uint32_t level = levels.take(w, taken);
      memory.histogram.note(level, __popc(taken));
      left = scan.notes_all ? left & ~taken : 0;
    }
  }
  __syncthreads();
  if (meeting != nullptr)
    share_histogram(job, *meeting, threshold, levels.most(), memory.histogram);
  threshold = memory.histogram.threshold(threshold, levels.most(), wanted_items(levels, memory));
#pragma unroll
  for (unsigned w = 0; w < own_words; ++w) masks[w] = levels.reaching(w, masks[w], threshold);
  return threshold;
}

/// Offers the entries of the masks from the level `least` on, and notes those before `noted_end`.
/// True if that may raise the threshold.
template <typename Levels>
__device__ bool offer(const typename Levels::Tile& tile, const Levels& levels,
                      const OwnMasks& masks, std::uint32_t threshold, std::uint32_t least,
                      std::uint32_t noted_end, BatchMemory& memory) {
  bool may_raise = false;
#pragma unroll
  for (unsigned w = 0; w < own_words; ++w) {
    for (std::uint32_t left = masks[w], taken; (taken = left) != 0; left &= ~taken) {
      const std::uint32_t level = levels.take(w, taken);
      if (const std::uint32_t noted = taken & tile.before(w, noted_end)) {
        memory.histogram.note(level, __popc(noted));
        may_raise |= level > threshold;
      }
      if (level >= least)
        memory.candidates.offer_word(taken, tile.first_of(w), level, level == least);
    }
  }
  return may_raise;
}

/// Collects the candidates, and agrees on the threshold in `meeting`, unless that is null. Returns
/// the threshold. It stops early once some that reach the final one did not fit.
template <typename Levels>
__device__ std::uint32_t collect(const BatchJob& job, const Scan& scan, Meeting* meeting,
                                 std::uint32_t threshold, BatchMemory& memory) {
  Levels levels(job.aim, memory);
  LevelledCandidates& candidates = memory.candidates;
  __syncthreads();
  const TermPlace place = own_place(scan.index, QueryTerms{memory.query}, 0);
  memory.histogram.clear(levels.most());
  if (own_thread() == 0) candidates.offered = candidates.ties = candidates.complete_from = 0;
  std::uint32_t least = threshold;  // To offer a lower level would be of no use.
  std::uint32_t least_held = 0;
  for (std::uint32_t number = scan.first; number < scan.last; ++number) {
    const typename Levels::Tile tile(scan.index, number, scan.last);
    levels.count(scan.index, tile, place, threshold);
    OwnMasks masks = {};
    find_reaching(scan, tile, levels, threshold, masks);
    Meeting* const met = tile.has_next ? nullptr : meeting;
    const bool looks_ahead = number == scan.first || met != nullptr;
    if (looks_ahead) {
      threshold = raise_ahead(job, scan, tile, levels, met, threshold, masks, memory);
      least = max(least, threshold);
    }
    if (number == scan.first) least_held = least;
    const bool may_raise =
        offer(tile, levels, masks, threshold, least, looks_ahead ? 0 : scan.exact, memory);
    if (__syncthreads_or(static_cast<int>(may_raise)) != 0)
      threshold =
          memory.histogram.threshold(threshold, levels.most(), wanted_items(levels, memory));
    least = max(threshold, candidates.complete_from);
    if (least > least_held && (!tile.has_next || candidates.is_filling())) {
      candidates.drop_below(least);
      least_held = least;
    }
    if (least > threshold && tile.first + tile.entries >= scan.exact) break;
  }
  return threshold;
}

}  // namespace cuda
}  // namespace graphcode
