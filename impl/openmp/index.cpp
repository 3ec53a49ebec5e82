// The inverted index, with a query's tiles or a batch's queries spread over OpenMP threads.
#include "impl/cpu/variants.hpp"
#include "impl/openmp/team.hpp"

namespace graphcode {

VariantInfo openmp_index() {
  return cpu::index_variant(
      "openmp/index",
      "The inverted index, with a query's tiles or a batch's queries spread over OpenMP threads",
      cpu::openmp_team, cpu::openmp_start_seconds);
}

}  // namespace graphcode
