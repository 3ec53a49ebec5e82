#include "import/analyser.hpp"

#include "core/ascii.hpp"
#include "import/markup.hpp"
#include "import/unicode.hpp"

namespace graphcode::text {

Analysis Analyser::analyse(const Document& document) {
  std::string stripped;
  const auto plain = [&](std::string_view text) {
    return document.has_markup ? std::string_view(stripped = strip_markup(text)) : text;
  };
  Analysis analysis{std::string(document.id), {}, {}};
  Article& article = analysis.article;
  for (std::size_t field = 0; field < article.values.size(); ++field) {
    article.values[field] = lowered(composed(trimmed(document.values[field])));
  }
  reader_.append_sentence(plain(document.title), article.sentences);
  for (const std::string_view part : document.body) {
    reader_.append_sentences(plain(part), article.sentences);
  }
  for (const WordId word : article.sentences) {
    if (word == sentence_end || seen_[word]) continue;
    seen_[word] = true;
    analysis.distinct_words.push_back(word);
  }
  for (const WordId word : analysis.distinct_words) seen_[word] = false;
  return analysis;
}

}  // namespace graphcode::text
