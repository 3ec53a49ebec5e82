// The thesis's baseline: terms as strings, whole matrices, linear searches and std::sort.
#include "impl/cpu/variants.hpp"

namespace graphcode {

VariantInfo sequential_thesis() {
  return cpu::thesis_variant(
      "sequential/thesis",
      "The thesis's baseline: terms as strings, whole matrices, linear searches and std::sort",
      cpu::solo_team);
}

}  // namespace graphcode
