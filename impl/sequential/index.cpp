// An inverted index in cache-sized tiles, with exact pruning for a top k.
#include "impl/cpu/variants.hpp"

namespace graphcode {

VariantInfo sequential_index() {
  return cpu::index_variant(
      "sequential/index", "An inverted index in cache-sized tiles, with exact pruning for a top k",
      cpu::solo_team);
}

}  // namespace graphcode
