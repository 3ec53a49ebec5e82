#include "import/word_reader.hpp"

#include <libstemmer.h>

#include <algorithm>
#include <new>

#include "import/ascii.hpp"

namespace graphcode::text {
namespace {

constexpr std::size_t remembered_words = std::size_t{1} << 16U;
/// Longer than any word in WordNet with any ending.
constexpr std::size_t longest_word = 64;

enum class Kind : std::uint8_t { letter, apostrophe, stop, space, closer, ignored, other };

struct Character {
  Kind kind;
  std::uint8_t bytes;
};

constexpr Kind ascii_kind(char c) {
  if (is_letter(c) || is_digit(c)) return Kind::letter;
  if (is_space(c)) return Kind::space;
  if (c == '\'') return Kind::apostrophe;
  if (c == '.' || c == '!' || c == '?') return Kind::stop;
  return c == '"' || c == ')' || c == ']' ? Kind::closer : Kind::other;
}

constexpr std::array<Kind, 128> ascii_kinds = [] {
  std::array<Kind, 128> kinds{};
  for (std::size_t c = 0; c < kinds.size(); ++c) kinds[c] = ascii_kind(static_cast<char>(c));
  return kinds;
}();

/// WordNet is ASCII, so beyond that it only matters where a word ends: "résumé" holds no "sum".
Kind unicode_kind(char32_t code) {
  if (code == U'\u2019') return Kind::apostrophe;
  if (code == U'\u201D' || code == U'\u00BB') return Kind::closer;
  if (code == U'\u00AD' || code == U'\uFEFF') return Kind::ignored;
  if (code == U'\u00A0' || code == U'\u202F' || (code >= 0x2000 && code <= 0x200B)) {
    return Kind::space;
  }
  return code == U'\u00B5' || (code >= 0xC0 && code < 0x2000) ? Kind::letter : Kind::other;
}

/// A byte that starts no UTF-8 sequence is a character by itself.
Character wide_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::uint8_t bytes = 1 + int{lead >= 0xC0} + int{lead >= 0xE0} + int{lead >= 0xF0};
  char32_t code = bytes == 1 ? lead : lead & (0x7FU >> bytes);
  for (std::size_t i = 1; i < bytes; ++i) {
    const unsigned next = i < text.size() ? static_cast<unsigned char>(text[i]) : 0U;
    if ((next & 0xC0U) != 0x80) return {unicode_kind(lead), 1};
    code = code << 6U | (next & 0x3FU);
  }
  return {unicode_kind(code), bytes};
}

/// The end of the text reads as a space.
inline Character character_at(std::string_view text, std::size_t at) {
  if (at >= text.size()) return {Kind::space, 0};
  const auto byte = static_cast<unsigned char>(text[at]);
  return byte < 0x80 ? Character{ascii_kinds[byte], 1} : wide_character(text.substr(at));
}

/// Initials, "U.S." and the like, whose full stop does not end a sentence.
bool is_abbreviation(std::string_view word) {
  constexpr std::array<std::string_view, 14> titles = {
      "mr", "mrs", "ms", "dr", "prof", "st", "sen", "rep", "gov", "gen", "lt", "sgt", "rev", "vs"};
  if (word.empty() || !is_letter(word.back())) return false;
  return word.size() == 1 || word[word.size() - 2] == '.' ||
         std::find(titles.begin(), titles.end(), word) != titles.end();
}

bool space_follows(std::string_view text, std::size_t at) {
  Character next = character_at(text, at);
  while (next.kind == Kind::closer || next.kind == Kind::apostrophe) {
    at += next.bytes;
    next = character_at(text, at);
  }
  return next.kind == Kind::space;
}

/// Whether a line ends at `at` (by LF, CRLF or CR) and the next one is blank.
bool paragraph_ends(std::string_view text, std::size_t at) {
  if (text[at] != '\n' && (text[at] != '\r' || text.substr(at + 1, 1) == "\n")) return false;
  const std::size_t next = text.find_first_not_of(" \t", at + 1);
  return next != std::string_view::npos && (text[next] == '\n' || text[next] == '\r');
}

}  // namespace

