// The thesis's baseline, with the items spread over OpenMP threads.
#include "impl/catalog.hpp"
#include "impl/cpu/variants.hpp"
#include "impl/openmp/team.hpp"

namespace graphcode {

VariantInfo openmp_thesis() {
  const VariantInfo entry = catalog_entry("openmp/thesis");
  return cpu::thesis_variant(entry.name, entry.idea, cpu::openmp_team);
}

}  // namespace graphcode
