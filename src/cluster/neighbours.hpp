#pragma once

#include "cluster/cluster.hpp"
#include "search/neighbours.hpp"

namespace graphcode::cluster {

/// search::search_each() for every item of the cluster, all of which must be selected. Rank 0
/// fetches them a block at a time.
void search_each(Cluster& cluster, Variant& variant, std::size_t top,
                 const search::RankingSink& sink, const ProgressCallback& progress = {});

}  // namespace graphcode::cluster
