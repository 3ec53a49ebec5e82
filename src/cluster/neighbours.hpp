#pragma once

#include "cluster/cluster.hpp"
#include "graphcode/searcher.hpp"

namespace graphcode::cluster {

/// Searcher::search_each() for every item of the cluster, all of which must be selected. Rank 0
/// fetches them a block at a time.
void search_each(Cluster& cluster, const Searcher& searcher, std::size_t top,
                 const RankingSink& sink, const ProgressCallback& progress = {});

}  // namespace graphcode::cluster
