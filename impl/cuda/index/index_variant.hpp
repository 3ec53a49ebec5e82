#pragma once

#include "graphcode/variant.hpp"

namespace graphcode::cuda {

/// Completes the catalog's entry for cuda/index, or with `resident` for cuda/resident.
VariantInfo index_variant(VariantInfo entry, bool resident);

}  // namespace graphcode::cuda
