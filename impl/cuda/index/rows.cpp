#include "impl/cuda/index/rows.hpp"

#include <algorithm>
#include <atomic>
#include <limits>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"

namespace graphcode::cuda {
namespace {

constexpr std::size_t cell_values = std::size_t{std::numeric_limits<Cell>::max()} + 1;
/// Enough work to pay for starting a thread.
constexpr std::size_t elements_per_task = std::size_t{1} << 18U;

Span<const Edge> all_edges(CollectionView items) {
  return {items.size() == 0 ? nullptr : items[0].edges.data(), items.edge_count()};
}

std::vector<Cell> distinct_types(Span<const Edge> edges) {
  std::vector<std::atomic<bool>> seen(cell_values);
  parallel_ranges(edges.size(), elements_per_task, [&](std::size_t first, std::size_t last) {
    std::atomic<bool>* const flags = seen.data();
    for (const Edge& edge : edges.subspan(first, last - first)) {
      if (!flags[edge.type].load(std::memory_order_relaxed)) flags[edge.type] = true;
    }
  });
  std::vector<Cell> types;
  for (std::size_t type = 0; type < cell_values; ++type) {
    if (seen[type]) types.push_back(static_cast<Cell>(type));
  }
  return types;
}

/// Writes the array whose element i is `element(i)`.
template <typename T, typename Element>
void write_array(LayoutSink& sink, std::size_t offset, std::size_t count, Element element) {
  constexpr std::size_t per_piece = LayoutSink::piece_bytes / sizeof(T);
  for (std::size_t start = 0; start < count; start += per_piece) {
    const std::size_t size = std::min(per_piece, count - start);
    sink.write(offset + start * sizeof(T), size * sizeof(T), [&](Byte* piece) {
      parallel_ranges(size, elements_per_task, [&](std::size_t first, std::size_t last) {
        T* const out = reinterpret_cast<T*>(piece);
        for (std::size_t i = first; i < last; ++i) out[i] = element(start + i);
      });
    });
  }
}

template <typename RowEnd>
void find_row_ends(const Item& item, RowEnd* ends) {
  std::fill_n(ends, item.terms.size(), 0);
  RowEnd end = 0;
  for (const Edge& edge : item.edges) ends[edge.from] = ++end;
  end = 0;
  for (std::size_t i = 0; i < item.terms.size(); ++i) ends[i] = end = std::max(end, ends[i]);
}

}  // namespace

RowLayout::RowLayout(CollectionView items)
    : Layout(items.size()), view_(items), types_(distinct_types(all_edges(items))) {
  for (std::size_t i = 0; i < items.size() && !wide_rows_; ++i) {
    wide_rows_ = items[i].edges.size() > std::numeric_limits<std::uint16_t>::max();
  }
  headers_at_ = sections_.add(items.size(), sizeof(RowHeader));
  terms_at_ = sections_.add(items.term_count(), sizeof(TermId));
  row_ends_at_ = sections_.add(items.term_count(), wide_rows_ ? 4 : 2);
  edges_at_ = sections_.add(items.edge_count(), has_wide_edges() ? 4 : 2);
  types_at_ = sections_.add(ItemRows::most_narrow_types, sizeof(Cell));
}

template <typename RowEnd>
void RowLayout::write_row_ends(LayoutSink& sink) const {
  const std::uint64_t* const starts =
      view_.collection().arrays().term_offsets.data() + view_.first();
  for (std::size_t first = 0, last = 0; first < items(); first = last) {
    const std::uint64_t limit = starts[first] + LayoutSink::piece_bytes / sizeof(RowEnd);
    last = std::upper_bound(starts + first, starts + items() + 1, limit) - starts - 1;
    const std::size_t terms = starts[last] - starts[first];
    if (terms == 0) continue;
    const std::size_t grain = divide_up(last - first, divide_up(terms, elements_per_task / 4));
    const auto fill = [&](Byte* piece) {
      parallel_ranges(last - first, grain, [&](std::size_t from, std::size_t to) {
        for (std::size_t i = first + from; i < first + to; ++i) {
          find_row_ends(view_[i], reinterpret_cast<RowEnd*>(piece) + (starts[i] - starts[first]));
        }
      });
    };
    sink.write(row_ends_at_ + (starts[first] - starts[0]) * sizeof(RowEnd), terms * sizeof(RowEnd),
               fill);
  }
}

template <typename Packed>
void RowLayout::write_edges(LayoutSink& sink) const {
  std::vector<Packed> codes(cell_values);
  for (std::size_t i = 0; i < types_.size(); ++i) {
    codes[types_[i]] =
        static_cast<Packed>((has_wide_edges() ? types_[i] : i) << ItemRows::place_bits);
  }
  write_array<Packed>(sink, edges_at_, view_.edge_count(),
                      [edges = all_edges(view_), code = codes.data()](std::size_t i) {
                        return static_cast<Packed>(code[edges[i].type] | edges[i].to);
                      });
}

void RowLayout::write(LayoutSink& sink) {
  if (items() == 0) return;
  const Item front = view_[0];
  write_array<RowHeader>(sink, headers_at_, items(), [&](std::size_t i) {
    const Item item = view_[i];
    return RowHeader{static_cast<std::uint64_t>(item.edges.data() - front.edges.data()),
                     static_cast<std::uint32_t>(item.terms.data() - front.terms.data()),
                     static_cast<std::uint32_t>(item.terms.size())};
  });
  sink.copy(terms_at_, front.terms.data(), view_.term_count() * sizeof(TermId));
  wide_rows_ ? write_row_ends<std::uint32_t>(sink) : write_row_ends<std::uint16_t>(sink);
  has_wide_edges() ? write_edges<std::uint32_t>(sink) : write_edges<std::uint16_t>(sink);
  if (!has_wide_edges()) sink.copy(types_at_, types_.data(), types_.size() * sizeof(Cell));
}

ItemRows RowLayout::at(const Byte* address) const {
  return {reinterpret_cast<const RowHeader*>(address + headers_at_),
          reinterpret_cast<const TermId*>(address + terms_at_),
          address + row_ends_at_,
          address + edges_at_,
          reinterpret_cast<const Cell*>(address + types_at_),
          static_cast<std::uint32_t>(items()),
          wide_rows_,
          has_wide_edges()};
}

}  // namespace graphcode::cuda
