#include "impl/cuda/dense_kernel.hpp"

#include <algorithm>
#include <utility>

namespace graphcode::cuda {

std::unique_ptr<Layout> DenseKernel::lay_out(CollectionView items) {
  return std::make_unique<RecordLayout>(items, dense_format());
}

void DenseKernel::score(const Layout& layout, const ScoreJob& job, cudaStream_t stream) {
  // Half a second even at one step for each of Maxwell's 128 cores in every 60 cycles.
  constexpr double steps_per_multiprocessor = 1e9;
  std::size_t items_per_launch = layout.items();
  if (limits_.watchdog) {
    const double terms = job.query.term_count;
    const double searches = terms + 2.0 * job.query.edge_count;
    const double steps_per_item =
        1 + terms * terms + searches * static_cast<const RecordLayout&>(layout).mean_terms();
    items_per_launch = std::max<std::size_t>(
        warp_size, static_cast<std::size_t>(steps_per_multiprocessor * limits_.multiprocessors /
                                            steps_per_item));
  }
  for (ScoreJob range = job; range.first < job.last; range.first = range.last) {
    range.last = std::min(job.last, range.first + items_per_launch);
    launch(range, stream);
  }
}

std::uint64_t dense_bytes(CollectionView items) { return dense_format().layout_bytes(items); }

VariantInfo dense_variant(std::string name, std::string idea, unsigned block, MakeKernel make,
                          EstimateBytes estimate) {
  return kernel_variant(std::move(name), std::move(idea), dense_options(block), std::move(make),
                        std::move(estimate));
}

}  // namespace graphcode::cuda
