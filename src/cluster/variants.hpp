#pragma once

#include "cluster/cluster.hpp"

namespace graphcode::cluster {

/// Each of `variants`, run by every rank on its share and merged on rank 0. They search what
/// Cluster::select() chose last, whatever view they are given, and one is prepared at a time.
Registry on_all_ranks(Cluster& cluster, const Registry& variants);

}  // namespace graphcode::cluster
