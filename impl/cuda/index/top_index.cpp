#include "impl/cuda/index/top_index.hpp"

#include <algorithm>
#include <limits>

#include "core/arithmetic.hpp"
#include "impl/cuda/index/routing.hpp"
#include "impl/cuda/support/device.hpp"
#include "impl/cuda/support/stream.hpp"

namespace graphcode::cuda {

bool TopIndex::suits(CollectionView items) {
  const bool tied = items.size() != 0 && items.edge_count() >= routing::least_tied_edges &&
                    items.term_count() * 2 > items.size() * items.collection().vocabulary().size();
  // Half the range leaves room for the padding of segments and packs.
  constexpr std::uint64_t most = std::numeric_limits<std::uint32_t>::max();
  return !tied && items.size() <= most / 2 && items.term_count() <= most - (1U << 16U);
}

std::uint64_t TopIndex::estimate_bytes(CollectionView items) {
  if (items.size() == 0) return 0;
  // A term takes 6 bytes in the rows, and in text a little over 2 in each term index.
  const std::uint64_t indexes = items.size() >= routing::least_grouped_items ? 2 : 1;
  return items.size() * sizeof(RowHeader) + items.edge_count() * 2 +
         items.term_count() * (12 + 5 * indexes) / 2 +
         items.collection().vocabulary().size() * sizeof(TermPlace) * (indexes + 1);
}

std::uint64_t TopIndex::estimate_host_bytes(CollectionView items) {
  if (items.size() == 0) return 0;
  return items.size() * sizeof(Group) +
         items.collection().vocabulary().size() * (sizeof(TermPlace) + sizeof(std::uint32_t));
}

TopIndex::TopIndex(CollectionView items, const TopIndexOptions& options)
    : Layout(items.size()), rows_(items) {
  if (items.size() == 0) return;
  device_rows_ = std::make_unique<DeviceBuffer<Byte>>(rows_.bytes());
  upload_layout(rows_, device_rows_->data());
  IndexSource source = terms_of_items(rows_.at(device_rows_->data()), items);
  const LaunchBudget budget = launch_budget();
  const std::uint32_t tile =
      tile_within(budget, items, round_up(options.tile_entries, TermIndex::segment_step));
  // One segment per multiprocessor, but for the one on which cuda/resident reads its mailbox.
  const unsigned blocks = std::max(device_limits().multiprocessors, 2U) - 1;
  const std::uint32_t most_segment = std::min(tile, TermIndex::most_segment_entries);
  by_item_.block.build(source, segment_size(items.size(), blocks, most_segment), tile,
                       *by_item_.device);
  if (budget.is_limited()) {
    bounds_ = WorkBounds(items, by_item_.block.at(by_item_.device->data()).tile_entries());
  }
  const bool groups_pay = items.size() >= routing::least_grouped_items &&
                          by_item_.block.mean_bitmaps() >= routing::least_bitmaps_for_groups;
  if (!groups_pay && !options.forces_groups) return;
  const Grouping grouping = form_groups(items);
  if (grouping.groups.empty()) return;
  ungrouped_ = grouping.ungrouped;
  source.groups = grouping.groups;
  by_group_.block.build(source, tile, *by_group_.device);
}

TopView TopIndex::view_of(const Byte* rows, const Byte* by_item, const Byte* by_group) const {
  return {rows_.at(rows), by_item_.block.at(by_item),
          by_group_.block.with_groups_at(by_group, ungrouped_), bounds_};
}

TopView TopIndex::view() const {
  return view_of(device_rows_->data(), by_item_.device->data(), by_group_.device->data());
}

TopView TopIndex::at(const Byte* address) const {
  const Byte* const by_item = address + rows_.bytes();
  return view_of(address, by_item, by_item + by_item_.block.bytes());
}

std::size_t TopIndex::bytes() const {
  return rows_.bytes() + by_item_.block.bytes() + by_group_.block.bytes();
}

void TopIndex::move_to_host() {
  const Stream stream;
  for (Block* const part : {&by_item_, &by_group_}) {
    part->host.resize(part->block.bytes());
    download(part->host.data(), part->device->data(), part->host.size(), stream);
    wait_for(stream);
    part->device.reset();
  }
  device_rows_.reset();
}

void TopIndex::write(LayoutSink& sink) {
  rows_.write(sink);
  std::size_t offset = rows_.bytes();
  for (Block* const part : {&by_item_, &by_group_}) {
    sink.copy(offset, part->host.data(), part->host.size());
    offset += part->host.size();
    part->host = std::vector<Byte>();
  }
}

}  // namespace graphcode::cuda
