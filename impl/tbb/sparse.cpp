// The sparse scan, with the items spread over TBB threads.
#include "impl/cpu/variants.hpp"
#include "impl/tbb/team.hpp"

namespace graphcode {

VariantInfo tbb_sparse() {
  return cpu::sparse_variant("tbb/sparse",
                             "The sparse scan, with the items spread over TBB threads",
                             cpu::tbb_team, cpu::tbb_start_seconds);
}

}  // namespace graphcode
