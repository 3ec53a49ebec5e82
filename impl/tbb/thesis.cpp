// The thesis's baseline, with the items spread over TBB threads.
#include "impl/catalog.hpp"
#include "impl/cpu/variants.hpp"
#include "impl/tbb/team.hpp"

namespace graphcode {

VariantInfo tbb_thesis() {
  const VariantInfo entry = catalog_entry("tbb/thesis");
  return cpu::thesis_variant(entry.name, entry.idea, cpu::tbb_team);
}

}  // namespace graphcode
