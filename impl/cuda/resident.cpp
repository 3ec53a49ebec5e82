// The inverted index, with a kernel that stays on the GPU and takes queries from a mailbox.
//
// Against cuda/index, a single query saves the launch. The price is that the kernel holds every
// multiprocessor while it waits, so the automatic choice never takes this variant.
#include "impl/catalog.hpp"
#include "impl/cuda/index/index_variant.hpp"
#include "impl/cuda/index/single_search.hpp"

namespace graphcode {

VariantInfo cuda_resident() {
  VariantInfo info = cuda::index_variant(catalog_entry("cuda/resident"), true);
  // The option `gpu` is not known here, so one suitable GPU is enough. `prepare` checks its own.
  info.skip_reason = [] {
    std::string reason = cuda::gpu_skip_reason();
    if (!reason.empty()) return reason;
    for (unsigned gpu = cuda::gpu_count(); gpu-- > 0;) {
      reason = cuda::resident_skip_reason(gpu);
      if (reason.empty()) break;
    }
    return reason;
  };
  return info;
}

}  // namespace graphcode
