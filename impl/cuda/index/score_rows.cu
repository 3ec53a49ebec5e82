// Scores every item from its rows, with the code that rescores the candidates of a batch.
#include "impl/cuda/index/rescore.cuh"
#include "impl/cuda/index/score_rows.hpp"
#include "impl/cuda/support/launcher.hpp"

namespace graphcode {
namespace cuda {
namespace {

constexpr unsigned row_threads = 256;
static_assert(row_threads <= Candidates::capacity, "each thread's item is a candidate");

struct RowScoreJob {
  ItemRows rows;
  QueryView query;
  Score* scores;
};

__global__ void score_every_item(RowScoreJob job) {
  __shared__ Rescoring work;
  __shared__ SharedTerms waiting[row_threads / warp_size];
  __shared__ ItemIndex items[row_threads];
  const auto item = static_cast<ItemIndex>(thread_in_grid());
  items[threadIdx.x] = item;
  work.table.fill(job.query);
  rescore_many(job.rows, job.query, items,
               min(job.rows.items - blockIdx.x * row_threads, row_threads), work,
               waiting[warp_in_block()]);
  if (item < job.rows.items) job.scores[item] = work.score(threadIdx.x);
}

}  // namespace

void score_rows_of_all(const ItemRows& rows, const ScoreJob& job, cudaStream_t stream) {
  const DeviceQuery& query = job.query;
  const Launcher<RowScoreJob> launcher(score_every_item);
  launcher({divide_up(rows.items, row_threads), row_threads, 0}, stream,
           {rows, {query.terms, query.edges, query.term_count, query.edge_count}, job.scores});
}

}  // namespace cuda
}  // namespace graphcode
