#include "impl/cpu/index_layout.hpp"

#include <optional>
#include <utility>

#include "impl/cpu/index_routes.hpp"

namespace graphcode::cpu {

OptionSpec index_option() {
  OptionSpec option;
  option.name = "index";
  option.help = "A file that keeps the index between runs; it is written if it is missing or stale";
  option.kind = OptionSpec::Kind::text;
  return option;
}

IndexLayout::IndexLayout(CollectionView items, const Options& options)
    : items_(items), tiling_(items.size(), options.count("tile")) {
  const bool with_edges =
      routes::prepares_edges(items, options.expected_top, options.expected_order);
  std::optional<AtomicFile> file;
  if (options.has("index") && items.size() != 0 && items.size() == items.collection().size()) {
    std::optional<IndexParts> saved =
        read_index(options.text("index"), items.collection(), tiling_);
    if (saved && (saved->edges || !with_edges)) {
      parts_ = std::move(*saved);
      file_ = MappingWatch(parts_.terms.records.data());
      if (parts_.edges) edges_ = &*parts_.edges;
      return;
    }
    file.emplace(options.text("index"));  // An unwritable path fails here, before the long wait.
  }
  parts_.terms = invert_terms(items, tiling_);
  if (routes::prepares_groups(items, tiling_.tiles(), options.expected_top, options.expected_order))
    parts_.groups = invert_groups(items, tiling_);
  if (with_edges) require_edges();
  if (file) write_index(*file, parts_, items.collection(), tiling_);
}

void IndexLayout::require_edges() {
  if (edges() != nullptr) return;
  const std::lock_guard lock(building_);
  if (!parts_.edges) edges_ = &parts_.edges.emplace(invert_edges(items_, tiling_, parts_.terms));
}

std::shared_ptr<const WeightedTerms> IndexLayout::weighted_terms(
    const std::shared_ptr<const Impacts>& impacts) {
  const std::lock_guard lock(building_);
  if (!weighted_ || weighted_->impacts != impacts) {
    weighted_.reset();
    weighted_ = std::make_shared<WeightedTerms>(
        WeightedTerms{impacts, invert_terms(items_, tiling_, impacts.get())});
  }
  return weighted_;
}

std::uint64_t IndexLayout::bytes() const {
  const std::lock_guard lock(building_);
  return parts_.terms.memory.bytes() + parts_.groups.terms.memory.bytes() +
         (parts_.edges ? parts_.edges->memory.bytes() : 0) +
         (weighted_ ? weighted_->terms.memory.bytes() + weighted_->impacts->bytes() : 0);
}

}  // namespace graphcode::cpu
