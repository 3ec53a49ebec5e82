// The best hits that a block of a batch has found, and how those of several blocks come together.
#pragma once

#include "core/order.hpp"
#include "impl/cuda/index/batch_job.hpp"
#include "impl/cuda/index/term_counts.cuh"

namespace graphcode {
namespace cuda {

/// The first key of any order but `weighted`.
__device__ inline std::uint32_t key_of(const Aim& aim, ItemIndex item, Score score) {
  if (aim.order == RankBy::recommendation) return edges_of(score);
  if (aim.order == RankBy::inferencing) return types_of(score);
  if (aim.order != RankBy::normalised) return terms_of(score);
  return static_cast<std::uint32_t>(terms_of(score) * OrderKeys::exact_scale /
                                    (__ldg(aim.lengths + item) + aim.pivot));
}

__device__ inline bool ranks_before(const KeyedHit& a, const KeyedHit& b) {
  // Each part breaks the tie of the one before, without a branch.
  const bool by_score = a.score + (a.index < b.index ? 1 : 0) > b.score;
  return std::uint64_t{a.key} + (by_score ? 1 : 0) > b.key;
}

/// How many of the sorted `hits` rank before `hit`.
__device__ inline std::uint32_t rank_among(const KeyedHit* hits, std::uint32_t count,
                                           const KeyedHit& hit) {
  std::uint32_t rank = 0;
  while (count > 0) {
    const std::uint32_t half = count / 2;
    const bool before = ranks_before(hits[rank + half], hit);
    rank += before ? half + 1 : 0;
    count = before ? count - half - 1 : half;
  }
  return rank;
}

/// Each of a few hits has a thread that counts those before it. Every thread calls it.
__device__ inline void sort_few_hits(KeyedHit* hits, std::uint32_t count) {
  const bool has_one = own_thread() < count;
  const KeyedHit own = has_one ? hits[own_thread()] : KeyedHit{};
  std::uint32_t rank = 0;
#pragma unroll 4
  for (std::uint32_t i = 0; i < (has_one ? count : 0); ++i)
    rank += ranks_before(hits[i], own) ? 1 : 0;
  __syncthreads();
  if (has_one) hits[rank] = own;
  __syncthreads();
}

/// A bitonic sort whose comparisons all point one way, so that it needs no padding. Every thread
/// calls it.
__device__ inline void sort_hits(KeyedHit* hits, std::uint32_t count) {
  constexpr std::uint32_t few = 96;
  if (count <= few) return sort_few_hits(hits, count);
  for (std::uint32_t size = 2; size < 2 * count; size *= 2) {
    for (std::uint32_t stride = size / 2; stride > 0; stride /= 2) {
      for (std::uint32_t pair = own_thread();; pair += batch_threads) {
        const std::uint32_t low = pair + (pair & ~(stride - 1));
        if (low >= count) break;
        const std::uint32_t high = stride == size / 2 ? low ^ (size - 1) : low + stride;
        if (high >= count) continue;
        const KeyedHit a = hits[low];
        const KeyedHit b = hits[high];
        if (!ranks_before(b, a)) continue;
        hits[low] = b;
        hits[high] = a;
      }
      // With a short stride, a warp keeps to its own hits.
      const std::uint32_t widest = stride == 1 ? size : stride;
      widest > warp_size ? __syncthreads() : __syncwarp();
    }
  }
  __syncthreads();
}

/// Hits that wait to be merged into the best.
struct FreshHits {
  static constexpr std::uint32_t capacity = 1024;
  static constexpr unsigned own = capacity / batch_threads;

  KeyedHit hits[capacity];
};

/// The hits follow it in memory, in rank order.
struct alignas(16) TopHits {
  std::uint32_t top;
  std::uint32_t size;
  std::uint32_t offered;

  __device__ KeyedHit* hits() { return reinterpret_cast<KeyedHit*>(this + 1); }
  __device__ bool is_full() const { return size == top; }
  __device__ const KeyedHit& last() { return hits()[top - 1]; }
  __device__ bool excludes(const KeyedHit& hit) { return is_full() && ranks_before(last(), hit); }

  __device__ void offer(const KeyedHit& hit, FreshHits& fresh) {
    if (!excludes(hit)) fresh.hits[atomicAdd(&offered, 1)] = hit;
  }

