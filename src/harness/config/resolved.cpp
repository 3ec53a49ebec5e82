#include "harness/config/config.hpp"

namespace graphcode::harness {
namespace {

Json counts_or_all(const std::vector<std::uint64_t>& counts) {
  Json list = Json::array();
  for (const std::uint64_t count : counts) list.push(count_or_all(count));
  return list;
}

std::vector<Json::Member> resolved_axes(const Axes& axes) {
  Json sizes = Json::array();
  for (const PlacedCount& size : axes.sizes) sizes.push(count_or_all(size.value));
  return {{"sizes", sizes},
          {"top", counts_or_all(axes.tops)},
          {"batch", counts_or_all(axes.batches)},
          {"threads", counts_or_all(axes.threads)},
          {"order", Json::array_of(axes.orders)},
          {"cache", Json::array_of(axes.caches)},
          {"repetitions", axes.repetitions},
          {"time_limit", axes.time_limit}};
}

Json name_and_options(const Entry& entry) {
  Json json = Json::object({{"name", entry.variant->name}});
  for (const auto& [name, value] : entry.options) json.set(name, value);
  return json;
}

Json resolved_entry(const Entry& entry, const Json& config) {
  Json json = name_and_options(entry);
  for (const auto& [key, value] : resolved_axes(entry.axes)) {
    const bool applies = key != "threads" || entry.variant->uses_threads;
    if (applies && value.line() != config[key].line()) json.set(key, value);
  }
  if (entry.queries.value != all) json.set("queries", entry.queries.value);
  return json;
}

}  // namespace

Json count_or_all(std::uint64_t count) { return count == all ? Json("all") : Json(count); }

Json resolved_dataset(const DatasetSpec& dataset) {
  if (!dataset.generated)
    return Json::object({{"path", dataset.typed_path}, {"skip_invalid", dataset.skip_invalid}});
  const GeneratorSpec& spec = *dataset.generated;
  Json json =
      Json::object({{"generate", spec.profile}, {"items", spec.items}, {"seed", spec.seed}});
  if (spec.profile == "dense") json.set("dimension", spec.dimension);
  return json;
}

Json resolved_config(const Config& config) {
  Json names = Json::array();
  for (const QueryName& query : config.query_names) names.push(query.name);
  Json json = Json::object(
      {{"dataset", resolved_dataset(config.dataset)},
       {"queries", config.query_names.empty() ? count_or_all(config.query_count) : names}});
  for (const auto& [key, value] : resolved_axes(config.axes)) json.set(key, value);
  Json entries = Json::array();
  for (const Entry& entry : config.entries) entries.push(resolved_entry(entry, json));
  json.set("variants", entries);
  json.set("baseline", name_and_options(config.entries[config.baseline]));
  json.set("phases", config.phases);
  json.set("energy", config.energy_window > 0 ? Json(config.energy_window) : Json(false));
  return json;
}

}  // namespace graphcode::harness
