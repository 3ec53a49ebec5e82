// One thread per item, with all data in global memory: the thesis's Task 1.
//
// The work is sequential/dense's, unchanged. Neighbouring threads read different records, so no
// load coalesces, and a warp takes as long as its largest item.
#include "core/arithmetic.hpp"
#include "impl/catalog.hpp"
#include "impl/cuda/dense_kernel.hpp"
#include "impl/cuda/support/threads.cuh"

namespace graphcode {
namespace cuda {
namespace {

__global__ void score_by_thread(ScoreJob job) {
  for (std::size_t i = job.first + thread_in_grid(); i < job.last; i += threads_in_grid()) {
    job.scores[i] = dense_score(job.query.dense(), dense_item(job.layout, i));
  }
}

class NaiveKernel : public DenseKernel {
 public:
  explicit NaiveKernel(const Options& options) : launcher_(score_by_thread, options) {}

  void launch(const ScoreJob& job, cudaStream_t stream) override {
    const unsigned threads = launcher_.threads();
    launcher_({divide_up<std::size_t>(job.last - job.first, threads), threads, 0}, stream, job);
  }

 private:
  Launcher<ScoreJob> launcher_;
};

}  // namespace
}  // namespace cuda

VariantInfo cuda_naive() {
  return cuda::kernel_variant(catalog_entry("cuda/naive"), cuda::make_kernel<cuda::NaiveKernel>,
                              cuda::dense_bytes);
}

}  // namespace graphcode
