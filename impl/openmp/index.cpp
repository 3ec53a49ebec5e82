// The inverted index, with a query's tiles or a batch's queries spread over OpenMP threads.
#include "impl/catalog.hpp"
#include "impl/cpu/variants.hpp"
#include "impl/openmp/team.hpp"

namespace graphcode {

VariantInfo openmp_index() {
  const VariantInfo entry = catalog_entry("openmp/index");
  return cpu::index_variant(entry.name, entry.idea, cpu::openmp_team, cpu::openmp_start_seconds);
}

}  // namespace graphcode
