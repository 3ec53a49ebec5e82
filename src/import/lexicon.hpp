#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace graphcode::text {

using WordId = std::uint32_t;
constexpr WordId no_word = 0xFFFFFFFF;

/// In the order that decides for a word of several classes.
enum class WordClass : std::uint8_t { noun, adjective, adverb, verb };

/// WordNet's single words and their classes. Threads may share one.
class Lexicon {
 public:
  /// Reads WordNet's four `index.*` files. An empty `folder` stands for $WNSEARCHDIR, or else for
  /// /usr/share/wordnet. Throws InputError.
  explicit Lexicon(const std::string& folder = "");
  Lexicon(const Lexicon&) = delete;
  Lexicon& operator=(const Lexicon&) = delete;
  ~Lexicon() = default;

  const std::string& folder() const { return folder_; }
  std::size_t size() const { return spellings_.size(); }
  /// The id of a lower-case word, or no_word.
  WordId find(std::string_view word) const;
  /// For a collection's own terms, such as "traffic light". Not safe from several threads.
  WordId find_or_add_noun(const std::string& term);
  const std::string& spelling(WordId word) const { return spellings_[word]; }
  WordClass word_class(WordId word) const { return classes_[word]; }

 private:
  void read_index(const std::string& path, WordClass word_class);

  std::string folder_;
  std::deque<std::string> spellings_;
  std::vector<WordClass> classes_;
  std::unordered_map<std::string_view, WordId> ids_;  ///< Its keys point into `spellings_`.
};

}  // namespace graphcode::text
