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
}

WordId Lexicon::add(std::string_view word, WordClass word_class) {
  const WordId id = spellings_.intern(word);
  classes_.resize(size(), word_class);
  return id;
}

void Lexicon::read_index(const std::string& path, WordClass word_class) {
  std::ifstream file(path);
  bool has_words = false;
  for (std::string line; std::getline(file, line);) {
    // The licence's lines start with a space; phrases have '_' or '-', which no word holds.
    const std::size_t end = line.find_first_of(" _-");
    if (end != 0 && end != std::string::npos && line[end] == ' ') {
      add(std::string_view(line).substr(0, end), word_class);
      has_words = true;
    }
  }
  if (!has_words) {
    throw InputError(path +
                     ": cannot read WordNet; install the package wordnet-base, or name its folder "
                     "with --wordnet or WNSEARCHDIR");
  }
}

}  // namespace graphcode::text
