// The thesis's baseline: terms as strings, whole matrices, linear searches and std::sort.
//
// Every query term is compared with every item term. Then the query's matrix is walked, and each
// edge's two terms are looked for in the item. An item costs about (query terms + query edges)
// × item terms string comparisons, and a visit to each of the query's cells.
// Source: Steinert et al., Big Data Cogn. Comput. 2023, 7(2), 70.
#include <string>

#include "core/parallel.hpp"
#include "impl/cpu/matrices.hpp"
#include "impl/cpu/sorting_search.hpp"
#include "impl/cpu/variants.hpp"

namespace graphcode::cpu {
namespace {

using Dictionary = std::vector<std::string>;

Dictionary dictionary_of(Span<const TermId> terms, const StringTable& vocabulary) {
  Dictionary dictionary;
  dictionary.reserve(terms.size());
  for (const TermId term : terms) dictionary.push_back(vocabulary[term]);
  return dictionary;
}

class ThesisSearch final : public SortingSearch {
 public:
  using SortingSearch::SortingSearch;

  /// Leaves out the text of terms too long to lie inside their std::string.
  static Footprint estimate(CollectionView items) {
    Footprint footprint;
    footprint.host = Matrices::bytes_for(items) + items.size() * sizeof(Dictionary) +
                     items.term_count() * sizeof(std::string);
    return footprint;
  }
  Footprint footprint() const override { return estimate(items()); }

 private:
  void build_layout() override {
    matrices_ = Matrices(items());
    dictionaries_.resize(items().size());
    parallel_ranges(items().size(), 4096, [this](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) {
        dictionaries_[i] = dictionary_of(items()[i].terms, items().collection().vocabulary());
      }
    });
  }

  void load_query(const Query& query) override {
    query_terms_ = dictionary_of(query.terms, items().collection().vocabulary());
    fill_query_matrix(query, query_cells_);
  }

  Score score(std::size_t item) const override {
    return dense_score(dense_code<std::string>(query_terms_, query_cells_.data()),
                       dense_code<std::string>(dictionaries_[item], matrices_[item]));
  }

  std::vector<Dictionary> dictionaries_;
  Matrices matrices_;
  Dictionary query_terms_;
  std::vector<Cell> query_cells_;
};

}  // namespace

VariantInfo thesis_variant(std::string name, std::string idea, MakeTeam make_team) {
  return describe<ThesisSearch>(std::move(name), std::move(idea), make_team);
}

}  // namespace graphcode::cpu
