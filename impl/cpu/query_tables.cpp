#include "impl/cpu/query_tables.hpp"

#include "core/arithmetic.hpp"

namespace graphcode::cpu {

void QueryTables::load(const Query& query) {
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

  side_ = terms + 1;
  // Many tables are alive at once, so none keeps the megabytes that a rare huge query needed.
  constexpr std::size_t cells_to_keep = std::size_t{1} << 20U;
  if (cells_.capacity() > cells_to_keep + 2 * side_ * side_) cells_ = std::vector<Cell>();
  cells_.assign(side_ * side_, 0);
  for (const Edge& edge : query.edges) cells_[(edge.from + 1) * side_ + edge.to + 1] = edge.type;
}

Score QueryTables::score_edges(Span<const Edge> edges, const Slot* slots) const {
  Score total = 0;
  for (const Edge& edge : edges) total += score_edge(edge, slots);
  return total;
}

Score QueryTables::score_item(const Item& item) const {
  std::array<Slot, max_item_terms> slots;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  Score total = 0;
  for (std::size_t i = 0; i < item.terms.size(); ++i) {
    slots[i] = slot_of(item.terms[i]);
    total += static_cast<Score>(slots[i] != 0) * one_term;
  }
  return total + score_edges(item.edges, slots.data());
}

}  // namespace graphcode::cpu
