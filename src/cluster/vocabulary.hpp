#pragma once

#include "cluster/link.hpp"
#include "graphcode/collection.hpp"

namespace graphcode::cluster {

/// Called by all ranks: this rank's part with the vocabulary of all parts, and so with the term
/// ids that one process would have given. No other copy of `part` may be in use.
Collection with_shared_vocabulary(Link& link, Collection part);

}  // namespace graphcode::cluster
