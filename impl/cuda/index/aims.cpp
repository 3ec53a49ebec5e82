#include "impl/cuda/index/aims.hpp"

#include <algorithm>
#include <limits>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "impl/cuda/index/routing.hpp"
#include "impl/cuda/support/stream.hpp"

namespace graphcode::cuda {
namespace {

/// Callers may take turns with so many filters before one has to be uploaded again.
constexpr std::size_t most_subsets = 16;
/// The edges whose buckets the host holds at a time. No item has more.
constexpr std::size_t most_staged_edges = std::size_t{1} << 24U;

std::uint32_t edge_buckets(CollectionView items) {
  return static_cast<std::uint32_t>(items.edge_count() / routing::edges_per_bucket + 1);
}

template <typename T>
void copy_to_gpu(T* device, const T* host, std::size_t count) {
  const Stream stream;
  upload(device, host, count, stream);
  wait_for(stream);
}

/// One for each edge. A repeated bucket becomes `no_term`, since it could overflow a counter.
void write_buckets(const Item& item, EdgeBuckets buckets, TermId* out) {
  TermId* end = out;
  for (const Edge& edge : item.edges) *end++ = buckets.of(item.terms.data(), edge);
  std::sort(out, end);
  std::fill(std::unique(out, end), end, no_term);
}

/// Returns where each item's buckets lie.
std::vector<Group> upload_buckets(CollectionView items, EdgeBuckets buckets, TermId* device) {
  constexpr std::size_t items_per_task = 256;
  std::vector<Group> places;
  places.reserve(items.size());
  std::vector<TermId> staged;
  for (std::uint32_t first_edge = 0, edge = 0; places.size() < items.size(); first_edge = edge) {
    const std::size_t first = places.size();
    for (auto item = static_cast<ItemIndex>(first); item < items.size(); ++item) {
      const auto edges = static_cast<std::uint32_t>(items[item].edges.size());
      if (edge - first_edge + edges > most_staged_edges) break;
      places.push_back({std::exchange(edge, edge + edges), edges, item, 1});
    }
    staged.resize(edge - first_edge);
    parallel_ranges(places.size() - first, items_per_task, [&](std::size_t from, std::size_t to) {
      for (std::size_t i = first + from; i < first + to; ++i)
        write_buckets(items[i], buckets, staged.data() + (places[i].first_term - first_edge));
    });
    copy_to_gpu(device + first_edge, staged.data(), staged.size());
  }
  return places;
}

}  // namespace

Aim plain_aim(const TopView& view) {
  Aim aim{};
  aim.order = RankBy::similarity;
  aim.index = view.by_item;
  aim.kept = view.rows.items;
  aim.by_group = view.by_group;
  return aim;
}

bool Aims::suit(CollectionView items, RankBy order) {
  return !counts_edges(order) ||
         items.edge_count() <= std::numeric_limits<std::uint32_t>::max() - (1U << 16U);
}

Footprint Aims::estimate(CollectionView items, RankBy order) {
  const std::uint64_t vocabulary = items.collection().vocabulary().size();
  Footprint bytes;
  if (order == RankBy::normalised) bytes.host = bytes.device = items.size() * sizeof(std::uint16_t);
  if (order == RankBy::weighted) {
    // An impact beside the rows, and a posting with another, or a part of a column.
    bytes.device = items.term_count() * 6 + vocabulary * 2 * sizeof(TermPlace);
    bytes.host = items.term_count() + vocabulary * 2 * sizeof(TermPlace);
  }
  if (counts_edges(order)) {
    // While it is built, an edge is there both as its bucket and as its posting.
    const std::uint64_t tables = std::uint64_t{edge_buckets(items)} * 2 * sizeof(TermPlace);
    bytes.device = items.edge_count() * 2 * sizeof(TermId) + tables + items.size() * sizeof(Group);
    bytes.host = std::min<std::uint64_t>(items.edge_count(), most_staged_edges) * sizeof(TermId) +
                 tables + items.size() * sizeof(Group);
  }
  return bytes;
}

Aims::Aims(CollectionView items) : items_(items) {
  view_.rows.items = static_cast<std::uint32_t>(items.size());
}

Aim Aims::of(const OrderKeys& keys, const Filter& filter, std::size_t queries) {
  Aim aim = plain_aim(view_);
  aim.order = keys.by();
  if (keys.counts_edges() && view_.by_item.entries != 0) {
    aim.buckets = {edge_buckets(items_), keys.by() == RankBy::inferencing};
    aim.by_edge = edge_index(aim.buckets).get();
  } else if (keys.by() == RankBy::normalised) {
    aim.lengths = lengths();
    aim.pivot = static_cast<std::uint32_t>(keys.pivot());
  } else if (keys.by() == RankBy::weighted) {
    const Weighted& weighted = weighted_index(keys.order().impacts());
    aim.index = weighted.get();
    aim.impacts = weighted.impacts.data();
  }
  if (!filter.has_subset()) return aim;
  Subset& subset = subset_of(filter);
  aim.kept = subset.kept;
  aim.subset = subset.bits.data();
  if (subset.kept * routing::grouped_subset_share >= items_.size()) {
    aim.group_subset = aim.subset + divide_up<std::size_t>(items_.size(), 32);
  } else {
    const bool repays = aim.order == RankBy::similarity &&
                        items_.size() >= routing::least_grouped_items && subset.kept != 0 &&
                        queries >= routing::least_queries_for_subset_index;
    aim.by_group = repays ? index_alone(subset) : GroupIndex{};
  }
  return aim;
}

GroupIndex Aims::index_alone(Subset& subset) const {
  if (!subset.alone) {
    std::vector<Group> groups;
    std::uint32_t first_term = 0;
    for (ItemIndex item = 0; item < items_.size(); ++item) {
      const auto terms = static_cast<std::uint32_t>(items_[item].terms.size());
      if (subset.filter.keeps(item)) groups.push_back({first_term, terms, item, 1});
      first_term += terms;
    }
    IndexSource source = terms_of_items(view_.rows, items_);
    source.groups = groups;
    auto built = std::make_unique<Index>();
    built->block.build(source, view_.by_item.tile_entries(), built->memory);
    subset.alone = std::move(built);
  }
  return subset.alone->block.with_groups_at(subset.alone->memory.data(), subset.kept);
}

const Aims::Index& Aims::edge_index(EdgeBuckets buckets) {
  std::unique_ptr<Index>& index = edges_[buckets.by_type ? 1 : 0];
  if (index) return *index;
  // Most buckets have a few items, for which a table by tile would be larger than they are.
  constexpr std::uint32_t most_rare = 16;
  const DeviceBuffer<TermId> terms(items_.edge_count());
  const std::vector<Group> places = upload_buckets(items_, buckets, terms.data());
  IndexSource source = {nullptr,       terms.data(), view_.rows.items, items_.edge_count(),
                        buckets.count, places};
  source.most_rare = most_rare;
  auto built = std::make_unique<Index>();
  const std::uint32_t tile = view_.by_item.tile_entries();
  built->block.build(source, tile, tile, built->memory);
  index = std::move(built);
  return *index;
}

const Aims::Weighted& Aims::weighted_index(const std::shared_ptr<const Impacts>& impacts) {
  if (weighted_ && weighted_->source == impacts) return *weighted_;
  weighted_.reset();
  auto built = std::make_unique<Weighted>();
  built->source = impacts;
  built->impacts.reserve(std::max<std::size_t>(items_.term_count(), 1));
  copy_to_gpu(built->impacts.data(), impacts->of(items_, 0).data(), items_.term_count());
  IndexSource source = terms_of_items(view_.rows, items_);
  source.impacts = built->impacts.data();
  source.all_impacts = impacts.get();
  built->block.build(source,
                     std::min(view_.by_item.tile_entries(), TermIndex::most_weighted_tile_entries),
                     built->memory);
  weighted_ = std::move(built);
  return *weighted_;
}

const std::uint16_t* Aims::lengths() {
  if (lengths_) return lengths_->data();
  auto built = std::make_unique<DeviceBuffer<std::uint16_t>>(items_.size());
  copy_to_gpu(built->data(), term_counts(items_).data(), items_.size());
  lengths_ = std::move(built);
  return lengths_->data();
}

Aims::Subset& Aims::subset_of(const Filter& filter) {
  const auto known = std::find_if(subsets_.begin(), subsets_.end(), [&](const Subset& subset) {
    return subset.filter.shares_subset_with(filter);
  });
  if (known != subsets_.end()) {
    subsets_.splice(subsets_.begin(), subsets_, known);
    return subsets_.front();
  }
  std::vector<Group> groups(view_.by_group.entries);
  const Stream stream;
  download(groups.data(), view_.by_group.groups, groups.size(), stream);
  wait_for(stream);
  const auto item_words = divide_up<std::size_t>(items_.size(), 32);
  std::vector<std::uint32_t> bits(item_words + divide_up<std::size_t>(groups.size(), 32));
  std::list<Subset> made(1);
  Subset& subset = made.front();
  subset.filter = filter;
  for (ItemIndex item = 0; item < items_.size(); ++item) {
    const std::uint32_t kept = filter.keeps(item) ? 1 : 0;
    bits[item / 32] |= kept << item % 32;
    subset.kept += kept;
  }
  for (std::size_t number = 0; number < groups.size(); ++number) {
    for (std::uint32_t i = 0; i < groups[number].items; ++i) {
      const ItemIndex item = groups[number].first_item + i;
      bits[item_words + number / 32] |= (bits[item / 32] >> item % 32 & 1U) << number % 32;
    }
  }
  subset.bits.reserve(bits.size());
  copy_to_gpu(subset.bits.data(), bits.data(), bits.size());
  if (subsets_.size() == most_subsets) subsets_.pop_back();
  subsets_.splice(subsets_.begin(), made);
  return subset;
}

std::size_t Aims::device_bytes() const {
  std::size_t bytes = lengths_ ? lengths_->bytes() : 0;
  for (const auto& index : edges_) bytes += index ? index->memory.bytes() : 0;
  if (weighted_) bytes += weighted_->memory.bytes() + weighted_->impacts.bytes();
  for (const Subset& subset : subsets_)
    bytes += subset.bits.bytes() + (subset.alone ? subset.alone->memory.bytes() : 0);
  return bytes;
}

}  // namespace graphcode::cuda
