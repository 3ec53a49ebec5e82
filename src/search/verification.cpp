#include "search/verification.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/printable.hpp"
#include "core/reference.hpp"
#include "graphcode/errors.hpp"

namespace graphcode::search {

const char* name_of(Verdict::Status status) {
  constexpr std::array names = {"ok", "wrong", "skipped", "out_of_memory", "error"};
  return names.at(static_cast<std::size_t>(status));
}

Verification::Verification(CollectionView items, std::size_t queries, std::vector<std::size_t> tops)
    : items_(items), tops_(std::move(tops)) {
  std::vector<ItemIndex> by_size(items.size());
  std::iota(by_size.begin(), by_size.end(), 0);
  std::stable_sort(by_size.begin(), by_size.end(), [&](ItemIndex a, ItemIndex b) {
    return items[a].terms.size() < items[b].terms.size();
  });
  const std::size_t count = std::min(queries, items.size());
  const std::size_t longest = *std::max_element(tops_.begin(), tops_.end());
  for (std::size_t i = 0; i < count; ++i) {
    const ItemIndex item = by_size[(2 * i + 1) * items.size() / (2 * count)];
    names_.push_back(items.collection().names()[items.first() + item]);
    queries_.push_back(make_query(items[item]));
    expected_.push_back(reference_ranking(items, queries_.back(), longest));
  }
}

std::string Verification::difference(Variant& variant, std::size_t first, std::size_t count,
                                     std::size_t top, Rankings& rankings) const {
  rankings.poison();
  variant.search({queries_.data() + first, count}, top, rankings, nullptr);
  if (rankings.size() != count) {
    return std::to_string(rankings.size()) + " rankings for " + std::to_string(count) + " queries";
  }
  for (std::size_t i = 0; i < count; ++i) {
    const Hit* const best = expected_[first + i].data();
    const std::string found =
        describe_difference(rankings[i], {best, best + std::min(top, items_.size())});
    if (found.empty()) continue;
    return "query " + printable(names_[first + i]) + ", top " +
           (top == top_all ? "all" : std::to_string(top)) + ", batch of " + std::to_string(count) +
           ": " + found;
  }
  return {};
}

Verdict Verification::check(const Registry& registry, const VariantInfo& info,
                            const Settings& settings, const ProgressCallback& progress) const {
  using Status = Verdict::Status;
  try {
    const std::unique_ptr<Variant> variant = prepare(registry, info, items_, settings);
    Rankings rankings;
    for (std::size_t i = 0; i < tops_.size(); ++i) {
      std::string found = difference(*variant, 0, queries_.size(), tops_[i], rankings);
      if (found.empty() && queries_.size() > 1) {
        found = difference(*variant, queries_.size() / 2, 1, tops_[i], rankings);
      }
      if (!found.empty()) return {Status::wrong, found};
      if (progress) progress(i + 1, tops_.size());
    }
    return {Status::ok, {}};
  } catch (const Unsupported& error) {
    return {Status::skipped, error.what()};
  } catch (const OutOfMemory& error) {
    return {Status::out_of_memory, error.what()};
  } catch (const std::bad_alloc&) {
    return {Status::out_of_memory, "an allocation failed"};
  } catch (const std::exception& error) {
    return {Status::error, error.what()};
  }
}

}  // namespace graphcode::search
