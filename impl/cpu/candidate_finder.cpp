#include "impl/cpu/candidate_finder.hpp"

#include <algorithm>

#include "impl/cpu/prefetch.hpp"

namespace graphcode::cpu {

/// Calls `visit(item, terms)` for the range's items, or groups, that the list wants.
template <typename Visit>
void CandidateFinder::each_wanted(const TileRange& range, const Query& query, const Shortlist& list,
                                  Visit visit) {
  if (!scorer_->count_terms(range, query, list.wanted())) return;
  for (std::uint32_t first = range.first, last = 0; first < range.last; first = last) {
    last = range.step_end(first);
    for (const std::uint32_t item : scorer_->find_at_least(first, last, list.wanted())) {
      const std::uint32_t terms = scorer_->shared_terms(item);
      if (item < range.last && terms >= list.wanted()) visit(range.tile->first_item + item, terms);
    }
  }
}

void CandidateFinder::add_items(const TileRange& range, const Query& query, Shortlist& list) {
  each_wanted(range, query, list, [&](ItemIndex item, std::uint32_t terms) {
    list.add({item, terms});
  });
}

void CandidateFinder::add_groups(const TileRange& range, Span<const index::ItemGroup> groups,
                                 const Query& query, Shortlist& list) {
  const std::uint64_t* const offsets =
      items_.collection().arrays().term_offsets.data() + items_.first();
  bounds_.clear();
  each_wanted(range, query, list, [&](std::uint32_t place, std::uint32_t terms) {
    const index::ItemGroup group = groups[place];
    if (group.count == 1) return list.add({group.first, terms});
    bounds_.push_back({group, terms});
    __builtin_prefetch(offsets + group.first);
  });
  if (bounds_.empty()) return;

  constexpr std::size_t read_ahead = 4;
  const TermId* const terms = items_.collection().arrays().terms.data();
  const auto prefetch_group = [&](std::size_t i) {
    if (i >= bounds_.size()) return;
    const std::uint64_t* const own = offsets + bounds_[i].group.first;
    prefetch(terms + own[0], own[bounds_[i].group.count] - own[0]);
  };
  for (std::size_t i = 0; i < read_ahead; ++i) prefetch_group(i);
  tables_.load(query);
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    prefetch_group(i + read_ahead);
    if (bounds_[i].terms >= list.wanted()) add_members(bounds_[i].group, list);
  }
}

void CandidateFinder::add_members(index::ItemGroup group, Shortlist& list) {
  const CollectionArrays& arrays = items_.collection().arrays();
  const std::uint64_t* const offsets = &arrays.term_offsets[items_.first() + group.first];
  const TermId* const terms = arrays.terms.data() + offsets[0];
  const std::size_t count = offsets[group.count] - offsets[0];
  if (places_.size() < count + simd::step) places_.resize(count + simd::step);
  const std::uint32_t* next = places_.data();
  const std::uint32_t* const end =
      next + kernels_->filter_terms(terms, count, tables_.filter(), places_.data());
  for (std::uint32_t i = 0; i < group.count; ++i) {
    const std::uint32_t* const first = next;
    while (next != end && *next < offsets[i + 1] - offsets[0]) ++next;
    // What passes the filter is an upper bound, and most members end there.
    if (static_cast<std::uint32_t>(next - first) < list.wanted()) continue;
    const auto shared = std::count_if(
        first, next, [&](std::uint32_t place) { return tables_.slot_of(terms[place]) != 0; });
    list.add({group.first + i, static_cast<std::uint32_t>(shared)});
  }
}

std::size_t CandidateFinder::count_reaching(const TileRange& range, const Query& query,
                                            std::uint32_t least) {
  if (!scorer_->count_terms(range, query, least)) return 0;
  const auto found = scorer_->find_at_least(range.first, range.padded_last(), least);
  return static_cast<std::size_t>(
      std::count_if(found.begin(), found.end(), [&](std::uint32_t item) {
        return item < range.last && scorer_->shared_terms(item) >= least;
      }));
}

}  // namespace graphcode::cpu
