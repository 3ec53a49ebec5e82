#include "cluster/launch.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>

#include "cluster/variants.hpp"
#include "core/parallel.hpp"
#include "core/program_path.hpp"
#include "core/quantities.hpp"
#include "graphcode/errors.hpp"

namespace graphcode::cluster {
namespace {

namespace fs = std::filesystem;

std::uint64_t from_mpirun(const std::string& what, std::uint64_t otherwise) {
  const char* value = std::getenv(("OMPI_COMM_WORLD_" + what).c_str());
  return value != nullptr ? parse_count(value) : otherwise;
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
  if (from_mpirun("SIZE", 0) == 0) return work(variants, nullptr);
  take_gpus(from_mpirun("LOCAL_RANK", 0), from_mpirun("LOCAL_SIZE", 1));
  const std::unique_ptr<Link> link = open_link();
  std::vector<Seat> seats = gather_seats(*link);
  limit_usable_cores(cores_for_each(seats));
  if (link->rank() != 0) {
    Rank(*link, variants).serve();
    return 0;
  }
  Cluster cluster(*link, variants, std::move(seats));
  return work(on_all_ranks(cluster, variants), &cluster);
}

}  // namespace graphcode::cluster
