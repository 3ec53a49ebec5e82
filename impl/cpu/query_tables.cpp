#include "impl/cpu/query_tables.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"

namespace graphcode::cpu {
namespace {

/// The first edge whose row is not below `row`. The search widens from `guess`, so a good guess
/// touches few cache lines.
const Edge* find_row(Span<const Edge> edges, std::size_t guess, std::uint32_t row) {
  std::size_t first = guess;
  std::size_t last = guess;
  for (std::size_t step = 8; first > 0 && edges[first - 1].from >= row; step *= 2) {
    last = first;
    first -= std::min(first, step);
  }
  for (std::size_t step = 8; last < edges.size() && edges[last].from < row; step *= 2) {
    first = last;
    last = std::min(edges.size(), last + step);
  }
  return std::partition_point(edges.data() + first, edges.data() + last,
                              [row](const Edge& edge) { return edge.from < row; });
}

}  // namespace

void TermTables::load(const Query& query) {
  const std::size_t terms = query.terms.size();
  const unsigned bits = bits_for(terms) + 3;
  shift_ = 32 - bits;
  entries_.assign((std::size_t{1} << bits) + terms, {no_term, 0});
  filter_.fill(0);
  for (std::size_t i = 0; i < terms; ++i) {
    const TermId term = query.terms[i];
    filter_[term % simd::filter_bits / 32] |= 1U << (term % 32);
    std::size_t place = home_of(term);
    while (entries_[place].slot != 0) ++place;
    entries_[place] = {term, static_cast<Slot>(i + 1)};
  }
}

void QueryTables::load(const Query& query) {
  terms_.load(query);
  side_ = query.terms.size() + 1;
  // Many tables are alive at once, so none keeps the megabytes that a rare huge query needed.
  constexpr std::size_t cells_to_keep = std::size_t{1} << 20U;
  if (cells_.capacity() > cells_to_keep + 2 * side_ * side_) cells_ = std::vector<Cell>();
  cells_.assign(side_ * side_, 0);
  edges_ = query.edges.data();
  row_ends_.assign(side_, 0);
  std::uint32_t end = 0;
  for (const Edge& edge : query.edges) {
    cells_[(edge.from + 1) * side_ + edge.to + 1] = edge.type;
    row_ends_[edge.from + 1] = ++end;
  }
  for (std::size_t slot = 1; slot < side_; ++slot) {
    row_ends_[slot] = std::max(row_ends_[slot], row_ends_[slot - 1]);
  }
}

Score QueryTables::score_edges(Span<const Edge> edges, const Slot* slots) const {
  Score total = 0;
  for (const Edge& edge : edges) total += score_edge(edge, slots);
  return total;
}

bool QueryTables::links_to_any(Slot from, const bool* shared) const {
  return std::any_of(edges_ + row_ends_[from - 1], edges_ + row_ends_[from],
                     [shared](const Edge& edge) { return shared[edge.to + 1]; });
}

Score QueryTables::score_item(const Item& item, const simd::Kernels& kernels) const {
  // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): only what is used is cleared.
  std::array<std::uint32_t, max_item_terms + simd::step> places;
  std::array<Slot, max_item_terms> slots;
  std::array<bool, max_item_terms + 1> shared;
  // NOLINTEND(cppcoreguidelines-pro-type-member-init)
  std::fill_n(slots.begin(), item.terms.size(), Slot{0});
  std::fill_n(shared.begin(), side_, false);
  const Span<const std::uint32_t> passed(
      places.data(),
      kernels.filter_terms(item.terms.data(), item.terms.size(), terms_.filter(), places.data()));
  Score total = 0;
  for (const std::uint32_t place : passed) {
    const Slot slot = slots[place] = terms_.slot_of(item.terms[place]);
    shared[slot] = true;
    total += static_cast<Score>(slot != 0) * one_term;
  }
  const Span<const Edge> edges = item.edges;
  // Finding a row costs as much as scoring a few dozen edges.
  if (edges.size() <= passed.size() * 16) return total + score_edges(edges, slots.data());

  // Rows are taken to be equally long. All guesses are prefetched before the first is read.
  const std::uint32_t first_row = edges[0].from;
  const std::uint32_t rows = edges[edges.size() - 1].from - first_row + 1;
  const auto guess = [&](std::uint32_t row) { return edges.size() * (row - first_row) / rows; };
  std::size_t wanted = 0;
  for (const std::uint32_t row : passed) {
    if (slots[row] == 0 || row - first_row >= rows || !links_to_any(slots[row], shared.data()))
      continue;
    __builtin_prefetch(&edges[guess(row)]);
    places[wanted++] = row;
  }
  for (const std::uint32_t row : passed.subspan(0, wanted)) {
    const Edge* edge = find_row(edges, guess(row), row);
    for (; edge != edges.end() && edge->from == row; ++edge)
      total += score_edge(*edge, slots.data());
  }
  return total;
}

}  // namespace graphcode::cpu
