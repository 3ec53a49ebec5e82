#include "import/word_reader.hpp"

#include <libstemmer.h>

#include <algorithm>
#include <new>

#include "import/unicode.hpp"
#include "import/word_splitter.hpp"

namespace graphcode::text {
namespace {

constexpr std::size_t cached_words = std::size_t{1} << 16U;
/// Longer than any word in WordNet with any ending.
constexpr std::size_t longest_word = 64;

}  // namespace

WordReader::WordReader(const Lexicon& lexicon)
    : lexicon_(lexicon),
      stemmer_(sb_stemmer_new("english", "UTF_8"), sb_stemmer_delete),
      cache_(cached_words) {
  if (!stemmer_) throw std::bad_alloc();
}

void WordReader::append_sentences(std::string_view text, Sentences& out) {
  const auto add_word = [&](std::string_view spelling) {
    const WordId word = look_up_cached(spelling);
    if (word != no_word) out.push_back(word);
  };
  const auto end_sentence = [&] {
    if (!out.empty() && out.back() != sentence_end) out.push_back(sentence_end);
  };
  split_words(folded(text), add_word, end_sentence);
}

void WordReader::append_sentence(std::string_view text, Sentences& out) {
  const auto first = static_cast<std::ptrdiff_t>(out.size());
  append_sentences(text, out);
  out.erase(std::remove(out.begin() + first, out.end(), sentence_end), out.end());
  out.push_back(sentence_end);
}

WordId WordReader::look_up_cached(std::string_view word) {
  if (word.size() > sizeof(CachedWord::letters)) return look_up(word);
  CachedWord& entry = cache_[std::hash<std::string_view>()(word) % cached_words];
  if (std::string_view(entry.letters.data(), entry.size) != word) {
    entry.word = look_up(word);
    entry.size = static_cast<std::uint8_t>(word.copy(entry.letters.data(), word.size()));
  }
  return entry.word;
}

WordId WordReader::look_up(std::string_view word) {
  if (word.size() > longest_word || !is_ascii(word)) return no_word;
  if (ends_with(word, "'s")) word.remove_suffix(2);
  const WordId known = lexicon_.find(word);
  return known != no_word ? known : lexicon_.find(stem(word));
}

std::string_view WordReader::stem(std::string_view word) {
  const sb_symbol* letters =
      sb_stemmer_stem(stemmer_.get(), reinterpret_cast<const sb_symbol*>(word.data()),
                      static_cast<int>(word.size()));
  if (letters == nullptr) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(letters),
          static_cast<std::size_t>(sb_stemmer_length(stemmer_.get()))};
}

}  // namespace graphcode::text
