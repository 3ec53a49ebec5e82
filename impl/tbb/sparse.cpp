// The sparse scan, with the items spread over TBB threads.
#include "impl/catalog.hpp"
#include "impl/cpu/variants.hpp"
#include "impl/tbb/team.hpp"

namespace graphcode {

VariantInfo tbb_sparse() {
  const VariantInfo entry = catalog_entry("tbb/sparse");
  return cpu::sparse_variant(entry.name, entry.idea, cpu::tbb_team, cpu::tbb_start_seconds);
}

}  // namespace graphcode
