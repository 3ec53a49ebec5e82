// Cuts text into words and sentences. The text must have been through folded().
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "core/ascii.hpp"

namespace graphcode::text {

/// In folded text, every byte outside ASCII belongs to a letter or a digit.
inline bool is_word_byte(char c) {
  static constexpr std::array<bool, 256> table = [] {
    std::array<bool, 256> bytes{};
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      bytes[i] = i >= 0x80 || is_letter_or_digit(static_cast<char>(i));
    }
    return bytes;
  }();
  return table[static_cast<unsigned char>(c)];
}

/// Inner apostrophes and dots belong to the word, so "don't", "5.93" and "1,750" stay whole.
inline std::size_t end_of_word(std::string_view text, std::size_t at) {
  for (;; ++at) {
    while (at < text.size() && is_word_byte(text[at])) ++at;
    if (at + 1 >= text.size()) return at;
    const bool joins = text[at] == ',' ? is_digit(text[at - 1]) && is_digit(text[at + 1])
                                       : text[at] == '\'' || text[at] == '.';
    if (!joins || !is_word_byte(text[at + 1])) return at;
  }
}

/// Initials, "U.S." and the like, whose full stop does not end a sentence.
inline bool is_abbreviation(std::string_view word) {
  constexpr std::array<std::string_view, 14> titles = {
      "mr", "mrs", "ms", "dr", "prof", "st", "sen", "rep", "gov", "gen", "lt", "sgt", "rev", "vs"};
  if (word.empty() || !is_letter(word.back())) return false;
  return word.size() == 1 || word[word.size() - 2] == '.' ||
         std::find(titles.begin(), titles.end(), word) != titles.end();
}

/// Whether text[at] is a stop before a space, or ends the line before a blank one. `word` is the
/// word that ends at `at`, if one does.
inline bool ends_sentence(std::string_view text, std::size_t at, std::string_view word) {
  const char c = text[at];
  if (c == '.' || c == '!' || c == '?') {
    if (c == '.' && is_abbreviation(word)) return false;
    const std::size_t next = text.find_first_not_of("\"')]", at + 1);
    return next == std::string_view::npos || is_space(text[next]);
  }
  if (c != '\n' && (c != '\r' || text.substr(at + 1, 1) == "\n")) return false;
  const std::size_t next = text.find_first_not_of(" \t", at + 1);
  return next != std::string_view::npos && (text[next] == '\n' || text[next] == '\r');
}

/// Calls on_word(part of `text`) for each word, and on_end() after each sentence that has a word.
template <typename OnWord, typename OnEnd>
void split_words(std::string_view text, OnWord on_word, OnEnd on_end) {
  bool in_sentence = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::string_view word;
    if (is_word_byte(text[at])) {
      word = text.substr(at, end_of_word(text, at) - at);
      on_word(word);
      in_sentence = true;
      at += word.size();
    }
    if (at == text.size()) break;
    if (text[at] == '\x1B' && text.substr(at + 1, 1) == "[") {
      // A terminal's colour code ends in a letter, which would join the next word.
      at = std::min(text.find_first_not_of("0123456789;", at + 2), text.size());
    } else if (in_sentence && ends_sentence(text, at, word)) {
      on_end();
      in_sentence = false;
    }
  }
  if (in_sentence) on_end();
}

}  // namespace graphcode::text
