#include "search/queries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "core/edge_types.hpp"
#include "core/parallel.hpp"
#include "core/prefetch.hpp"
#include "graphcode/dataset.hpp"
#include "graphcode/errors.hpp"

namespace graphcode::search {
namespace {

void check_shape(std::size_t terms, const std::vector<Edge>& edges) {
  if (terms > max_item_terms) {
    throw InputError(
        fmt::format("a query has {} terms, and the limit is {}", terms, max_item_terms));
  }
  std::size_t next_cell = 0;
  for (const Edge& edge : edges) {
    const std::size_t cell = edge.from * terms + edge.to;
    if (edge.from >= terms || edge.to >= terms || edge.from == edge.to || edge.type == 0 ||
        cell < next_cell) {
      throw InputError(
          fmt::format("a query's edge from {} to {} is out of range, out of order or of type 0; "
                      "make_graph_code() builds a valid one",
                      edge.from, edge.to));
    }
    next_cell = cell + 1;
  }
}

/// Linear probing in a half-empty table, because sorting would take a tenth of a GPU's search.
bool has_repeat(const std::vector<TermId>& terms) {
  std::size_t slots = 2;
  while (slots < 2 * terms.size()) slots *= 2;
  std::vector<TermId> seen(slots, no_term);
  for (const TermId term : terms) {
    std::size_t slot = (term * std::uint64_t{0x9E3779B1} >> 16U) & (slots - 1);
    for (; seen[slot] != no_term; slot = (slot + 1) & (slots - 1)) {
      if (seen[slot] == term) return true;
    }
    seen[slot] = term;
  }
  return false;
}

bool shares_ids(const Collection& a, const Collection& b) {
  return a.vocabulary().offsets.data() == b.vocabulary().offsets.data();
}

}  // namespace

Query query_of(const Collection& source, std::size_t item, const Collection& searched) {
  return shares_ids(source, searched) ? make_query(source[item])
                                      : make_query(source.graph_code(item), searched);
}

QueryTranslator::QueryTranslator(CollectionView source, const Collection& searched)
    : source_(std::move(source)), searched_(searched) {
  constexpr std::size_t terms_per_task = 4096;
  constexpr std::size_t least_terms = 1024;  // Fewer are looked up sooner than the tables are made.
  const Collection& all = source_.collection();
  if (shares_ids(all, searched) ||
      source_.term_count() < std::max(all.vocabulary().size(), least_terms)) {
    return;
  }
  terms_.resize(all.vocabulary().size());
  parallel_ranges(terms_.size(), terms_per_task, [&](std::size_t first, std::size_t last) {
    for (std::size_t id = first; id < last; ++id)
      terms_[id] = searched.find_term(all.vocabulary()[id]);
  });
  types_.resize(cell_values);
  for (const Cell type : used_types(source_)) {
    const Cell known = searched.find_type(all.type_label(type));
    types_[type] = known != 0 ? known : searched.unused_type();
  }
}

Query QueryTranslator::operator()(std::size_t item) const {
  if (terms_.empty()) return query_of(source_.collection(), source_.first() + item, searched_);
  constexpr std::uint16_t dropped = 0xFFFF;
  Query query = make_query(source_[item]);
  std::array<std::uint16_t, max_item_terms> places;  // NOLINT(*-member-init): set before use.
  std::uint16_t terms = 0;
  for (std::size_t i = 0; i < query.total_terms; ++i) {
    const TermId id = terms_[query.terms[i]];
    places[i] = id == no_term ? dropped : terms;
    if (id == no_term) continue;
    if (!query.weights.empty()) query.weights[terms] = query.weights[i];
    query.terms[terms++] = id;
  }
  query.terms.resize(terms);
  if (!query.weights.empty()) query.weights.resize(terms);
  std::size_t edges = 0;
  for (const Edge edge : query.edges) {
    if (places[edge.from] == dropped || places[edge.to] == dropped) continue;
    query.edges[edges++] = {places[edge.from], places[edge.to], types_[edge.type]};
  }
  query.edges.resize(edges);
  return query;
}

QueryList::QueryList(CollectionView items, const Collection& searched)
    : is_view_(true), view_(std::move(items)), searched_(searched), sources_{&view_.collection()} {
  check_sources();
  translator_.emplace(view_, searched);
}

QueryList::QueryList(Span<const ItemRef> items, const Collection& searched)
    : is_view_(false), refs_(items), searched_(searched) {
  for (const ItemRef& item : items) {
    if (item.collection == nullptr || item.index >= item.collection->size())
      throw UsageError(fmt::format("a query is item {}, which its collection lacks", item.index));
    if (sources_.empty() || sources_.back() != item.collection) sources_.push_back(item.collection);
  }
  std::sort(sources_.begin(), sources_.end(), std::less<>());
  sources_.erase(std::unique(sources_.begin(), sources_.end()), sources_.end());
  check_sources();
  // Its tables take a pass over the whole source.
  if (sources_.size() == 1 && items.size() >= sources_[0]->size() / 8)
    translator_.emplace(*sources_[0], searched);
}

void QueryList::check_sources() const {
  for (const Collection* const source : sources_) check_unchanged(*source);
}

Query QueryList::query(std::size_t i) const {
  if (translator_) return (*translator_)(is_view_ ? i : refs_[i].index);
  return query_of(*refs_[i].collection, refs_[i].index, searched_);
}

void QueryList::make(std::size_t first, std::size_t count, std::vector<Query>& batch) const {
  // A task takes longer than starting its thread. Looking terms up is far slower than copying ids.
  const bool copies = sources_.size() == 1 && shares_ids(*sources_[0], searched_);
  const std::size_t queries_per_task = copies ? 2048 : 128;
  constexpr std::size_t lookahead = 4;
  constexpr std::size_t spare_edges = 256;
  batch.resize(std::max(batch.size(), count));
  parallel_ranges(count, queries_per_task, [&](std::size_t from, std::size_t to) {
    for (std::size_t i = from; i < to; ++i) {
      // Scattered items would else wait for memory longer than a GPU takes to search for them.
      if (i + lookahead < to) prefetch_graph(item(first + i + lookahead));
      // A copy into used memory is quicker than touching new memory, but must not hoard it.
      Query made = query(first + i);
      if (batch[i].edges.capacity() > 4 * made.edges.size() + spare_edges) {
        batch[i] = std::move(made);
      } else {
        batch[i] = made;
      }
    }
  });
}

void check_query(const Query& query, const Collection& searched) {
  check_shape(query.terms.size(), query.edges);
  const auto is_unknown = [known = searched.vocabulary().size()](TermId id) { return id >= known; };
  if (std::any_of(query.terms.begin(), query.terms.end(), is_unknown)) {
    throw InputError("a query has a term id that this collection lacks; was it made for another?");
  }
  if (has_repeat(query.terms)) throw InputError("a query has the same term twice");
  const std::vector<Weight>& weights = query.weights;
  if ((!weights.empty() && weights.size() != query.terms.size()) ||
      std::find(weights.begin(), weights.end(), 0) != weights.end()) {
    throw InputError("a query needs a weight from 1 to 255 for each term, or none");
  }
}

void check_query(const GraphCode& query) {
  check_shape(query.terms.size(), query.edges);
  if (const char* fault = fault_of_type_names(query.type_names)) {
    throw InputError(fmt::format("a query {}", fault));
  }
  for (const std::string& term : query.terms) {
    if (std::any_of(term.begin(), term.end(), [](char c) { return c >= 'A' && c <= 'Z'; })) {
      throw InputError("a query's terms must be in lower case; make_graph_code() sees to that");
    }
  }
}

}  // namespace graphcode::search
