#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "import/word_reader.hpp"

namespace graphcode::text {

/// Undoes the endings of nouns and verbs, by WordNet's rules and its lists of irregular forms.
class BaseForms {
 public:
  explicit BaseForms(const Lexicon& lexicon);

  /// The terms that a folded word may stand for, the likeliest first: the word itself, the term
  /// that an import makes of it, and then "company" for "companies" or "mouse" for "mice".
  std::vector<std::string> of(std::string_view word);
  /// The term that an import makes of a folded word, or no_word.
  WordId imported(std::string_view word) { return reader_.look_up(word); }

 private:
  const Lexicon& lexicon_;
  WordReader reader_;
  std::multimap<std::string, std::string, std::less<>> irregular_;
};

}  // namespace graphcode::text
