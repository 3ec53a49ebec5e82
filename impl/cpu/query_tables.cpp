#include "impl/cpu/query_tables.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"

namespace graphcode::cpu {
namespace {

/// Sets each of `starts` to the first edge of its row, or of the next one that has edges. The
/// binary searches go in step and without branches, so their cache misses overlap.
void find_rows(Span<const Edge> edges, Span<const std::uint32_t> rows, std::uint32_t* starts) {
  std::fill_n(starts, rows.size(), 0);
  for (auto count = static_cast<std::uint32_t>(edges.size()); count > 0; count /= 2) {
    const std::uint32_t half = count - count / 2;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      starts[i] += half * static_cast<std::uint32_t>(edges[starts[i] + half - 1].from < rows[i]);
    }
  }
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
  std::array<std::uint32_t, max_item_terms> starts;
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
  // Finding a row costs about as much as scoring a dozen edges.
  if (edges.size() <= passed.size() * 12) return total + score_edges(edges, slots.data());

  std::size_t rows = 0;
  for (const std::uint32_t row : passed) {
    const bool among_edges = row >= edges[0].from && row <= edges[edges.size() - 1].from;
    if (among_edges && slots[row] != 0 && links_to_any(slots[row], shared.data()))
      places[rows++] = row;
  }
  find_rows(edges, passed.subspan(0, rows), starts.data());
  for (std::size_t i = 0; i < rows; ++i) {
    const std::uint32_t row = places[i];
    const Cell* const wanted = &cells_[slots[row] * side_];
    for (const Edge* edge = &edges[starts[i]]; edge != edges.end() && edge->from == row; ++edge) {
      total += score_of(wanted[slots[edge->to]], *edge);
    }
  }
  return total;
}

}  // namespace graphcode::cpu
