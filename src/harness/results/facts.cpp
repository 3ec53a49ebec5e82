#include "harness/results/facts.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <set>
#include <sstream>
#include <stdexcept>

#include "core/parallel.hpp"
#include "core/program_path.hpp"
#include "machine/build_info.hpp"
#include "machine/gpu.hpp"
#include "machine/host.hpp"
#include "machine/host_memory.hpp"
#include "machine/nvml.hpp"

namespace graphcode::harness {
namespace {

constexpr std::size_t most_listed = 200;

std::string hex(std::uint64_t hash) {
  std::array<char, 17> text{};
  std::snprintf(text.data(), text.size(), "%016llx", static_cast<unsigned long long>(hash));
  return text.data();
}

/// Tells apart two builds of one commit with uncommitted changes.
std::string program_hash() {
  std::ostringstream bytes;
  bytes << std::ifstream(program_path(), std::ios::binary).rdbuf();
  return hex(std::hash<std::string>()(bytes.str()));
}

Json gpu_json(const machine::GpuFacts& gpu, bool measures) {
  std::optional<machine::GpuBandwidth> bandwidth;
  try {
    if (measures) bandwidth = machine::measure_gpu_bandwidth();
  } catch (const std::runtime_error&) {
    bandwidth.reset();  // The GPU's points will meet the same fault, and record it.
  }
  const auto nvml = machine::Nvml::open(gpu.bus_id);
  const std::string driver = nvml ? nvml->driver_version() : "";
  return Json::object(
      {{"name", gpu.name},
       {"count", gpu.count},
       {"compute_capability", std::to_string(gpu.major) + "." + std::to_string(gpu.minor)},
       {"multiprocessors", gpu.multiprocessors},
       {"cores", gpu.multiprocessors * machine::cores_per_multiprocessor(gpu.major, gpu.minor)},
       {"memory_bytes", gpu.memory_bytes},
       {"l2_bytes", gpu.l2_bytes},
       {"driver", driver.empty() ? "for CUDA " + gpu.driver_api : driver},
       {"runtime", gpu.runtime},
       {"copy_bytes_per_s", bandwidth ? Json(bandwidth->copy) : Json()},
       {"upload_bytes_per_s", bandwidth ? Json(bandwidth->upload) : Json()}});
}

/// Facts that differ between two starts on one machine.
bool is_measured(const std::string& key) {
  return key.find("_per_s") != std::string::npos || key == "load_s" || key == "memory_bytes";
}

std::string difference(const std::string& path, const Json& recorded, const Json& current) {
  constexpr std::size_t shown = 60;
  const std::string then = recorded.line();
  const std::string now = current.line();
  if (then == now) return {};
  if (then.front() != '{' || now.front() != '{') {
    if (then.size() > shown || now.size() > shown) return path + " differs";
    return path + " was " + then + " and is now " + now;
  }
  std::vector<std::string> keys = recorded.keys();
  keys.insert(keys.end(), current.keys().begin(), current.keys().end());
  for (const std::string& key : keys) {
    if (is_measured(key)) continue;
    std::string found = difference((path + ".").append(key), recorded[key], current[key]);
    if (!found.empty()) return found;
  }
  return {};
}

}  // namespace

Json dataset_facts(const Dataset& dataset, const DatasetSpec& spec, double load_seconds) {
  const CollectionView items = dataset.collection;
  Json facts = Json::object({{"hash", content_hash(items)},
                             {"origin", dataset.origin.generated ? "generated" : "real"},
                             {"description", dataset.origin.description},
                             {"items", items.size()},
                             {"terms", items.term_count()},
                             {"edges", items.edge_count()}});
  if (spec.generated) {
    facts.set("profile", spec.generated->profile);
    facts.set("seed", spec.generated->seed);
    if (spec.generated->profile == "dense") facts.set("dimension", spec.generated->dimension);
  }
  const std::size_t listed = std::min(dataset.skipped.size(), 5 * most_listed);
  facts.set("skipped", Json::array_of(Span<const std::string>(dataset.skipped).subspan(0, listed)));
  facts.set("skipped_count", dataset.skipped.size());
  facts.set("load_s", load_seconds);
  return facts;
}

Json query_facts(const Collection& collection, const std::vector<ItemIndex>& query_items) {
  Json names = Json::array();
  double terms = 0;
  double edges = 0;
  std::uint64_t hash = 0xCBF29CE484222325;  // FNV-1a, an index at a time.
  for (const ItemIndex item : query_items) {
    if (names.items().size() < most_listed) names.push(collection.names()[item]);
    terms += static_cast<double>(collection[item].terms.size());
    edges += static_cast<double>(collection[item].edges.size());
    hash = (hash ^ item) * 0x100000001B3;
  }
  const auto count = static_cast<double>(query_items.size());
  return Json::object({{"count", query_items.size()},
                       {"distinct", std::set(query_items.begin(), query_items.end()).size()},
                       {"mean_terms", terms / count},
                       {"mean_edges", edges / count},
                       {"hash", hex(hash)},
                       {"names", names}});
}

Json build_facts() {
  const machine::BuildInfo& build = machine::build_info;
  Json facts = Json::object({{"version", build.version},
                             {"commit", build.commit},
                             {"dirty", build.dirty},
                             {"cxx", build.cxx},
                             {"cxx_flags", build.cxx_flags}});
  if (*build.cuda != '\0') {
    facts.set("cuda", build.cuda);
    facts.set("cuda_flags", build.cuda_flags);
  }
  static const std::string hash = program_hash();
  facts.set("program_hash", hash);
  return facts;
}

Json machine_facts(bool measures_gpu) {
  const machine::HostFacts host = machine::host_facts();
  const machine::CopyBandwidth bandwidth = machine::measure_copy_bandwidth();
  const auto gpu = machine::gpu_facts();
  const auto jetson = machine::jetson_facts();
  std::string name = machine::product_slug(host.cpu) + "-" + std::to_string(usable_cores()) + "c";
  if (gpu) name = machine::product_slug(gpu->name);
  if (jetson) name = machine::product_slug(jetson->model);
  return Json::object({{"name", name},
                       {"cpu", host.cpu},
                       {"arch", host.arch},
                       {"usable_cores", usable_cores()},
                       {"memory_bytes", host.memory_bytes},
                       {"os", host.os},
                       {"omp", Json::object_of(host.openmp)},
                       {"copy_bytes_per_s", bandwidth.all_cores},
                       {"copy_bytes_per_s_one_core", bandwidth.one_core},
                       {"gpu", gpu ? gpu_json(*gpu, measures_gpu) : Json()},
                       {"jetson", jetson ? Json::object({{"model", jetson->model},
                                                         {"power_mode", jetson->power_mode}})
                                         : Json()}});
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts);
  return text.data();
}

std::string first_difference(const Json& recorded, const Json& current) {
  for (const char* part : {"config", "dataset", "build", "machine", "ranks"}) {
    std::string found = difference(part, recorded[part], current[part]);
    if (!found.empty()) return found;
  }
  return {};
}

}  // namespace graphcode::harness
