#include "search/draw.hpp"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>

namespace graphcode::cases {
namespace {

std::string word(unsigned number) { return "w" + std::to_string(number); }

Edge edge(unsigned from, unsigned to, unsigned type) {
  return {static_cast<std::uint16_t>(from), static_cast<std::uint16_t>(to),
          static_cast<Cell>(type)};
}

}  // namespace

GraphCode words(unsigned first, unsigned last) {
  GraphCode code;
  for (unsigned i = first; i < last; ++i) add_term(code, word(i));
  return code;
}

void add_term(GraphCode& code, const std::string& term) {
  code.terms.push_back(term);
  // The diagonal holds a type that edges have too, so a variant that counts it is caught.
  code.node_types.push_back(1);
}

void add_edges(GraphCode& code, unsigned terms, unsigned count, unsigned typed) {
  for (unsigned i = 0; i < count; ++i) {
    const unsigned from = i / (terms - 1);
    const unsigned other = i % (terms - 1);
    code.edges.push_back(edge(from, other < from ? other : other + 1, i < typed ? 1 : 2));
  }
}

Collection collect(const std::vector<GraphCode>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) names.push_back(std::to_string(i) + ".gc");
  return make_collection(items, names);
}

GraphCode Draw::terms(unsigned count, unsigned vocabulary) {
  GraphCode code;
  std::vector<bool> taken(vocabulary);
  while (code.terms.size() < count) {
    unsigned number = below(below(below(vocabulary) + 1) + 1);
    while (taken[number]) number = (number + 1) % vocabulary;
    taken[number] = true;
    add_term(code, word(number));
  }
  return code;
}

GraphCode Draw::subset(const GraphCode& code, unsigned percent) {
  GraphCode part;
  for (const std::string& term : code.terms) {
    if (below(100) >= percent) continue;
    add_term(part, term);
    std::swap(part.terms.back(), part.terms[below(part.terms.size())]);
  }
  return part;
}

void Draw::link(GraphCode& code, std::size_t count, unsigned types) {
  for (std::size_t i = 0; i < count && !code.terms.empty(); ++i) {
    const unsigned from = below(code.terms.size());
    const unsigned to = below(code.terms.size());
    if (from != to) code.edges.push_back(edge(from, to, 1 + below(types)));
  }
  const auto cell = [](const Edge& e) { return std::tie(e.from, e.to); };
  std::stable_sort(code.edges.begin(), code.edges.end(),
                   [&](const Edge& a, const Edge& b) { return cell(a) < cell(b); });
  code.edges.erase(std::unique(code.edges.begin(), code.edges.end(),
                               [&](const Edge& a, const Edge& b) { return cell(a) == cell(b); }),
                   code.edges.end());
}

GraphCode Draw::article(unsigned most_words, unsigned vocabulary) {
  GraphCode code = terms(below(most_words + 1), vocabulary);
  const auto root = static_cast<unsigned>(code.terms.size());
  add_term(code, "root");
  add_term(code, "kind");
  add_term(code, below(2) == 0 ? "blog" : "news");
  add_term(code, "id" + std::to_string(serial_++));
  code.edges = {edge(root, root + 1, 1), edge(root + 1, root + 2, 1 + below(2)),
                edge(root, root + 3, 3)};
  link(code, below(4 * code.terms.size()), 3);
  return code;
}

std::vector<GraphCode> Draw::articles(std::size_t count, unsigned most_words, unsigned vocabulary) {
  std::vector<GraphCode> items(count);
  for (GraphCode& item : items) item = article(most_words, vocabulary);
  return items;
}

}  // namespace graphcode::cases
