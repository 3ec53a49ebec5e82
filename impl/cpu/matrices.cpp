#include "impl/cpu/matrices.hpp"

#include "core/parallel.hpp"

namespace graphcode::cpu {
namespace {

std::uint64_t cells_of(const Item& item) { return item.terms.size() * item.terms.size(); }

void write_edges(Span<const Edge> edges, std::size_t size, Cell* cells) {
  for (const Edge& edge : edges) cells[edge.from * size + edge.to] = edge.type;
}

}  // namespace

Matrices::Matrices(CollectionView items) : starts_(items.size() + 1) {
  for (std::size_t i = 0; i < items.size(); ++i) starts_[i + 1] = starts_[i] + cells_of(items[i]);
  cells_ = PageArray<Cell>(starts_.back());
  // Long ranges, so that two threads seldom wait for the same huge page.
  const std::size_t grain = items.size() / (std::size_t{16} * usable_cores()) + 1;
  parallel_ranges(items.size(), grain, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      const Item item = items[i];
      const std::size_t size = item.terms.size();
      Cell* const cells = cells_.data() + starts_[i];
      for (std::size_t term = 0; term < size; ++term) {
        cells[term * size + term] = item.node_types[term];
      }
      write_edges(item.edges, size, cells);
    }
  });
}

std::uint64_t Matrices::bytes_for(CollectionView items) {
  std::uint64_t cells = 0;
  for (std::size_t i = 0; i < items.size(); ++i) cells += cells_of(items[i]);
  return cells * sizeof(Cell) + items.size() * sizeof(std::uint64_t);
}

void fill_query_matrix(const Query& query, std::vector<Cell>& cells) {
  cells.assign(query.terms.size() * query.terms.size(), 0);
  write_edges(query.edges, query.terms.size(), cells.data());
}

}  // namespace graphcode::cpu
