#include "cluster/launch.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "cluster/variants.hpp"
#include "core/parallel.hpp"
#include "core/program_path.hpp"
#include "core/quantities.hpp"
#include "graphcode/errors.hpp"

namespace graphcode::cluster {
namespace {

namespace fs = std::filesystem;

std::uint64_t count_in(const std::string& variable, std::uint64_t otherwise) {
  const char* value = std::getenv(variable.c_str());
  try {
    return value != nullptr ? parse_count(value) : otherwise;
  } catch (const InputError&) {
    return otherwise;  // No launcher has set that.
  }
}

std::uint64_t from_mpirun(const std::string& what, std::uint64_t otherwise) {
  return count_in("OMPI_COMM_WORLD_" + what, otherwise);
}

/// Each of its processes would do the whole job alone, and they would disturb each other's times.
void refuse_other_launchers() {
  for (const char* variable : {"PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const std::uint64_t processes = count_in(variable, 1);
    if (processes <= 1) continue;
    throw InputError(fmt::format(
        "started as one of {0} processes by a launcher other than Open MPI's mpirun ({1} is set); "
        "use that mpirun, or unset {1} if each process is meant to work alone",
        processes, variable));
  }
}

/// Beside a built program, or in an installed one's lib/.
fs::path module_path() {
  const fs::path folder = fs::path(program_path()).parent_path();
  for (const fs::path& place : {folder, folder.parent_path() / "lib/graphcode"}) {
    if (fs::exists(place / "graphcode-mpi.so")) return place / "graphcode-mpi.so";
  }
  throw InputError("started by mpirun, but there is no graphcode-mpi.so in " + folder.string() +
                   "; install Open MPI's headers (libopenmpi-dev) and build again");
}

std::unique_ptr<Link> open_link() {
  // Global, since Open MPI's own plugins look for its symbols there.
  void* const module = dlopen(module_path().c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* const entry = module != nullptr ? dlsym(module, "graphcode_open_link") : nullptr;
  if (entry == nullptr) throw InputError(std::string("cannot load MPI: ") + dlerror());
  return std::unique_ptr<Link>(reinterpret_cast<decltype(&graphcode_open_link)>(entry)());
}

}  // namespace

bool is_follower() { return from_mpirun("RANK", 0) != 0; }

int lead_or_serve(const Registry& variants, const Work& work) {
  const std::uint64_t started = from_mpirun("SIZE", 0);
  if (started == 0) {
    refuse_other_launchers();
    return work(variants, nullptr);
  }
  take_gpus(from_mpirun("LOCAL_RANK", 0), from_mpirun("LOCAL_SIZE", 1));
  const std::unique_ptr<Link> link = open_link();
  if (link->ranks() != started) {
    throw InputError(fmt::format(
        "mpirun started {} processes, but {} sees {}; the program was built against another MPI, "
        "so use that MPI's mpirun or build again",
        started, link->library(), link->ranks()));
  }
  std::vector<Placement> placements = gather_placements(*link);
  limit_usable_cores(cores_for_each(placements));
  if (link->rank() != 0) {
    Rank(*link, variants).serve();
    return 0;
  }
  Cluster cluster(*link, variants, std::move(placements));
  return work(on_all_ranks(cluster, variants), &cluster);
}

}  // namespace graphcode::cluster
