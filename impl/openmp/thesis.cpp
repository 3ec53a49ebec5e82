// The thesis's baseline, with the items spread over OpenMP threads.
#include "impl/cpu/variants.hpp"
#include "impl/openmp/team.hpp"

namespace graphcode {

VariantInfo openmp_thesis() {
  return cpu::thesis_variant("openmp/thesis",
                             "The thesis's baseline, with the items spread over OpenMP threads",
                             cpu::openmp_team);
}

}  // namespace graphcode
