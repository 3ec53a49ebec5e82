// One warp per item, which walks the query's edge list.
//
// Each lane takes one of the item's terms and compares it with all of the query's, and then one of
// the query's edges. An item's dictionary is read once, its matrix only where the query has an edge
// between two shared terms. Items of unequal size no longer make lanes wait for each other.
#include "impl/catalog.hpp"
#include "impl/cuda/cooperative_score.cuh"

namespace graphcode {
namespace cuda {
namespace {

__global__ void score_by_warp(ScoreJob job) {
  for (std::size_t i = job.first + warp_in_grid(); i < job.last; i += warps_in_grid()) {
    score_with_warp(job, i, dense_item(job.layout, i));
  }
}

class WarpKernel : public DenseKernel {
 public:
  explicit WarpKernel(const Options& options) : launcher_(score_by_warp, options) {}

  void launch(const ScoreJob& job, cudaStream_t stream) override {
    const std::size_t warp_bytes = places_per_item(job.query) * sizeof(std::uint16_t);
    launcher_(launcher_.warp_per_item(job.last - job.first, 0, warp_bytes), stream, job);
  }

 private:
  Launcher<ScoreJob> launcher_;
};

}  // namespace
}  // namespace cuda

VariantInfo cuda_warp() {
  return cuda::kernel_variant(catalog_entry("cuda/warp"), cuda::make_kernel<cuda::WarpKernel>,
                              cuda::dense_bytes);
}

}  // namespace graphcode
