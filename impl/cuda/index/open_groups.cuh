// A group that reaches the threshold is opened: its items are checked one by one.
#pragma once

#include "impl/cuda/index/batch_memory.cuh"

namespace graphcode {
namespace cuda {

/// A warp offers the items of a group that may reach the threshold, with one lane per item.
__device__ inline void check_group(const ItemRows& rows, const Group& group,
                                   const std::uint32_t* subset, std::uint32_t threshold,
                                   BatchMemory& memory) {
  constexpr unsigned loads_at_once = 5;
  const RowHeader header = rows.headers[group.first_item + min(lane(), group.items - 1)];
  const int end = static_cast<int>(header.first_term + header.terms - group.first_term);
  std::uint32_t shared = 0;  // Among the group's terms before `end`.
  for (std::uint32_t first = 0; first < group.terms; first += loads_at_once * warp_size) {
    TermId terms[loads_at_once];
#pragma unroll
    for (unsigned j = 0; j < loads_at_once; ++j) {
      terms[j] = __ldg(rows.terms + group.first_term +
                       min(first + j * warp_size + lane(), group.terms - 1));
    }
#pragma unroll
    for (unsigned j = 0; j < loads_at_once; ++j) {
      const unsigned found = __ballot_sync(
          all_lanes, static_cast<int>(memory.rescoring.work.table.may_have(terms[j])));
      const int wanted = max(end - static_cast<int>(first + j * warp_size), 0);
      shared += __popc(found & __funnelshift_lc(~0U, 0, wanted));
    }
  }
  const std::uint32_t earlier = __shfl_up_sync(all_lanes, shared, 1);
  if (lane() >= group.items || shared - (lane() == 0 ? 0 : earlier) < threshold) return;
  const ItemIndex item = group.first_item + lane();
  if (is_in(subset, item)) memory.candidates.offer(item);
}

/// Replaces the candidate groups by their items that may reach the threshold. False if some did not
/// fit. Every thread calls it, with the table filled.
__device__ inline bool open_groups(const ItemRows& rows, const Aim& aim, std::uint32_t threshold,
                                   BatchMemory& memory) {
  LevelledCandidates& candidates = memory.candidates;
  std::uint32_t* const numbers = memory.rescoring.work.starts;
  const std::uint32_t count = candidates.size();
  for (std::uint32_t i = own_thread(); i < count; i += batch_threads)
    numbers[i] = candidates.entries[i];
  candidates.empty();
  for (std::uint32_t first = warp_in_block(); first < count; first += batch_threads) {
    const std::uint32_t i = first + lane() * warps_in_block();
    const Group own = i < count ? aim.by_group.groups[numbers[i]] : Group{};
    if (own.items == 1) candidates.offer(own.first_item);
    if (own.items > 1) {
      prefetch(rows.headers + own.first_item, own.items);
      prefetch(rows.terms + own.first_term, own.terms);
    }
    for (unsigned left = __ballot_sync(all_lanes, static_cast<int>(own.items > 1)); left != 0;
         left &= left - 1) {
      const auto from_lane = [source = __ffs(static_cast<int>(left)) - 1](std::uint32_t value) {
        return __shfl_sync(all_lanes, value, source);
      };
      check_group(rows,
                  {from_lane(own.first_term), from_lane(own.terms), from_lane(own.first_item),
                   from_lane(own.items)},
                  aim.subset, threshold, memory);
    }
  }
  __syncthreads();
  return candidates.offered <= Candidates::capacity;
}

}  // namespace cuda
}  // namespace graphcode
