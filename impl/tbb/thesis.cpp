// The thesis's baseline, with the items spread over TBB threads.
#include "impl/cpu/variants.hpp"
#include "impl/tbb/team.hpp"

namespace graphcode {

VariantInfo tbb_thesis() {
  return cpu::thesis_variant(
      "tbb/thesis", "The thesis's baseline, with the items spread over TBB threads", cpu::tbb_team);
}

}  // namespace graphcode
