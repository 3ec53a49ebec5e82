#include "cluster/measuring.hpp"

#include "cluster/wire.hpp"
#include "machine/gpu.hpp"
#include "machine/host.hpp"

namespace graphcode::cluster {

void measure_on_all_ranks(Cluster& cluster, harness::RunnerSettings& settings) {
  settings.in_process = true;  // MPI does not survive a fork.
  // The usual name counts the cores, which would separate the runs of one study over ranks.
  if (!machine::gpu_facts())
    settings.machine_name = machine::product_slug(machine::host_facts().cpu) + "-mpi";
  harness::Instruments& instruments = settings.instruments;
  instruments.start_gpu = [&cluster](unsigned gpu) {
    cluster.ask(Request::start_gpu, [&](Writer& out) { out.value(gpu); });
  };
  instruments.cache_flush = [&cluster](const harness::Point& point) {
    cluster.ask(Request::make_flush, [&](Writer& out) {
      write_options(out.value(point.uses_gpu).value(point.uses_threads), point.variant_options());
    });
    return [&cluster] { cluster.ask(Request::flush); };
  };
  // Rank 0's sensor would miss what the other ranks use.
  if (cluster.ranks() > 1)
    instruments.energy_sensor = [](const harness::Point& /*point*/) { return std::nullopt; };
}

}  // namespace graphcode::cluster
