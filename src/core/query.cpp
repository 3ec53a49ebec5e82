#include "graphcode/collection.hpp"

namespace graphcode {

Query make_query(const Item& item) {
  return {{item.terms.begin(), item.terms.end()},
          {item.edges.begin(), item.edges.end()},
          static_cast<std::uint32_t>(item.terms.size()),
          static_cast<std::uint32_t>(item.edges.size())};
}

Query make_query(const GraphCode& code, const Collection& collection) {
  constexpr std::uint16_t dropped = 0xFFFF;
  Query query;
  query.total_terms = static_cast<std::uint32_t>(code.terms.size());
  query.total_edges = static_cast<std::uint32_t>(code.edges.size());
  std::vector<std::uint16_t> places(code.terms.size(), dropped);
  for (std::size_t i = 0; i < code.terms.size(); ++i) {
    const TermId id = collection.find_term(code.terms[i]);
    if (id == no_term) continue;
    places[i] = static_cast<std::uint16_t>(query.terms.size());
    query.terms.push_back(id);
  }
  for (const Edge& edge : code.edges) {
    if (places[edge.from] == dropped || places[edge.to] == dropped) continue;
    query.edges.push_back({places[edge.from], places[edge.to], edge.type});
  }
  return query;
}

}  // namespace graphcode
