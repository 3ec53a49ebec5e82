#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "graphcode/collection.hpp"

namespace graphcode::profiles {

/// Stands for the term that only this item has. It is spelled in digits.
constexpr TermId own_term = no_term;

/// An item whose terms are places in its profile's lexicon. One is reused for many items.
struct Draft {
  std::vector<TermId> terms;
  std::vector<Cell> node_types;
  std::vector<Edge> edges;
  /// Working space, which a profile leaves zeroed.
  std::vector<std::uint16_t> place_of_word;
  std::vector<std::uint64_t> edge_bits;
};

struct Shape {
  std::size_t terms;
  std::size_t edges;
};

class Profile {
 public:
  Profile() = default;
  Profile(const Profile&) = delete;
  Profile& operator=(const Profile&) = delete;
  virtual ~Profile() = default;

  /// Distinct terms that start with a letter.
  virtual const std::vector<std::string>& lexicon() const = 0;
  virtual bool has_own_terms() const = 0;
  virtual void draw(std::uint64_t item, Draft& draft) const = 0;
  /// The sizes that draw() gives.
  virtual Shape measure(std::uint64_t item, Draft& scratch) const {
    draw(item, scratch);
    return {scratch.terms.size(), scratch.edges.size()};
  }
};

std::unique_ptr<Profile> wapo(std::uint64_t seed);
std::unique_ptr<Profile> wapo_full(std::uint64_t seed);
std::unique_ptr<Profile> dense(std::uint64_t seed, std::size_t dimension);

/// `number` in `digits` digits, padded with zeros.
inline std::string padded(std::uint64_t number, std::size_t digits) {
  std::string text(digits, '0');
  for (; number != 0; number /= 10) text[--digits] = static_cast<char>('0' + number % 10);
  return text;
}

}  // namespace graphcode::profiles
