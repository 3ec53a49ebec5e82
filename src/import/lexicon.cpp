#include "import/lexicon.hpp"

#include <cstdlib>
#include <fstream>

#include "graphcode/errors.hpp"

namespace graphcode::text {
namespace {

std::string default_folder() {
  const char* chosen = std::getenv("WNSEARCHDIR");  // NOLINT(concurrency-mt-unsafe)
  return chosen != nullptr ? chosen : "/usr/share/wordnet";
}

}  // namespace

Lexicon::Lexicon(const std::string& folder) : folder_(folder.empty() ? default_folder() : folder) {
  const std::string prefix = folder_ + "/index.";
  read_index(prefix + "noun", WordClass::noun);
  read_index(prefix + "adj", WordClass::adjective);
  read_index(prefix + "adv", WordClass::adverb);
  read_index(prefix + "verb", WordClass::verb);
  // emplace() keeps a word's first entry, which has the class that wins.
  ids_.reserve(size());
  for (WordId word = 0; word < size(); ++word) ids_.emplace(spellings_[word], word);
}

WordId Lexicon::find(std::string_view word) const {
  const auto entry = ids_.find(word);
  return entry == ids_.end() ? no_word : entry->second;
}

WordId Lexicon::find_or_add_noun(const std::string& term) {
  if (find(term) == no_word) {
    const auto word = static_cast<WordId>(size());
    ids_.emplace(spellings_.emplace_back(term), word);
    classes_.push_back(WordClass::noun);
  }
  return find(term);
}

void Lexicon::read_index(const std::string& path, WordClass word_class) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    // The licence's lines start with a space; phrases have '_' or '-', which no word holds.
    const std::size_t end = line.find_first_of(" _-");
    if (end != 0 && end != std::string::npos && line[end] == ' ') {
      spellings_.push_back(line.substr(0, end));
    }
  }
  if (spellings_.size() == classes_.size()) {
    throw InputError(path +
                     ": cannot read WordNet; install the package wordnet-base, or name its folder "
                     "with --wordnet or WNSEARCHDIR");
  }
  classes_.resize(spellings_.size(), word_class);
}

}  // namespace graphcode::text
