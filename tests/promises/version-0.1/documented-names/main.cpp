// Uses the headers and the names that the manual of version 0.1 describes.
#include <iostream>

#include "core/collection.hpp"
#include "core/errors.hpp"
#include "core/graph.hpp"
#include "core/merge.hpp"
#include "core/metrics.hpp"
#include "core/options.hpp"
#include "core/parallel.hpp"
#include "core/phases.hpp"
#include "core/portable.hpp"
#include "core/progress.hpp"
#include "core/quantities.hpp"
#include "core/query.hpp"
#include "core/rankings.hpp"
#include "core/reference.hpp"
#include "core/score.hpp"
#include "core/span.hpp"
#include "core/variant.hpp"
#include "impl/registry.hpp"
#include "impl/sequential/team.hpp"
#include "impl/sequential/variants.hpp"
#include "io/atomic_file.hpp"
#include "io/dataset.hpp"
#include "io/gc_file.hpp"
#include "io/generator.hpp"
#ifdef GRAPHCODE_HAS_CUDA
#include "impl/cuda/dense_kernel.hpp"
#include "impl/cuda/layout/sparse.hpp"
#include "impl/cuda/order/counting_order.hpp"
#include "impl/cuda/ranker.hpp"
#include "impl/cuda/support/memory.hpp"
#endif

namespace graphcode {
namespace {

class Backwards : public cpu::Team {
 public:
  Backwards() : Team(2) {}

 private:
  void spread(std::size_t tasks, const Task& work) override {
    while (tasks-- > 0) work(tasks, tasks % workers());
  }
};

std::unique_ptr<cpu::Team> backwards(unsigned /*threads*/) { return std::make_unique<Backwards>(); }

/// Ranks the two halves apart, and merges them.
std::string difference(const VariantInfo& info, const Collection& items, const Query& query) {
  const std::size_t half = divide_up<std::size_t>(items.size(), 2);
  Rankings first;
  Rankings second;
  Rankings whole;
  info.prepared(CollectionView(items, 0, half), {})->search({&query, 1}, 5, first, nullptr);
  info.prepared(CollectionView(items, half, items.size() - half), {})
      ->search({&query, 1}, 5, second, nullptr);
  const std::vector<RankedPart> parts = {{&first, 0}, {&second, half}};
  merge_parts(parts, 1, 5, whole);
  return describe_difference(whole[0], reference_ranking(items, query, 5));
}

void print_checks() {
  GeneratorSpec spec;
  spec.items = parse_count("0.1k");
  save_dataset(generate_dataset(spec), "items.gcpack");
  const Collection items = load_dataset("items.gcpack").collection;
  AtomicFile file("query.gc");
  file.write(format_gc(items.graph_code(3)));
  file.commit();
  const Query query = make_query(read_gc_file("query.gc"), items);
  const Score best = reference_ranking(items, query, 1)[0].score;
  std::cout << content_hash(items) << ' ' << terms_of(best) << ' ' << metrics_of(best, query).m_f;

  VariantInfo mine = cpu::index_variant("mine/index", "Tasks in reverse", backwards);
  for (const VariantInfo& info : {mine, *find_variant(builtin_variants(), "sequential/thesis")}) {
    std::cout << " [" << info.obstacle() << difference(info, items, query) << ']';
  }
  mine.obstacle = [] { return std::string("not today"); };
  try {
    mine.prepared(items, {});
  } catch (const Unsupported& error) {
    std::cout << ' ' << error.what() << '\n';
  }
#ifdef GRAPHCODE_HAS_CUDA
  if (!cuda::kernel_of(*find_variant(builtin_variants(), "cuda/warp")) ||
      cuda::Ranker::estimate_working_bytes(1000) == 0 || cuda::dense_bytes(items) == 0) {
    std::cout << "the CUDA kit has changed\n";
  }
#endif
}

}  // namespace
}  // namespace graphcode

int main() { graphcode::print_checks(); }
