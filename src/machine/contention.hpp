// Whether other work kept this process from its cores.
#pragma once

namespace graphcode::machine {

/// Seconds since some fixed moment.
struct CpuUsage {
  double wall = 0;
  double running = 0;  ///< Summed over the process's threads.
  double waiting = 0;  ///< Likewise: ready to run, but given no core. 0 if the kernel won't say.
};

CpuUsage cpu_usage();

/// For work on `threads` threads between two readings. `never_blocks` says that the work would
/// keep a core busy throughout, which also reveals a container's quota and a busy hypervisor.
bool was_contended(const CpuUsage& before, const CpuUsage& after, unsigned threads,
                   bool never_blocks);

}  // namespace graphcode::machine
