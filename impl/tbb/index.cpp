// The inverted index, with a query's tiles or a batch's queries spread over TBB threads.
#include "impl/cpu/variants.hpp"
#include "impl/tbb/team.hpp"

namespace graphcode {

VariantInfo tbb_index() {
  return cpu::index_variant(
      "tbb/index",
      "The inverted index, with a query's tiles or a batch's queries spread over TBB threads",
      cpu::tbb_team, cpu::tbb_start_seconds);
}

}  // namespace graphcode
