// The general search: a block finds the top k of one query in a range of tiles, in any order and
// with any filter.
//
// It counts the tiles, and collects the items whose levels reach a rising threshold. In the default
// order it first tries the groups, which are a few times fewer to count. It rescores what it
// collected. If some did not fit, it counts once more, and rescores the rest in rounds. It leaves
// the query to a further launch if those are so many that several blocks should share them, or if
// the levels promised too much.
#include "impl/cuda/index/collect.cuh"
#include "impl/cuda/index/edge_levels.cuh"
#include "impl/cuda/index/open_groups.cuh"
#include "impl/cuda/index/sum_levels.cuh"

namespace graphcode {
namespace cuda {
namespace {

/// Rescores the first `count` candidates, and merges them into the best. Every thread calls it,
/// with the table filled, which it then overwrites.
template <typename Levels>
__device__ void keep_best_of(const BatchJob& job, std::uint32_t count, BatchMemory& memory) {
  const ItemIndex* const items = memory.candidates.entries;
  Rescoring& work = memory.rescoring.work;
  const QueryView query = memory.query;
  for (std::uint32_t i = own_thread(); Levels::weighs && i < count; i += batch_threads) {
    memory.weighted_scores[i] = 0;
  }
  rescore_many(job.rows, query, items, count, work, memory.rescoring.waiting[warp_in_block()],
               [&](std::uint32_t candidate, std::uint32_t term, std::uint32_t place) {
                 if (!Levels::weighs) return;
                 atomicAdd(memory.weighted_scores + candidate,
                           std::uint32_t{memory.query.weights[place]} * job.aim.impacts[term]);
               });
  for (std::uint32_t i = own_thread(); i < count; i += batch_threads) {
    const Score score = work.score(i);
    const KeyedHit hit = {
        score, Levels::weighs ? memory.weighted_scores[i] : key_of(job.aim, items[i], score),
        items[i]};
    if (work.terms[i] >= memory.least_terms) memory.best.offer(hit, memory.fresh);
  }
  memory.best.merge(memory.fresh);
}

/// Adds a tile's items in `masks` to the `held` candidates, in order, while there is room, and
/// takes them out of `masks`. Returns how many there would be with all. Every thread calls it.
template <typename Tile>
__device__ std::uint32_t append(const Tile& tile, OwnMasks& masks, std::uint32_t held,
                                std::uint32_t room, Candidates& candidates) {
  std::uint32_t own = 0;
#pragma unroll
  for (const std::uint32_t mask : masks) own += __popc(mask);
  const BlockSum sum = block_sum(own);
  std::uint32_t place = held + sum.before;
#pragma unroll
  for (unsigned w = 0; w < own_words; ++w) {
    for (; masks[w] != 0 && place < room; masks[w] &= masks[w] - 1) {
      candidates.entries[place++] = tile.first_of(w) + __ffs(static_cast<int>(masks[w])) - 1;
    }
  }
  return held + sum.total;
}

/// Rescores, in rounds, the items with a level from `least` up to `done` that can still beat the
/// best so far.
template <typename Levels>
__device__ void rescore_rest(const BatchJob& job, const Scan& scan, std::uint32_t least,
                             std::uint32_t done, BatchMemory& memory) {
  Levels levels(job.aim, memory);
  TopHits& best = memory.best;
  const TermPlace place = own_place(scan.index, QueryTerms{memory.query}, 0);
  const Ties ties = levels.ties(least);
  std::uint32_t held = 0;
  std::uint32_t room = Candidates::first_round;
  for (std::uint32_t number = scan.first; number < scan.last; ++number) {
    const typename Levels::Tile tile(scan.index, number, scan.last);
    if (best.is_full()) least = max(least, levels.level_of(best.last()));
    levels.count(scan.index, tile, place, least);
    OwnMasks masks = {};
    OwnMasks above;
    find_reaching(scan, tile, levels, least, masks);
#pragma unroll
    for (unsigned w = 0; w < own_words; ++w) {
      above[w] = masks[w] == 0 ? 0 : levels.reaching(w, masks[w], ties.level + 1);
      if (masks[w] != 0) masks[w] &= ~levels.reaching(w, masks[w], done);
    }
    for (;;) {
#pragma unroll
      for (unsigned w = 0; w < own_words; ++w) {
        if (best.excludes({ties.score, ties.key, tile.first_of(w)})) masks[w] &= above[w];
      }
      held = append(tile, masks, held, room, memory.candidates);
      if (held < room && (held == 0 || tile.has_next)) break;
      memory.rescoring.work.table.fill(memory.query);
      keep_best_of<Levels>(job, min(held, room), memory);
      held = 0;
      room = Candidates::capacity;
    }
  }
}

/// How far a block has searched its tiles.
struct Progress {
  static constexpr std::uint32_t left_ties = ~0U;

