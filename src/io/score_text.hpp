#pragma once

#include <string>
#include <utility>

#include "graphcode/ranking.hpp"

namespace graphcode {

/// The text that `spell` gives a score. Most neighbours in a long ranking tie, so the last is kept.
template <typename Spell>
class ScoreText {
 public:
  explicit ScoreText(Spell spell) : spell_(std::move(spell)) {}

  const std::string& of(Score score) {
    if (std::exchange(score_, score) != score) text_ = spell_(score);
    return text_;
  }

 private:
  Spell spell_;
  Score score_ = ~Score{0};
  std::string text_;
};

}  // namespace graphcode
