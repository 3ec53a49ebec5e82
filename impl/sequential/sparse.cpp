// A vectorised scan of term ids and edge lists, which touches no zeros.
#include "impl/cpu/variants.hpp"

namespace graphcode {

VariantInfo sequential_sparse() {
  return cpu::sparse_variant("sequential/sparse",
                             "A vectorised scan of term ids and edge lists, which touches no zeros",
                             cpu::solo_team);
}

}  // namespace graphcode
