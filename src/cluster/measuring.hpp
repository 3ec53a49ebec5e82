#pragma once

#include "cluster/cluster.hpp"
#include "harness/runner.hpp"

namespace graphcode::cluster {

/// Makes a run measure on all ranks. Its loader must be Cluster::load().
void measure_on_all_ranks(Cluster& cluster, harness::RunnerSettings& settings);

}  // namespace graphcode::cluster