  /// Takes in what was offered. Every thread calls it.
  __device__ void merge(FreshHits& fresh) {
    __syncthreads();
    const std::uint32_t held = size;
    const std::uint32_t count = min(offered, top);
    sort_hits(fresh.hits, offered);
    std::uint32_t ranks[FreshHits::own];
#pragma unroll
    for (unsigned j = 0; j < FreshHits::own; ++j) {
      const std::uint32_t i = j * batch_threads + own_thread();
      ranks[j] = i < count ? i + rank_among(hits(), held, fresh.hits[i]) : top;
    }
    // A hit only moves towards the end, so the last ones move first.
    for (std::uint32_t chunk = divide_up(held, batch_threads); chunk-- > 0;) {
      const std::uint32_t i = chunk * batch_threads + own_thread();
      const KeyedHit hit = i < held ? hits()[i] : KeyedHit{};
      const std::uint32_t rank = i < held ? i + rank_among(fresh.hits, count, hit) : top;
      __syncthreads();
      if (rank < top) hits()[rank] = hit;
    }
#pragma unroll
    for (unsigned j = 0; j < FreshHits::own; ++j) {
      if (ranks[j] < top) hits()[ranks[j]] = fresh.hits[j * batch_threads + own_thread()];
    }
    if (own_thread() == 0) size = min(held + count, top);
    if (own_thread() == 0) offered = 0;
    __syncthreads();
  }
};

/// What the first thread gets from `call`. Every thread calls it, once in a kernel.
template <typename Call>
__device__ auto on_first_thread(Call call) {
  __shared__ decltype(call()) value;
  if (own_thread() == 0) value = call();
  __syncthreads();
  return value;
}

/// Adds the block's histogram to that of the query's other blocks, and reads back the sum of those
/// that are in time. Fewer only give a lower threshold. Every thread calls it, after a barrier.
__device__ inline void share_histogram(const BatchJob& job, Meeting& meeting, std::uint32_t least,
                                       std::uint32_t most, Histogram& histogram) {
  static_assert(Meeting::levels == Histogram::largest + 1, "the bins are the same");
  constexpr unsigned long long most_wait_cycles = 30000;
  const std::uint32_t own_first = max(least, 1U) + own_thread();
  for (std::uint32_t bin = own_first; bin <= most; bin += batch_threads) {
    if (histogram.items[bin] != 0) atomicAdd(meeting.items + bin, histogram.items[bin]);
  }
  __syncthreads();
  if (own_thread() == 0) {
    fence_blocks();
    const long long start = clock64();
    std::uint32_t blocks = atomicAdd(&meeting.blocks, 1) + 1;
    while (job.all_run_at_once && blocks < job.delivery.ranges &&
           static_cast<unsigned long long>(clock64() - start) < most_wait_cycles) {
      blocks = read_fresh(meeting.blocks);
    }
  }
  __syncthreads();
  for (std::uint32_t bin = own_first; bin <= most; bin += batch_threads) {
    histogram.items[bin] = read_fresh(meeting.items[bin]);
  }
  __syncthreads();
}

/// Each of a query's blocks leaves its hits in GPU memory. The last to do so gets true, and has the
/// best of all in `best`. Every thread calls it.
__device__ inline bool gather_hits(const Delivery& delivery, std::uint32_t query, TopHits& best,
                                   FreshHits& fresh) {
  if (delivery.ranges == 1) return true;
  Gathering& gathering = delivery.gatherings[query];
  KeyedHit* const gathered =
      delivery.gathered + std::size_t{query} * delivery.ranges * delivery.top;
  const std::uint32_t own = best.size;
  if (own != 0) {
    const std::uint32_t first =
        on_first_thread([&] { return atomicAdd(&gathering.reserved, own); });
    for (std::uint32_t i = own_thread(); i < own; i += batch_threads)
      gathered[first + i] = best.hits()[i];
  }
  __syncthreads();
  const unsigned long long written = on_first_thread([&] {
    best.size = 0;
    // The fences stand for the whole block, by the barriers around them.
    fence_blocks();
    const unsigned long long added = 1ULL << 32U | own;
    const unsigned long long sum = atomicAdd(&gathering.written, added) + added;
    fence_blocks();
    return sum;
  });
  if (written >> 32U != delivery.ranges) return false;
  if (own_thread() == 0) gathering = {};
  const auto total = static_cast<std::uint32_t>(written);
  for (std::uint32_t first = 0; first < total; first += FreshHits::capacity) {
    for (std::uint32_t i = first + own_thread(); i < min(total, first + FreshHits::capacity);
         i += batch_threads) {
      const uint4 words = __ldcg(reinterpret_cast<const uint4*>(gathered + i));
      best.offer({Score{words.y} << 32U | words.x, words.z, words.w}, fresh);
    }
    best.merge(fresh);
  }
  return true;
}

/// Every thread calls it.
__device__ inline void write_hits(const Delivery& delivery, std::uint32_t output, TopHits& best) {
  const std::size_t first = std::size_t{output} * delivery.top;
  for (std::uint32_t rank = own_thread(); rank < delivery.top; rank += batch_threads) {
    const KeyedHit hit = rank < best.size ? best.hits()[rank] : KeyedHit{0, 0, no_hit};
    delivery.entries[first + rank] = hit.index;
    delivery.scores[first + rank] = hit.score;
  }
}

}  // namespace cuda
}  // namespace graphcode