WordReader::WordReader(const Lexicon& lexicon)
    : lexicon_(lexicon),
      stemmer_(sb_stemmer_new("english", "UTF_8"), sb_stemmer_delete),
      remembered_(remembered_words) {
  if (!stemmer_) throw std::bad_alloc();
}

void WordReader::append_sentences(std::string_view text, Sentences& out) {
  std::size_t sentence_start = out.size();
  const auto end_sentence = [&] {
    if (out.size() != sentence_start) out.push_back(sentence_end);
    sentence_start = out.size();
  };
  std::size_t word_end = std::string_view::npos;
  for (std::size_t at = 0; at < text.size();) {
    const Character character = character_at(text, at);
    if (character.kind == Kind::letter) {
      at = word_end = read_word(text, at);
      const WordId word = recall_word();
      if (word != no_word) out.push_back(word);
      continue;
    }
    if (character.kind == Kind::stop) {
      const bool abbreviated = text[at] == '.' && at == word_end && is_abbreviation(word_);
      if (!abbreviated && space_follows(text, at + 1)) end_sentence();
    } else if (paragraph_ends(text, at)) {
      end_sentence();
    }
    at += character.bytes;
  }
  end_sentence();
}

void WordReader::append_sentence(std::string_view text, Sentences& out) {
  const auto first = static_cast<std::ptrdiff_t>(out.size());
  append_sentences(text, out);
  out.erase(std::remove(out.begin() + first, out.end(), sentence_end), out.end());
  out.push_back(sentence_end);
}

/// Inner apostrophes and dots belong to the word, so "don't", "5.93" and "1,750" shed no pieces.
std::size_t WordReader::read_word(std::string_view text, std::size_t at) {
  word_.clear();
  for (;;) {
    const Character character = character_at(text, at);
    const std::size_t next = at + character.bytes;
    if (character.kind == Kind::letter) {
      word_.push_back(character.bytes == 1 ? lower(text[at]) : '*');
    } else if (character.kind != Kind::ignored) {
      if (character.kind == Kind::space || character_at(text, next).kind != Kind::letter) return at;
      if (character.kind == Kind::apostrophe) {
        word_.push_back('\'');
      } else if (text[at] == '.' ||
                 (text[at] == ',' && is_digit(word_.back()) && is_digit(text[next]))) {
        word_.push_back(text[at]);
      } else {
        return at;
      }
    }
    at = next;
  }
}

WordId WordReader::recall_word() {
  if (word_.size() > sizeof(Remembered::letters)) return look_up(word_);
  Remembered& entry = remembered_[std::hash<std::string>()(word_) % remembered_words];
  if (std::string_view(entry.letters.data(), entry.size) != word_) {
    entry.word = look_up(word_);
    entry.size = static_cast<std::uint8_t>(word_.copy(entry.letters.data(), word_.size()));
  }
  return entry.word;
}

WordId WordReader::look_up(std::string_view word) {
  const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
  if (word.size() > longest_word || !std::all_of(word.begin(), word.end(), is_ascii)) {
    return no_word;
  }
  if (ends_with(word, "'s")) word.remove_suffix(2);
  const WordId known = lexicon_.find(word);
  if (known != no_word) return known;
  const sb_symbol* stem =
      sb_stemmer_stem(stemmer_.get(), reinterpret_cast<const sb_symbol*>(word.data()),
                      static_cast<int>(word.size()));
  if (stem == nullptr) throw std::bad_alloc();
  return lexicon_.find({reinterpret_cast<const char*>(stem),
                        static_cast<std::size_t>(sb_stemmer_length(stemmer_.get()))});
}

}  // namespace graphcode::text
