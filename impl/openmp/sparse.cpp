// The sparse scan, with the items spread over OpenMP threads.
#include "impl/catalog.hpp"
#include "impl/cpu/variants.hpp"
#include "impl/openmp/team.hpp"

namespace graphcode {

VariantInfo openmp_sparse() {
  const VariantInfo entry = catalog_entry("openmp/sparse");
  return cpu::sparse_variant(entry.name, entry.idea, cpu::openmp_team, cpu::openmp_start_seconds);
}

}  // namespace graphcode
