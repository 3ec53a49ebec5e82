#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <vector>

#include "import/lexicon.hpp"

struct sb_stemmer;

namespace graphcode::text {

/// Words in text order. Each sentence is followed by `sentence_end`.
using Sentences = std::vector<WordId>;
constexpr WordId sentence_end = no_word;

/// Cuts plain English text into sentences of WordNet's words. One thread uses one reader.
class WordReader {
 public:
  explicit WordReader(const Lexicon& lexicon);

  /// Appends those sentences of `text` that have a known word.
  void append_sentences(std::string_view text, Sentences& out);
  /// Appends all of `text` as one sentence, even if it has no known word.
  void append_sentence(std::string_view text, Sentences& out);

  /// WordNet's entry for a folded word, or else for its stem, or else no_word.
  WordId look_up(std::string_view word);
  /// The Snowball stem of a folded word. Valid until the next call on this reader.
  std::string_view stem(std::string_view word);

 private:
  /// Text repeats few words, and stemming one costs more than all else that is done to it.
  struct CachedWord {
    std::array<char, 11> letters;
    std::uint8_t size;
    WordId word;
  };

  WordId look_up_cached(std::string_view word);

  const Lexicon& lexicon_;
  std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer_;
  std::vector<CachedWord> cache_;
};

}  // namespace graphcode::text
