// An inverted index, which reads only what the query shares and prunes a top k exactly.
//
// A top k of up to 128 counts shared terms and rescores few items: a single query on the whole GPU
// (index/single_query.cuh), and a batch with one block per query (index/batch_kernel.cu). A longer
// ranking scores every item from the postings of terms and edges (index/score_all.cu).
#include "impl/catalog.hpp"
#include "impl/cost_model.hpp"
#include "impl/cuda/index/index_variant.hpp"
#include "impl/cuda/index/routing.hpp"

namespace graphcode {

VariantInfo cuda_index() {
  VariantInfo info = cuda::index_variant(catalog_entry("cuda/index"), false);
  CostModel long_ranking;
  long_ranking.start = 0.5;
  long_ranking.prepare_per_entry = 32e-9;
  long_ranking.per_query = 30e-6;
  long_ranking.query_per_entry = 0.2e-12;
  long_ranking.tied_query_per_entry = 1e-12;
  long_ranking.per_ranked_item = 0.1e-9;
  CostModel top = long_ranking;
  top.prepare_per_entry = 10e-9;
  top.per_query = 0.1e-6;
  top.query_per_entry = 2e-15;
  info.cost = [=](CollectionView items, Job job, unsigned threads) {
    return (job.top <= cuda::routing::most_top ? top : long_ranking)(items, job, threads);
  };
  return info;
}

}  // namespace graphcode