  std::uint32_t floor;          ///< No hit has a lower level.
  std::uint32_t searched_from;  ///< Its best hits are those of all items from this level on.
};

/// Leaves the block's hits in `memory.best`.
template <typename Levels>
__device__ Progress find_best(const BatchJob& job, std::uint64_t range, const Levels& levels,
                              Meeting* meeting, BatchMemory& memory) {
  const Aim& aim = job.aim;
  const std::uint32_t top = job.delivery.top;
  const std::uint32_t ranges = job.delivery.ranges;
  LevelledCandidates& candidates = memory.candidates;
  std::uint32_t threshold = max(levels.least(), std::uint32_t{memory.floor.level});
  const std::uint32_t first_threshold = threshold;
  bool is_opened = Levels::has_groups && job.use_groups;
  if (is_opened) {
    const GroupIndex& groups = aim.by_group;
    threshold = collect<Levels>(job,
                                {groups, 0, groups.tiles, aim.group_subset, groups.ungrouped,
                                 are_few(groups.ungrouped, top)},
                                nullptr, threshold, memory);
    is_opened = candidates.complete_from <= threshold;
  }
  if (is_opened) {
    memory.rescoring.work.table.fill(memory.query);
    is_opened = open_groups(job.rows, aim, threshold, memory);
  }
  const Scan scan = {aim.index,
                     static_cast<std::uint32_t>(range * aim.index.tiles / ranges),
                     static_cast<std::uint32_t>((range + 1) * aim.index.tiles / ranges),
                     aim.subset,
                     aim.index.entries,
                     are_few(aim.kept, top)};
  std::uint32_t done = threshold;  // Every item from this level on is among the candidates.
  if (!is_opened) {
    threshold = collect<Levels>(job, scan, meeting, threshold, memory);
    done = max(threshold, candidates.complete_from);
    if (done > threshold && memory.histogram.items[threshold] / ranges >= job.most_ties)
      return {levels.is_exact() ? threshold : first_threshold, Progress::left_ties};
    for (std::uint32_t i = own_thread(); i < candidates.size(); i += batch_threads)
      prefetch(job.rows.headers + candidates.entries[i], 1);
    if (candidates.size() != 0) memory.rescoring.work.table.fill(memory.query);
  }
  if (candidates.size() != 0) keep_best_of<Levels>(job, candidates.size(), memory);
  const std::uint32_t least =
      memory.best.is_full() ? max(threshold, levels.level_of(memory.best.last())) : threshold;
  if (least < done) rescore_rest<Levels>(job, scan, least, done, memory);
  return levels.is_exact() ? Progress{threshold, 0} : Progress{first_threshold, threshold};
}

/// Rescoring reads the query at random, so it moves to shared memory if it fits.
__device__ void start_query(const BatchJob& job, std::uint32_t number, BatchMemory& memory) {
  const BatchQuery packed = job.uploaded != nullptr
                                ? reinterpret_cast<const BatchQuery*>(job.uploaded)[number]
                                : reinterpret_cast<const BatchQuery*>(job.words)[number];
  const bool is_staged = packed.words <= job.staged_words;
  auto* const staged = reinterpret_cast<std::uint32_t*>(memory.best.hits() + job.delivery.top);
  for (std::uint32_t i = own_thread(); is_staged && i < packed.words; i += batch_threads)
    staged[i] = word_of(job, packed.offset + i);
  if (own_thread() == 0) {
    const std::uint32_t* const words = is_staged ? staged : job.uploaded + packed.offset;
    BlockQuery& query = memory.query;
    const auto* const edges = reinterpret_cast<const Edge*>(words + packed.terms);
    static_cast<QueryView&>(query) = {words, edges, packed.terms, packed.edges};
    query.weights = reinterpret_cast<const Weight*>(edges + packed.edges);
    memory.sources.reset();
    memory.least_terms = packed.least_terms;
    memory.floor = packed.floor;
    memory.output = packed.output;
    memory.best = {job.delivery.top, 0, 0};
  }
  __syncthreads();
}

template <typename Levels, unsigned BlocksAtOnce>
__global__ void __launch_bounds__(batch_threads, BlocksAtOnce)
    search_batch(const GRAPHCODE_GRID_CONSTANT BatchJob job) {
  auto& memory = *shared_memory<BatchMemory>();
  const std::uint32_t block = job.part.unit(blockIdx.x);
  const std::uint32_t query = block / job.delivery.ranges;
  Meeting* const meeting = job.delivery.ranges > 1 ? job.meetings + query : nullptr;
  start_query(job, query, memory);
  const Constants constants = Levels::constants(job.aim, memory.query);
  if (own_thread() == 0) memory.constants = constants;
  __syncthreads();
  const Levels levels(job.aim, memory);
  Progress progress = find_best(job, block % job.delivery.ranges, levels, meeting, memory);
  if (meeting != nullptr) {
    if (progress.searched_from != 0 && own_thread() == 0)
      atomicMax(&meeting->searched_from, progress.searched_from);
    const bool is_last = gather_hits(job.delivery, query, memory.best, memory.fresh);
    if (!is_last) return;
    if (!levels.is_exact() || job.most_ties != ~0U)
      progress.searched_from = read_fresh(meeting->searched_from);
    __syncthreads();
    for (std::uint32_t i = own_thread(); i < sizeof(Meeting) / sizeof(uint4); i += batch_threads) {
      reinterpret_cast<uint4*>(meeting)[i] = uint4{};
    }
  }
  if (memory.best.is_full())
    progress.floor = max(progress.floor, levels.level_of(memory.best.last()));
  if (progress.searched_from <= progress.floor)
    return write_hits(job.delivery, memory.output, memory.best);
  if (own_thread() != 0) return;
  const std::size_t first = std::size_t{memory.output} * job.delivery.top;
  job.delivery.entries[first] = unfinished;
  job.delivery.scores[first] = Floor{static_cast<std::uint16_t>(progress.floor),
                                     progress.searched_from != Progress::left_ties}
                                   .packed();
}

template <template <unsigned> class Levels>
BatchKernel counting_kernel(bool long_queries) {
  if (long_queries) {
    return {search_batch<Levels<bits_for(max_item_terms)>, most_batch_blocks_at_once>,
            batch_threads, sizeof(BatchMemory), ~0U};
  }
  return {search_batch<Levels<8>, most_batch_blocks_at_once>, batch_threads, sizeof(BatchMemory),
          ByteCounters::most_terms};
}

}  // namespace

BatchKernel batch_kernel(RankBy order, bool long_queries) {
  if (order == RankBy::weighted)
    return {search_batch<Sums, most_batch_blocks_at_once>, batch_threads, sizeof(BatchMemory), ~0U};
  if (counts_edges(order))
    return {search_batch<EdgeLevels, most_batch_blocks_at_once>, batch_threads, sizeof(BatchMemory),
            ~0U};
  return order == RankBy::normalised ? counting_kernel<Normalised>(long_queries)
                                     : counting_kernel<Counted>(long_queries);
}

}  // namespace cuda
}  // namespace graphcode
