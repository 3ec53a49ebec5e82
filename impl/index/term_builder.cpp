#include "impl/index/term_builder.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"

namespace graphcode::index {

TermBuilder::TermBuilder(CollectionView items) : items_(items), rows_(items.term_count()) {
  const TermId* const ids = items[0].terms.data();
  for (std::size_t i = 0; i < rows_.size(); ++i) rows_[i] = terms_.add(ids[i]);

  const auto item_count = static_cast<std::uint32_t>(items.size());
  places_.reserve(terms_.size());
  for (std::uint32_t row = 0; row < terms_.size(); ++row) {
    Place place{0, storage_of(terms_.count(row), item_count)};
    if (place.storage == Storage::list) {
      place.begin = posting_count_;
      posting_count_ += round_up(terms_.count(row), posting_pack);
    } else if (place.storage == Storage::bitmap) {
      place.begin = bitmap_words_;
      bitmap_words_ += round_up(item_count, item_padding) / 32;
    }
    places_.push_back(place);
  }
}

void TermBuilder::write_slots(TermEntry* slots) const {
  const std::uint32_t size = slot_count();
  std::fill_n(slots, size, TermEntry{no_term, 0, 0, 0});
  // Frequent terms tend to have low rows, so they come first and are found without a second step.
  for (std::uint32_t row = 0; row < terms_.size(); ++row) {
    std::uint32_t slot = spread(terms_.key(row), size);
    while (slots[slot].term != no_term) slot = slot + 1 < size ? slot + 1 : 0;
    slots[slot] = {terms_.key(row), terms_.count(row), places_[row].begin, row};
  }
}

void TermBuilder::write(TermEntry* slots, std::uint16_t* postings, std::uint32_t* bitmaps) const {
  write_slots(slots);
  std::fill_n(postings, posting_count_, no_item);
  std::vector<Place> next = places_;
  const std::uint32_t* row = rows();
  for (std::uint32_t item = 0; item < items_.size(); ++item) {
    for (const std::uint32_t* const end = row + items_[item].terms.size(); row != end; ++row) {
      Place& place = next[*row];
      if (place.storage == Storage::list) {
        postings[place.begin++] = static_cast<std::uint16_t>(item);
      } else if (place.storage == Storage::bitmap) {
        bitmaps[place.begin + item / 32] |= 1U << (item % 32);
      }
    }
  }
}

}  // namespace graphcode::index
