// One vocabulary from the words of several sources.
#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>
#include <vector>

#include "io/collection_storage.hpp"

namespace graphcode {

/// A word of one source, and the place that is to get its id.
struct WordUse {
  WordUse() = default;
  WordUse(std::string_view word, TermId* id) : text(word), final_id(id) {
    word.copy(reinterpret_cast<char*>(&head), sizeof(head));
    head = __builtin_bswap64(head);
  }
  bool operator<(const WordUse& other) const {
    return std::tie(head, text) < std::tie(other.head, other.text);
  }

  std::uint64_t head = 0;  ///< The first eight bytes, which spare most comparisons a cache miss.
  std::string_view text;
  TermId* final_id = nullptr;
};

/// Gives each of the sorted uses its id, and returns the distinct words. Throws InputError.
StringStorage number_words(std::vector<WordUse> uses);

}  // namespace graphcode
