// From sentences to a Graph Code, by GMAF's method for articles (docs/datasets.md).
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "graphcode/collection.hpp"
#include "graphcode/span.hpp"
#include "import/word_reader.hpp"

namespace graphcode::text {

/// The values of `date`, `type`, `author` and `source`, in lower case. Any may be empty.
using FieldValues = std::array<std::string, 4>;

struct Article {
  FieldValues values;
  Sentences sentences;  ///< The first is the title.
};

/// One thread uses one builder. Both calls throw InputError for a graph past an item's limits.
class GraphBuilder {
 public:
  explicit GraphBuilder(const Lexicon& lexicon);

  GraphCode article_graph(const Article& article);
  /// The words and their edges, without an article's field terms.
  GraphCode sentence_graph(const Sentences& sentences);

 private:
  using Place = std::uint16_t;

  void start();
  Place add_term(std::string_view term, WordId word);
  Place add_field_term(const std::string& term);
  void add_words(const Sentences& sentences);
  void link_sentence(Span<const WordId> words);
  void fill_matrix(const Sentences& sentences);
  GraphCode finish(const Sentences& sentences);

  const Lexicon& lexicon_;
  std::vector<Place> places_;  ///< For each word of the lexicon, its place in `terms_`.
  std::vector<std::string> terms_;
  std::vector<WordId> words_;  ///< For each term, its word or no_word.
  std::vector<Edge> child_edges_;
  /// A row of bits for each term, so a word costs the same however long its sentence is.
  std::vector<std::uint64_t> matrix_;
  std::vector<std::uint64_t> targets_;
};

}  // namespace graphcode::text
