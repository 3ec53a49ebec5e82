// What threads do together. The only file with intrinsics that Maxwell lacks.
#pragma once

#include <cstddef>
#include <cstdint>

#include "graphcode/ranking.hpp"
#include "impl/cuda/support/launcher.hpp"

#if defined(__CUDA_ARCH__) && !defined(GRAPHCODE_CUDA_FALLBACK)
#define GRAPHCODE_INTRINSICS __CUDA_ARCH__
#else
#define GRAPHCODE_INTRINSICS 0
#endif

// Without this mark, a kernel can read its parameters only one word per warp at a time, and copies
// them if it takes their address.
#if GRAPHCODE_INTRINSICS >= 700 && CUDART_VERSION >= 11070
#define GRAPHCODE_HAS_GRID_CONSTANT 1
#define GRAPHCODE_GRID_CONSTANT __grid_constant__
#else
#define GRAPHCODE_HAS_GRID_CONSTANT 0
#define GRAPHCODE_GRID_CONSTANT
#endif

namespace graphcode {
namespace cuda {

constexpr unsigned all_lanes = 0xFFFFFFFF;

__device__ inline unsigned lane() { return threadIdx.x % warp_size; }
__device__ inline unsigned warp_in_block() { return threadIdx.x / warp_size; }
__device__ inline unsigned warps_in_block() { return blockDim.x / warp_size; }
/// threadIdx.x, for a kernel that is short of registers. The compiler cannot work out what depends
/// on this ahead of a loop, only to spill it.
__device__ inline unsigned own_thread() {
  unsigned thread = 0;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
  return thread;
}
__device__ inline std::size_t thread_in_grid() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}
__device__ inline std::size_t threads_in_grid() { return std::size_t{gridDim.x} * blockDim.x; }
__device__ inline std::size_t warp_in_grid() { return thread_in_grid() / warp_size; }
__device__ inline std::size_t warps_in_grid() { return threads_in_grid() / warp_size; }

/// The block's dynamic shared memory.
template <typename T>
__device__ T* shared_memory() {
  extern __shared__ uint4 dynamic_shared[];
  return reinterpret_cast<T*>(dynamic_shared);
}

/// The sum over the warp, in every lane.
__device__ inline std::uint32_t warp_sum(std::uint32_t value) {
#if GRAPHCODE_INTRINSICS >= 800
  return __reduce_add_sync(all_lanes, value);
#else
  for (int step = warp_size / 2; step > 0; step /= 2)
    value += __shfl_xor_sync(all_lanes, value, step);
  return value;
#endif
}

/// The sum over this lane and those before it.
__device__ inline std::uint32_t warp_running_sum(std::uint32_t value) {
  for (unsigned step = 1; step < warp_size; step *= 2) {
    const std::uint32_t earlier = __shfl_up_sync(all_lanes, value, step);
    if (lane() >= step) value += earlier;
  }
  return value;
}

/// The mask of the lanes that hold the same value as this one.
__device__ inline unsigned lanes_matching(unsigned long long value) {
#if GRAPHCODE_INTRINSICS >= 700
  return __match_any_sync(all_lanes, value);
#else
  unsigned mine = 0;
  for (unsigned left = all_lanes; left != 0;) {
    const bool same = __shfl_sync(all_lanes, value, __ffs(static_cast<int>(left)) - 1) == value;
    const unsigned group = __ballot_sync(all_lanes, static_cast<int>(same));
    if (same) mine = group;
    left &= ~group;
  }
  return mine;
#endif
}

struct BlockSum {
  std::uint32_t before;  ///< Over the threads before this one.
  std::uint32_t total;
};

/// Every thread of the block must call it.
__device__ inline BlockSum block_sum(std::uint32_t value) {
  __shared__ std::uint32_t warp_totals[warp_size];
  const std::uint32_t running = warp_running_sum(value);
  if (lane() == warp_size - 1) warp_totals[warp_in_block()] = running;
  __syncthreads();
  const std::uint32_t theirs = lane() < warps_in_block() ? warp_totals[lane()] : 0;
  __syncthreads();
  return {warp_sum(lane() < warp_in_block() ? theirs : 0) + running - value, warp_sum(theirs)};
}

/// Orders what a block hands to another. It is quicker than __threadfence(), which promises more.
__device__ inline void fence_blocks() {
#if GRAPHCODE_INTRINSICS >= 700
  asm volatile("fence.acq_rel.gpu;" ::: "memory");
#else
  __threadfence();
#endif
}

/// For a word that another block or the host writes, or reads, while the kernel runs.
template <typename T>
__device__ T read_fresh(const T& value) {
  return *static_cast<const volatile T*>(&value);
}

template <typename T>
__device__ void write_now(T& place, T value) {
  *static_cast<volatile T*>(&place) = value;
}

__device__ inline void atomic_add(Score* total, Score part) {
  atomicAdd(reinterpret_cast<unsigned long long*>(total), part);
}

/// One thread's share of an item's three counts.
struct Counts {
  std::uint32_t terms = 0;
  std::uint32_t edges = 0;
  std::uint32_t types = 0;

  /// Either cell may be 0.
  __device__ void add_edge(std::uint32_t query_cell, std::uint32_t item_cell) {
    if (query_cell == 0 || item_cell == 0) return;
    ++edges;
    if (query_cell == item_cell) ++types;
  }
  __device__ Score over_warp() const {
    return make_score(warp_sum(terms), warp_sum(edges), warp_sum(types));
  }
};

}  // namespace cuda
}  // namespace graphcode
