// Takes part in the job that mpirun started. Any other process never loads MPI.
#pragma once

#include <functional>

#include "graphcode/variant.hpp"

namespace graphcode::cluster {

class Cluster;

/// Whether mpirun started this process as another rank than 0. It does not start MPI.
bool is_follower();

/// A command's work, with its exit status. Outside an MPI job, `cluster` is null.
using Work = std::function<int(const Registry& variants, Cluster* cluster)>;

/// Calls `work`. Under mpirun only rank 0 does, with variants that run on all ranks, while the
/// others serve it and then return 0.
int lead_or_serve(const Registry& variants, const Work& work);

}  // namespace graphcode::cluster
