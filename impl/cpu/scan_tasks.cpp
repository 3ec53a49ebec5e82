#include "impl/cpu/scan_tasks.hpp"

#include <algorithm>

namespace graphcode::cpu {
namespace {

constexpr std::uint64_t bytes_per_edge = 2;

std::uint64_t bytes_to_scan(std::uint64_t items, std::uint64_t terms, std::uint64_t edges) {
  return items * 2 * sizeof(std::uint64_t) + terms * sizeof(TermId) + edges * bytes_per_edge;
}

}  // namespace

std::uint64_t scanned_bytes(CollectionView items) {
  return bytes_to_scan(items.size(), items.term_count(), items.edge_count());
}

ScanTasks::ScanTasks(CollectionView items, unsigned threads) {
  constexpr auto piece_edges = static_cast<std::uint32_t>(task_bytes / bytes_per_edge);
  std::uint64_t room = 0;  // In the last run.
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Item item = items[i];
    const auto edges = static_cast<std::uint32_t>(item.edges.size());
    if (threads > 1 && edges > piece_edges) {
      for (std::uint32_t first = 0; first < edges; first += piece_edges) {
        pieces.push_back({static_cast<ItemIndex>(i), first, std::min(piece_edges, edges - first)});
      }
      room = 0;
      continue;
    }
    const std::uint64_t bytes = bytes_to_scan(1, item.terms.size(), edges);
    if (bytes > room) {
      runs.push_back({i, 0});
      room = task_bytes;
    }
    ++runs.back().count;
    room -= std::min(room, bytes);
  }
}

}  // namespace graphcode::cpu
