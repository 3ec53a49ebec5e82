#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "import/analyser.hpp"
#include "import/article_store.hpp"
#include "import/import.hpp"
#include "import/item_names.hpp"
#include "io/collection_builder.hpp"

namespace graphcode::text {

/// The documents read so far, and how many of them have each word.
class Corpus {
 public:
  Corpus(const Lexicon& lexicon, const ImportOptions& options);

  std::size_t size() const { return names_.size(); }
  /// False, and nothing is added, if an earlier document had that id.
  bool add(Analysis analysis);
  /// Drops the common words and builds the graphs, into `result`. Call once.
  void build(Import& result);

 private:
  /// Returns a message for each article that is past an item's limits.
  std::vector<std::string> add_graphs(std::size_t first, std::size_t last, ItemBatch& batch) const;
  /// Drops the words that at least `threshold` documents have.
  void drop_words(Sentences& sentences, std::uint64_t threshold) const;
  /// The documents that make a word common: in any corpus, and in this one as it stands.
  std::uint64_t count_threshold() const;
  std::uint64_t common_threshold() const;

  const Lexicon& lexicon_;
  const ImportOptions& options_;
  ItemNames claimed_;
  std::vector<std::string> names_;
  ArticleStore articles_;
  std::vector<std::uint32_t> frequencies_;
};

}  // namespace graphcode::text
