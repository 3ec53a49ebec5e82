// A block reads a range of one query's scores, and merges those that beat its last hit into its
// best. After the first few steps, few do.
#include "impl/cuda/index/score_picker.hpp"

#include <algorithm>
#include <cmath>

#include "impl/cuda/index/best_hits.cuh"

namespace graphcode {
namespace cuda {
namespace {

struct PickMemory {
  FreshHits fresh;
  TopHits best;
};

__global__ void __launch_bounds__(batch_threads)
    pick_scores(const GRAPHCODE_GRID_CONSTANT PickJob job) {
  auto& memory = *shared_memory<PickMemory>();
  const Delivery& delivery = job.delivery;
  const std::uint32_t query = blockIdx.x / delivery.ranges;
  const std::uint64_t range = blockIdx.x % delivery.ranges;
  const Score* const scores = job.scores + std::size_t{query} * job.items;
  const std::uint32_t least_terms = job.least_terms[query];
  const std::uint64_t end = (range + 1) * job.items / delivery.ranges;
  if (threadIdx.x == 0) memory.best = {delivery.top, 0, 0};
  __syncthreads();
  // A step sorts all that it offers, so it is short until the best can turn most away.
  std::uint32_t step =
      min(round_up(delivery.top, batch_threads), std::uint32_t{FreshHits::capacity});
  for (std::uint64_t first = range * job.items / delivery.ranges; first < end;
       first += step, step = FreshHits::capacity) {
    const std::uint64_t last = first + step < end ? first + step : end;
    for (std::uint64_t i = first + threadIdx.x; i < last; i += batch_threads) {
      const auto item = static_cast<ItemIndex>(i);
      const Score score = scores[item];
      if (terms_of(score) < least_terms || !is_in(job.aim.subset, item)) continue;
      memory.best.offer({score, key_of(job.aim, item, score), item}, memory.fresh);
    }
    memory.best.merge(memory.fresh);
  }
  if (gather_hits(delivery, query, memory.best, memory.fresh))
    write_hits(delivery, query, memory.best);
}

}  // namespace

ScorePicker::ScorePicker() : launcher_(pick_scores) {}

bool ScorePicker::suits(std::size_t scores) const {
  // At worst the scores rise, and each takes part in a whole sort.
  constexpr double steps_per_score = 128;
  return static_cast<double>(scores) * steps_per_score <= budget_.multiprocessor_steps();
}

void ScorePicker::pick(const Score* scores, std::size_t items, const Aim& aim,
                       Span<const std::uint32_t> least_terms, Rankings& out, std::size_t first,
                       cudaStream_t stream) {
  const std::size_t top = out.length();
  // The last block merges the others' hits, which should take no longer than a range does.
  const auto balanced = static_cast<std::size_t>(std::sqrt(static_cast<double>(items / top)));
  const std::size_t ranges = std::max<std::size_t>(
      1, std::min({balanced, items / FreshHits::capacity,
                   std::size_t{2} * launcher_.limits().multiprocessors / least_terms.size()}));
  if (gathering_.reserve(SelectionSorter::most_queries))
    clear(gathering_.data(), gathering_.size(), stream);
  gathered_.reserve(std::size_t{1} << bits_for(least_terms.size() * ranges * top));
  PickJob job = {scores,
                 static_cast<std::uint32_t>(items),
                 aim,
                 {static_cast<std::uint32_t>(ranges), static_cast<std::uint32_t>(top),
                  gathering_.data(), gathered_.data(), out.entries(first), out.scores(first)},
                 {}};
  std::copy(least_terms.begin(), least_terms.end(), job.least_terms);
  launcher_(
      {least_terms.size() * ranges, batch_threads, sizeof(PickMemory) + top * sizeof(KeyedHit)},
      stream, job);
}

}  // namespace cuda
}  // namespace graphcode
