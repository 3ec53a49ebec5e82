#pragma once

#include <vector>

#include "graphcode/variant.hpp"
#include "impl/cpu/team.hpp"

namespace graphcode::cpu {

/// The baselines' frame: one query at a time, score every item, then sort by comparison. Each
/// thread sorts a part, and the parts are merged in pairs.
class SortingSearch : public Variant {
 public:
  explicit SortingSearch(MakeTeam make_team) : make_team_(make_team) {}

  void prepare(CollectionView items, const Options& options) final;
  void search(Span<const Query> queries, std::size_t top, Rankings& out, PhaseTimes* phases) final;

 protected:
  CollectionView items() const { return items_; }

  virtual void build_layout() = 0;
  virtual void load_query(const Query& query) = 0;
  virtual Score score(std::size_t item) const = 0;

 private:
  void score_all();
  void sort_parts(std::size_t top);
  void merge_parts(std::size_t top);

  MakeTeam make_team_;
  std::unique_ptr<Team> team_;
  CollectionView items_;
  std::vector<Score> scores_;
  std::vector<std::vector<Hit>> parts_;
};

}  // namespace graphcode::cpu
