// Seeded Graph Codes, the same on every machine.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "graphcode/collection.hpp"

namespace graphcode::cases {

/// The terms `w<first>` up to `w<last - 1>`, and no edges.
GraphCode words(unsigned first, unsigned last);
void add_term(GraphCode& code, const std::string& term);
/// Adds the first `count` edges among the first `terms` terms: `typed` of type 1, then of type 2.
void add_edges(GraphCode& code, unsigned terms, unsigned count, unsigned typed);
Collection collect(const std::vector<GraphCode>& items);

class Draw {
 public:
  explicit Draw(unsigned seed) : engine_(seed) {}

  unsigned below(std::size_t limit) { return static_cast<unsigned>(engine_() % limit); }
  /// `count` distinct terms of a vocabulary in which low numbers are common, in random order.
  GraphCode terms(unsigned count, unsigned vocabulary);
  /// Each of `code`'s terms with a chance of `percent`, in random order, and no edges.
  GraphCode subset(const GraphCode& code, unsigned percent);
  /// Adds about `count` edges of types 1 to `types`, in cells that are free.
  void link(GraphCode& code, std::size_t count, unsigned types);
  /// Shaped like an article: terms and edges in all items, in half, in a few and in one.
  GraphCode article(unsigned most_words, unsigned vocabulary);
  std::vector<GraphCode> articles(std::size_t count, unsigned most_words, unsigned vocabulary);

 private:
  std::mt19937 engine_;
  unsigned serial_ = 0;
};

}  // namespace graphcode::cases
