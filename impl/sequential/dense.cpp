// The baseline with integers in place of strings: cuda/naive's work on one core.
//
// Against sequential/thesis, only the type of a term differs.
#include "impl/cpu/matrices.hpp"
#include "impl/cpu/sorting_search.hpp"
#include "impl/cpu/variants.hpp"

namespace graphcode {
namespace cpu {
namespace {

class DenseSearch final : public SortingSearch {
 public:
  using SortingSearch::SortingSearch;

  static Footprint estimate(CollectionView items) {
    Footprint footprint;
    footprint.host = Matrices::bytes_for(items);
    return footprint;
  }
  Footprint footprint() const override { return estimate(items()); }

 private:
  void build_layout() override { matrices_ = Matrices(items()); }

  void load_query(const Query& query) override {
    fill_query_matrix(query, query_cells_);
    query_ = dense_code<TermId>(query.terms, query_cells_.data());
  }

  Score score(std::size_t item) const override {
    return dense_score(query_, dense_code(items()[item].terms, matrices_[item]));
  }

  Matrices matrices_;
  std::vector<Cell> query_cells_;
  DenseCode<TermId> query_{};
};

}  // namespace
}  // namespace cpu

VariantInfo sequential_dense() {
  return cpu::describe<cpu::DenseSearch>(
      "sequential/dense",
      "The baseline with integers in place of strings: cuda/naive's work on one core",
      cpu::solo_team);
}

}  // namespace graphcode
