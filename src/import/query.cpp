#include "import/query.hpp"

#include "graphcode/errors.hpp"
#include "import/graph_builder.hpp"

namespace graphcode::text {

GraphCode text_query(const std::string& text, const std::string& wordnet_folder) {
  const Lexicon lexicon(wordnet_folder);
  Sentences sentences;
  WordReader(lexicon).append_sentences(text, sentences);
  if (sentences.empty()) throw InputError("the query has no English word that WordNet knows");
  return GraphBuilder(lexicon).sentence_graph(sentences);
}

}  // namespace graphcode::text
