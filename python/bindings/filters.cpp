// Preparing and combining filters.
#include <nanobind/stl/optional.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "graphcode/search_params.hpp"
#include "python/bindings/bindings.hpp"
#include "python/bindings/interrupt.hpp"

namespace graphcode::python {
namespace {

using Names = std::vector<std::string>;

void make_filter(Filter* made, const Items& items, const Names& require,
                 const std::vector<Names>& edges, const Names& exclude,
                 const std::optional<ArrayIn<std::int64_t, 1>>& among, std::uint32_t min_terms,
                 double min_similarity, const std::string& wordnet) {
  FilterSpec spec{require, {}, exclude, {}, min_terms, min_similarity, wordnet};
  for (const Names& edge : edges)
    spec.require_edges.push_back({edge.at(0), edge.at(1), edge.at(2)});
  if (among) spec.among = std::vector<ItemIndex>(among->data(), among->data() + among->size());
  const WithoutGil released;
  new (made) Filter(items.collection(), spec);
}

/// Keeps what both keep.
Filter both(const Filter& a, const Filter& b, const Items& items) {
  Filter subset = a.has_subset() ? a : b;
  if (a.has_subset() && b.has_subset()) {
    std::vector<ItemIndex> kept = b.among().items();
    kept.erase(
        std::remove_if(kept.begin(), kept.end(), [&](ItemIndex item) { return !a.keeps(item); }),
        kept.end());
    FilterSpec spec;
    spec.among = std::move(kept);
    subset = Filter(items.collection(), spec);
  }
  return subset.with_thresholds(std::max(a.min_terms(), b.min_terms()),
                                std::max(a.min_similarity(), b.min_similarity()));
}

nb::object subset_of(const Filter& filter) {
  if (!filter.has_subset()) return nb::none();
  const auto kept = std::make_shared<const Among>(filter.among());
  return array_of(kept->items().data(), {kept->items().size()}, kept);
}

}  // namespace

void bind_filters(nb::module_& module) {
  nb::class_<Filter>(module, "Filter")
      .def("__init__", make_filter)
      .def("both", both, nb::call_guard<WithoutGil>())
      .def("subset", subset_of)
      .def("thresholds",
           [](const Filter& self) {
             return nb::make_tuple(self.min_terms(), self.min_similarity());
           })
      .def("notes", &Filter::notes);
}

}  // namespace graphcode::python
