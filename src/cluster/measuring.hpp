#pragma once

#include "cluster/cluster.hpp"
#include "harness/runner.hpp"

namespace graphcode::cluster {

/// Makes a run whose group is the cluster use the instruments of all ranks.
void measure_on_all_ranks(Cluster& cluster, harness::RunnerSettings& settings);

}  // namespace graphcode::cluster
