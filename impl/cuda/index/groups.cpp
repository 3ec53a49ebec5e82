#include "impl/cuda/index/groups.hpp"

#include "impl/cuda/index/routing.hpp"

namespace graphcode::cuda {
namespace {

/// The size from which an item is one of the `count` largest, or ties with one.
std::uint32_t least_large_size(CollectionView items, std::size_t count) {
  std::vector<std::size_t> with_size(max_item_terms + 1);
  for (std::size_t i = 0; i < items.size(); ++i) ++with_size[items[i].terms.size()];
  std::uint32_t size = max_item_terms;
  for (std::size_t larger = with_size[size]; size > 0 && larger < count;)
    larger += with_size[--size];
  return size;
}

}  // namespace

Grouping form_groups(CollectionView items) {
  const std::uint32_t large = least_large_size(items, items.size() / routing::ungrouped_share + 1);
  const auto most_terms = static_cast<std::uint32_t>(large * routing::group_size_factor);
  Grouping grouping;
  std::vector<Group> small;
  std::uint32_t first_term = 0;
  for (ItemIndex item = 0; item < items.size(); ++item) {
    const auto terms = static_cast<std::uint32_t>(items[item].terms.size());
    Group* const open = small.empty() ? nullptr : &small.back();
    if (terms >= large) {
      grouping.groups.push_back({first_term, terms, item, 1});
    } else if (open != nullptr && open->first_item + open->items == item &&
               open->items < Group::most_items && open->terms + terms <= most_terms) {
      open->terms += terms;
      ++open->items;
    } else {
      small.push_back({first_term, terms, item, 1});
    }
    first_term += terms;
  }
  grouping.ungrouped = static_cast<std::uint32_t>(grouping.groups.size());
  if ((grouping.ungrouped + small.size()) * 2 > items.size()) return {};
  grouping.groups.insert(grouping.groups.end(), small.begin(), small.end());
  return grouping;
}

}  // namespace graphcode::cuda
