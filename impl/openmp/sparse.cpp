// The sparse scan, with the items spread over OpenMP threads.
#include "impl/cpu/variants.hpp"
#include "impl/openmp/team.hpp"

namespace graphcode {

VariantInfo openmp_sparse() {
  return cpu::sparse_variant("openmp/sparse",
                             "The sparse scan, with the items spread over OpenMP threads",
                             cpu::openmp_team, cpu::openmp_start_seconds);
}

}  // namespace graphcode
