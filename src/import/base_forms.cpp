#include "import/base_forms.hpp"

#include <array>
#include <fstream>
#include <sstream>
#include <utility>

#include "core/ascii.hpp"

namespace graphcode::text {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 8> endings = {{{"s", ""},
                                                                                   {"es", ""},
                                                                                   {"ies", "y"},
                                                                                   {"men", "man"},
                                                                                   {"ed", "e"},
                                                                                   {"ed", ""},
                                                                                   {"ing", "e"},
                                                                                   {"ing", ""}}};
/// Or else "his" would be the plural of "hi".
constexpr std::size_t shortest_base = 3;

}  // namespace

BaseForms::BaseForms(const Lexicon& lexicon) : lexicon_(lexicon), reader_(lexicon) {
  for (const char* name : {"/noun.exc", "/verb.exc"}) {
    std::ifstream file(lexicon.folder() + name);
    for (std::string line, form, base; std::getline(file, line);) {
      std::istringstream words(line);
      for (words >> form; words >> base;) {
        // "Is" and "has" say nothing about a topic.
        if (base != "be" && base != "have") irregular_.emplace(form, base);
      }
    }
  }
}

std::vector<std::string> BaseForms::of(std::string_view word) {
  std::vector<std::string> forms{std::string(word)};
  if (const WordId term = imported(word); term != no_word)
    forms.emplace_back(lexicon_.spelling(term));
  if (ends_with(word, "'s")) {
    word.remove_suffix(2);
    forms.emplace_back(word);
  }
  const auto [first, last] = irregular_.equal_range(word);
  for (auto entry = first; entry != last; ++entry) forms.push_back(entry->second);

  const bool is_own_word = lexicon_.find(word) != no_word;
  const std::string stem(reader_.stem(word));
  for (const auto& [ending, replacement] : endings) {
    if (!ends_with(word, ending)) continue;
    std::string base(word.substr(0, word.size() - ending.size()));
    base += replacement;
    // WordNet lists both "shoes" and "news". The stems tell that only the first is a plural.
    const bool is_related = !is_own_word || reader_.stem(base) == stem;
    if (base.size() >= shortest_base && is_related) forms.push_back(std::move(base));
  }
  return forms;
}

}  // namespace graphcode::text
