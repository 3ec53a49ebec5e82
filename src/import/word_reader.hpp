#pragma once

#include <array>
#include <memory>
#include <string>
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

 private:
  /// Text repeats few words, and stemming one costs more than all else that is done to it.
  struct Remembered {
    std::array<char, 11> letters;
    std::uint8_t size;
    WordId word;
  };

  std::size_t read_word(std::string_view text, std::size_t at);
  WordId recall_word();
  WordId look_up(std::string_view word);

  const Lexicon& lexicon_;
  std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer_;
  std::vector<Remembered> remembered_;
  std::string word_;  ///< The last word read, in lower case.
};

}  // namespace graphcode::text
