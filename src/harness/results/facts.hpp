// The parts of run.json.
#pragma once

#include <string>
#include <vector>

#include "graphcode/dataset.hpp"
#include "harness/config/config.hpp"

namespace graphcode::harness {

constexpr std::uint64_t result_schema = 1;

Json dataset_facts(const Dataset& dataset, const DatasetSpec& spec, double load_seconds);
Json query_facts(const Collection& collection, const std::vector<ItemIndex>& query_items);
Json build_facts();

/// It starts CUDA in this process. Unless `measures_gpu`, it only names the GPU.
Json machine_facts(bool measures_gpu);

/// `2026-01-31T12:00:00Z`.
std::string utc_now();

/// The first fact that keeps one run from going on as the other, in words; or empty.
std::string first_difference(const Json& recorded, const Json& current);

}  // namespace graphcode::harness
