// Frequent terms have the longest lists and the lowest impacts. Once the threshold is high, their
// lists are not read: an item that comes near is looked up in their bitmaps, and only if it can
// still reach the threshold is its own record read.
#include "impl/cpu/tile_adder.hpp"

#include <algorithm>

#include "core/prefetch.hpp"

namespace graphcode::cpu {

void TileAdder::start(const WeightedTerms& index, const Query& query, std::size_t first_item) {
  impacts_ = index.impacts.get();
  query_ = &query;
  scorer_.reset();
  lists_.clear();
  runs_.clear();
  base_ = highest_ = 0;
  const InvertedTerms& plain = layout_.terms();
  const std::size_t offsets = 2 * (layout_.tiling().tiles() + 1);
  for (const TermId term : query.terms) __builtin_prefetch(&index.terms.records[term]);
  for (std::size_t i = 0; i < query.terms.size(); ++i) {
    const TermId term = query.terms[i];
    const TermRecord& record = index.terms.records[term];
    const std::uint32_t weight = query.weight(i);
    if (record.count == 0) continue;
    if (record.storage == TermStorage::everywhere) {
      base_ += weight;
      continue;
    }
    const std::uint32_t highest = weight * impacts_->ceiling(term);
    highest_ += highest;
    if (record.storage == TermStorage::postings) {
      const Posting* const first = &index.terms.postings[record.begin];
      prefetch(first, record.count);
      runs_.push_back({first, first + record.count, term, static_cast<Cell>(weight)});
      continue;
    }
    const std::uint16_t* const start = &index.terms.lists[record.begin];
    const Impact* const impacts = &index.terms.impacts[record.begin + offsets];
    prefetch(start, offsets + 64);
    __builtin_prefetch(impacts);
    const bool is_frequent = plain.records[term].storage == TermStorage::bitmap;
    lists_.push_back({{reinterpret_cast<const std::uint32_t*>(start), start + offsets},
                      impacts,
                      weight,
                      highest,
                      is_frequent ? &plain.bitmaps[plain.records[term].begin] : nullptr,
                      record.count});
  }
  // First those that save the most postings for the slack that they take.
  const auto frequent_end = std::partition(lists_.begin(), lists_.end(),
                                           [](const List& list) { return list.bitmap != nullptr; });
  std::sort(lists_.begin(), frequent_end, [](const List& a, const List& b) {
    return std::uint64_t{a.count} * b.highest > std::uint64_t{b.count} * a.highest;
  });
  walker_.start(runs_, first_item);
  is_wide_ = highest_ > UINT16_MAX;
  is_wide_ ? wide_.resize(2 * simd::most_counts) : narrow_.resize(2 * simd::most_counts);
  skipped_ = near_misses_ = 0;
  slack_share_ = 8;
}

void TileAdder::choose_skipped(std::size_t items, std::uint32_t least) {
  const std::size_t bearable = items / 256;
  if (near_misses_ > bearable) {
    slack_share_ -= std::min(slack_share_, near_misses_ > 4 * bearable ? 3U : 1U);
  } else if (skipped_ != 0 && near_misses_ * 2 < bearable) {
    slack_share_ = std::min(slack_share_ + 1, 15U);
  }
  near_misses_ = 0;
  const std::uint64_t most_slack = std::uint64_t{least} * slack_share_ / 16;
  for (skipped_ = 0, slack_ = 0; skipped_ < lists_.size(); slack_ += lists_[skipped_++].highest) {
    if (lists_[skipped_].bitmap == nullptr || slack_ + lists_[skipped_].highest > most_slack) break;
  }
}

template <typename Sum>
void TileAdder::add_to(Sum* sums, const TileRange& range) {
  constexpr std::size_t pack = 8;
  std::fill(sums + range.first, sums + range.padded_last(), 0);
  for (std::size_t number = skipped_; number < lists_.size(); ++number) {
    const List& list = lists_[number];
    const Span<const std::uint16_t> own = list.places.in(range);
    const std::uint16_t* next = own.begin();
    const Impact* impacts = list.impacts + (next - list.places.items);
    const std::uint32_t weight = list.weight;
    // The next tile's items follow, and are about as many.
    const std::size_t ahead = own.size() + 64;
    for (; next + pack < own.end(); next += pack, impacts += pack) {
      __builtin_prefetch(next + ahead, 0, 2);
      __builtin_prefetch(impacts + ahead, 0, 2);
      for (std::size_t i = 0; i < pack; ++i) sums[next[i]] += static_cast<Sum>(weight * impacts[i]);
    }
    __builtin_prefetch(next + ahead, 0, 2);
    __builtin_prefetch(impacts + ahead, 0, 2);
    const auto left = static_cast<std::size_t>(own.end() - next);
    for (std::size_t i = 0; i < pack; ++i)
      sums[next[i]] += static_cast<Sum>(weight * static_cast<unsigned>(i < left) * impacts[i]);
  }
  walker_.each_posting(range, [&](const Posting& posting, const PostingRun& run) {
    sums[posting.item - range.base] +=
        static_cast<Sum>(std::uint32_t{run.query_type} * posting.type);
  });
}

void TileAdder::add(const TileRange& range, std::uint32_t least) {
  choose_skipped(range.size(), least);
  is_wide_ ? add_to(wide_.data(), range) : add_to(narrow_.data(), range);
}

Span<std::uint32_t> TileAdder::find(const TileRange& range, std::size_t first, std::size_t last,
                                    std::uint32_t least, const std::uint64_t* allowed,
                                    const std::uint64_t* forced, std::uint32_t* places) {
  if (least > highest_ && forced == nullptr) return {};
  const std::size_t end = round_up<std::size_t>(last, 256);
  const std::uint32_t bar = least - slack_;
  const std::size_t count =
      is_wide_ ? kernels_.find_wide(wide_.data(), first, end, bar, allowed, forced, places)
               : kernels_.find_narrow(narrow_.data(), first, end,
                                      static_cast<std::uint16_t>(std::min(bar, 0xFFFFU)), allowed,
                                      forced, places);
  const Span<std::uint32_t> found = found_before(last, places, count);
  if (skipped_ == 0) return found;
  near_misses_ += found.size();
  return make_whole(range, least, found);
}

Span<std::uint32_t> TileAdder::make_whole(const TileRange& range, std::uint32_t least,
                                          Span<std::uint32_t> places) {
  bounds_.resize(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) bounds_[i] = sum(places[i]) + slack_;
  for (std::size_t left = skipped_; left-- > 0 && !places.empty();) {
    const List& list = lists_[left];
    std::size_t kept = 0;
    for (std::size_t i = 0; i < places.size(); ++i) {
      const std::uint32_t place = places[kept] = places[i];
      bounds_[kept] = bounds_[i] - list.highest * (1 - bit_of(list.bitmap, range.base + place));
      kept += static_cast<std::size_t>(bounds_[kept] >= least);
    }
    places = places.subspan(0, kept);
  }
  const CollectionView& items = layout_.items();
  const std::uint64_t* const offsets = &items.collection().arrays().term_offsets[items.first()];
  for (const std::uint32_t place : places) __builtin_prefetch(offsets + range.base + place);
  for (const std::uint32_t place : places) {
    const Span<const Impact> impacts = impacts_->of(items, range.base + place);
    prefetch(items.collection().arrays().terms.data() + offsets[range.base + place],
             impacts.size());
    prefetch(impacts.data(), impacts.size());
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const std::uint32_t place = places[kept] = places[i];
    if (bounds_[i] != sum(place)) {
      if (!scorer_) scorer_.emplace(*query_, items, *impacts_);
      const std::uint32_t whole = scorer_->score(range.base + place) - base_;
      is_wide_ ? wide_[place] = whole : narrow_[place] = static_cast<std::uint16_t>(whole);
      // Reading a record costs as much as many looks into a bitmap.
      near_misses_ += whole < least ? 8 + items[range.base + place].terms.size() / 4 : 0;
    }
    kept += static_cast<std::size_t>(sum(place) >= least);
  }
  return places.subspan(0, kept);
}

}  // namespace graphcode::cpu
