#include "harness/plan.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/printable.hpp"
#include "core/quantities.hpp"
#include "graphcode/errors.hpp"
#include "harness/config/spelling.hpp"

namespace graphcode::harness {
namespace {

[[noreturn]] void refuse_query(const QueryName& query, const Collection& collection) {
  constexpr std::size_t most_suggestions = 20000;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(collection.size(), most_suggestions); ++i)
    names.push_back(collection.names()[i]);
  throw InputError(query.where + ": the collection has no item " + quoted(query.name) +
                   did_you_mean(query.name, names));
}

std::vector<ItemIndex> named_items(const std::vector<QueryName>& queries,
                                   const Collection& collection) {
  std::map<std::string, std::size_t> places;
  for (const QueryName& query : queries) places[query.name] = collection.size();
  for (std::size_t i = 0; i < collection.size(); ++i) {
    const auto wanted = places.find(collection.names()[i]);
    if (wanted != places.end()) wanted->second = std::min(wanted->second, i);
  }
  std::vector<ItemIndex> items;
  for (const QueryName& query : queries) {
    if (places[query.name] == collection.size()) refuse_query(query, collection);
    items.push_back(static_cast<ItemIndex>(places[query.name]));
  }
  return items;
}

std::vector<ItemIndex> choose_queries(const Config& config, const Collection& collection,
                                      Peers* peers) {
  if (!config.query_names.empty()) return named_items(config.query_names, collection);
  std::uint64_t smallest = collection.size();
  for (const Entry& entry : config.entries) {
    for (const PlacedCount& size : entry.axes.sizes) smallest = std::min(smallest, size.value);
  }
  const std::uint64_t count = config.query_count == all ? smallest : config.query_count;
  if (count > max_queries) {
    throw InputError(printable(config.file) + ": 'queries: all' gives " + format_count(count) +
                     " queries, and the limit is " + format_count(max_queries));
  }
  const std::vector<ItemIndex> sorted = by_term_count(collection, smallest, peers);
  std::vector<ItemIndex> items;
  for (const std::size_t place : spread_evenly(count, smallest)) items.push_back(sorted[place]);
  return items;
}

Point first_point(const Entry& entry, std::uint64_t queries) {
  if (entry.queries.value != all && entry.queries.value > queries) {
    throw InputError(entry.queries.where + ": an entry takes some of the config's " +
                     format_count(queries) + " queries, so not " +
                     format_count(entry.queries.value));
  }
  Point point;
  point.variant = entry.variant->name;
  point.options = entry.options;
  point.uses_threads = entry.variant->uses_threads;
  point.uses_gpu = entry.variant->uses_gpu;
  point.queries = std::min(entry.queries.value, queries);
  point.repetitions = entry.axes.repetitions;
  point.time_limit = entry.axes.time_limit;
  return point;
}

/// Replaces each point by one for each of `values`.
template <typename Value, typename Assign>
void sweep(std::vector<Point>& points, const std::vector<Value>& values, Assign assign) {
  std::vector<Point> swept;
  for (const Point& point : points) {
    for (const Value& value : values) assign(swept.emplace_back(point), value);
  }
  points = std::move(swept);
}

std::vector<Point> points_of(const Entry& entry, std::uint64_t items, std::uint64_t queries,
                             unsigned cores) {
  const Axes& axes = entry.axes;
  std::vector<Point> points = {first_point(entry, queries)};
  sweep(points, axes.sizes, [&](Point& p, auto& size) { p.items = std::min(size.value, items); });
  sweep(points, axes.orders, [](Point& p, auto& order) { p.order = order; });
  if (entry.variant->uses_threads)
    sweep(points, axes.threads, [&](Point& p, auto n) { p.threads = n == all ? cores : n; });
  sweep(points, axes.tops, [](Point& p, auto top) { p.top = top; });
  sweep(points, axes.batches, [](Point& p, auto batch) { p.batch = std::min(batch, p.queries); });
  sweep(points, axes.caches, [](Point& p, auto& cache) { p.cache = cache; });
  return points;
}

/// A variant's tops stay together, as a reader of the table expects.
std::vector<Point> grouped(std::vector<Point> points) {
  std::map<std::string, std::size_t> first_seen;
  std::vector<std::tuple<std::uint64_t, bool, std::size_t, std::size_t, std::size_t>> keys;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto first_with = [&](const std::string& key) {
      return first_seen.emplace(key, i).first->second;
    };
    Point any_top = points[i];
    any_top.top = 0;
    keys.emplace_back(points[i].items, points[i].order != Point().order,
                      first_with(any_top.preparation()), first_with(points[i].preparation()), i);
  }
  std::sort(keys.begin(), keys.end());
  std::vector<Point> ordered;
  ordered.reserve(keys.size());
  for (const auto& key : keys) ordered.push_back(std::move(points[std::get<4>(key)]));
  return ordered;
}

}  // namespace

std::vector<std::size_t> spread_evenly(std::size_t count, std::size_t total) {
  std::vector<std::size_t> places(count);
  for (std::size_t i = 0; i < count; ++i) places[i] = (2 * i + 1) * total / (2 * count);
  return places;
}

std::vector<ItemIndex> by_term_count(const Collection& collection, std::size_t count,
                                     Peers* peers) {
  const auto held = peers != nullptr ? peers->term_counts(count) : std::vector<std::uint16_t>();
  std::vector<std::vector<ItemIndex>> with_terms(max_item_terms + 1);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t terms = peers != nullptr ? held[i] : collection[i].terms.size();
    with_terms.at(terms).push_back(static_cast<ItemIndex>(i));
  }
  std::vector<ItemIndex> items;
  items.reserve(count);
  for (const auto& equals : with_terms) items.insert(items.end(), equals.begin(), equals.end());
  return items;
}

Plan make_plan(const Config& config, const Collection& collection, unsigned usable_cores,
               Peers* peers) {
  if (collection.size() == 0) throw InputError(printable(config.file) + ": the dataset is empty");
  check_sizes(config, collection.size());
  Plan plan;
  plan.query_items = choose_queries(config, collection, peers);
  std::map<std::string, std::size_t> places;
  for (const Entry& entry : config.entries) {
    for (Point& point :
         points_of(entry, collection.size(), plan.query_items.size(), usable_cores)) {
      const auto [place, is_new] = places.emplace(point.identity(), plan.points.size());
      if (is_new) plan.points.emplace_back();
      plan.points[place->second] = std::move(point);  // A later entry's limits win.
    }
  }
  plan.points = grouped(std::move(plan.points));
  return plan;
}

}  // namespace graphcode::harness
