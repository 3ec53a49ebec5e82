#include "impl/cpu/group_scan.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/prefetch.hpp"
#include "impl/cpu/index_routes.hpp"

namespace graphcode::cpu {

GroupScan::GroupScan(const IndexLayout& layout, const simd::Kernels& kernels)
    : layout_(layout), kernels_(kernels), counter_(kernels) {
  all_.fill(~std::uint64_t{0});
  const Span<const ItemGroup> members = layout.groups().members;
  small_ = std::is_sorted_until(members.begin(), members.end(),
                                [](ItemGroup a, ItemGroup b) { return a.first < b.first; });
}

/// Whole lines that hold the job's large items, and then those that hold its small ones.
std::array<GroupScan::Places, 2> GroupScan::places_of(const Job& job) const {
  const Span<const ItemGroup> members = layout_.groups().members;
  const auto among = [&](const ItemGroup* begin, const ItemGroup* end) {
    begin = std::partition_point(
        begin, end, [&](ItemGroup group) { return group.first + group.count <= job.first; });
    end = std::partition_point(begin, end, [&](ItemGroup group) { return group.first < job.last; });
    const auto last = static_cast<std::size_t>(end - members.begin());
    return Places{static_cast<std::size_t>(begin - members.begin()) / line_items * line_items,
                  std::min(round_up(last, line_items), members.size())};
  };
  const Places large = among(members.begin(), small_);
  const Places small = among(small_, members.end());
  if (small.first > large.last) return {large, small};
  return {Places{large.first, small.last}, Places{}};
}

bool GroupScan::list(const Job& job, Shortlist& list) {
  const InvertedGroups& groups = layout_.groups();
  const Tiling tiling(groups.members.size(), layout_.tiling().tile_items());
  features_.load_terms(groups.terms, tiling, job.query);
  features_.prefetch_start();
  tables_.load(job.query);
  runs_.start(features_.runs, 0);
  const auto all = static_cast<double>(tiling.items);
  const double least_share = static_cast<double>(job.last - job.first) / layout_.items().size() / 8;
  const double affordable =
      (job.budget - features_.cost) / routes::group_cost(layout_.items(), tiling.items);
  double opened = 0;
  std::size_t seen = 0;
  for (Places left : places_of(job)) {
    while (left.first < left.last) {
      const TileRange range(tiling, left.first, left.last);
      left.first = range.end_item();
      counter_.count(features_, runs_, range);
      // The steps double, so that the large items raise the threshold before any group is opened.
      for (std::size_t first = range.first, last = 0; first < range.last; first = last) {
        last = std::min(range.last, first + std::max<std::size_t>(seen, 256));
        seen += last - first;
        const Span<const std::uint32_t> places = find(first, last, list.wanted());
        for (const std::uint32_t place : places)
          opened += static_cast<double>(groups.members[range.base + place].count > 1);
        if (opened > affordable * std::max(static_cast<double>(seen) / all, least_share))
          return false;
        open(job, range, places, list);
        list.raise(job.top, routes::most_candidates(0, job.top, false));
      }
    }
  }
  list.sort_by_item();
  return true;
}

Span<const std::uint32_t> GroupScan::find(std::size_t first, std::size_t last,
                                          std::uint32_t terms) {
  const std::uint32_t least = terms - std::min(terms, features_.everywhere);
  return found_before(
      last, found_.data(),
      kernels_.find_at_least(counter_.counts(), first, round_up<std::size_t>(last, 256),
                             static_cast<std::uint8_t>(std::min(least, TileCounter::limit)),
                             all_.data(), nullptr, found_.data()));
}

void GroupScan::open(const Job& job, const TileRange& range, Span<const std::uint32_t> places,
                     Shortlist& list) {
  const ItemGroup* const members = &layout_.groups().members[range.base];
  const CollectionView& items = layout_.items();
  std::size_t most = 0;
  for (const std::uint32_t place : places) {
    most += members[place].count;
    if (members[place].count == 1) continue;
    const Span<const TermId> terms = members[place].terms(items);
    prefetch(terms.data(), terms.size());
  }
  Candidate* end = list.room_for(most, static_cast<std::uint32_t>(job.query.terms.size()));
  for (const std::uint32_t place : places) {
    const auto [first, count] = members[place];
    const ItemIndex last = std::min(first + count, job.last);
    for (ItemIndex item = std::max(first, job.first); item < last; ++item) {
      const std::uint32_t terms =
          count == 1 ? features_.everywhere + counter_.whole_count(place) : shared_terms(item);
      *end = {item, terms, terms};
      end += static_cast<std::size_t>(terms >= list.wanted() && job.filter.keeps(item));
    }
  }
  list.take(end);
}

std::uint32_t GroupScan::shared_terms(ItemIndex item) {
  const Span<const TermId> terms = layout_.items()[item].terms;
  const std::size_t passed =
      kernels_.filter_terms(terms.data(), terms.size(), tables_.filter(), passed_.data());
  std::uint32_t shared = 0;
  for (std::size_t i = 0; i < passed; ++i)
    shared += static_cast<std::uint32_t>(tables_.slot_of(terms[passed_[i]]) != 0);
  return shared;
}

}  // namespace graphcode::cpu
