// The inverted index, with a query's tiles or a batch's queries spread over TBB threads.
#include "impl/catalog.hpp"
#include "impl/cpu/variants.hpp"
#include "impl/tbb/team.hpp"

namespace graphcode {

VariantInfo tbb_index() {
  const VariantInfo entry = catalog_entry("tbb/index");
  return cpu::index_variant(entry.name, entry.idea, cpu::tbb_team, cpu::tbb_start_seconds);
}

}  // namespace graphcode
