// An inverted index in cache-sized tiles, with exact pruning for a top k.
//
// Only the lists, bitmaps and columns of the query's own terms and edges are read. Shared terms
// decide first, so a top k counts nothing else, and then scores in full just the items that reach
// the k-th best count. Where many tie at that count, their tile is scored whole from the index.
#include "impl/cost_model.hpp"
#include "impl/cpu/index_searcher.hpp"
#include "impl/cpu/variants.hpp"

namespace graphcode::cpu {
namespace {

class IndexSearch final : public GroupedSearch {
 public:
  using GroupedSearch::GroupedSearch;

  static Footprint estimate(CollectionView items) {
    Footprint footprint;
    footprint.host = index::estimate_bytes(items);
    return footprint;
  }
  Footprint footprint() const override {
    Footprint footprint;
    for (const index::BuiltTile& tile : tiles_) footprint.host += tile.bytes;
    return footprint;
  }

 private:
  void build_layout(const Options& options) override {
    kernels_ = &simd::choose_kernels(options);
    tiles_ = index::build_tiles(items(), static_cast<std::uint32_t>(options.count("tile")));
  }
  std::unique_ptr<Searcher> make_searcher() const override {
    return std::make_unique<IndexSearcher>(items(), tiles_, *kernels_);
  }
  std::size_t largest_group() const override { return 128; }
  bool threads_search_alone(std::size_t queries) const override { return queries >= threads(); }

  const simd::Kernels* kernels_ = nullptr;
  std::vector<index::BuiltTile> tiles_;
};

}  // namespace

VariantInfo index_variant(std::string name, std::string idea, MakeTeam make_team,
                          double start_seconds) {
  VariantInfo info = describe<IndexSearch>(std::move(name), std::move(idea), make_team,
                                           {index::tile_option(), simd::simd_option()});
  CostModel cost;
  cost.start = start_seconds;
  cost.prepare_per_entry = 22e-9;
  cost.per_query = 5e-6;
  cost.query_per_entry = 1.5e-12;
  cost.tied_query_per_entry = 0.15e-9;
  cost.per_ranked_item = 6e-9;
  info.cost = cost;
  return info;
}

}  // namespace graphcode::cpu
