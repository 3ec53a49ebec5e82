// An inverted index: touches only what the query shares, and prunes a top k exactly.
//
// A top k of up to 128 goes to index/top_kernel.cu, which counts terms and scores few items in
// full. A longer ranking, or a query with too many ties for that, goes to index/score_all.cu.
#include "impl/catalog.hpp"
#include "impl/cost_model.hpp"
#include "impl/cuda/index/score_all.hpp"
#include "impl/cuda/index/top_search.hpp"

namespace graphcode {
namespace cuda {
namespace {

class IndexKernel : public Kernel {
 public:
  explicit IndexKernel(const Options& options)
      : tile_items_(static_cast<std::uint32_t>(options.count("tile"))) {}

  std::unique_ptr<Layout> lay_out(CollectionView items) override {
    return std::make_unique<TileLayout>(items, tile_items_);
  }
  Tables tables() const override { return Tables::none; }

  void score(const Layout& layout, const ScoreJob& job, cudaStream_t stream) override {
    scorer_.score(static_cast<const TileLayout&>(layout), job, stream);
  }

  std::vector<std::size_t> rank_directly(const Placed& placed, Span<const Query> queries,
                                         Rankings& out, PhaseTimes* phases) override {
    return top_search_.rank(placed, queries, out, phases);
  }

 private:
  std::uint32_t tile_items_;
  IndexScorer scorer_;
  TopSearch top_search_;
};

}  // namespace
}  // namespace cuda

VariantInfo cuda_index() {
  VariantInfo info =
      cuda::kernel_variant(catalog_entry("cuda/index"), cuda::make_kernel<cuda::IndexKernel>,
                           index::estimate_bytes, index::estimate_bytes);
  CostModel cost;
  cost.start = 0.5;
  cost.prepare_per_entry = 32e-9;
  cost.per_query = 0.1e-6;
  cost.query_per_entry = 8e-15;
  cost.tied_query_per_entry = 1e-12;
  cost.per_ranked_item = 0.2e-9;
  info.cost = cost;
  return info;
}

}  // namespace graphcode
