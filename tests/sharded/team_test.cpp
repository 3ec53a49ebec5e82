#include "impl/sharded/team.hpp"

#include "graphcode/errors.hpp"
#include "impl/sharded/parts.hpp"
#include "tests/sharded/fixtures.hpp"

namespace graphcode::testing {
namespace {

thread_local double pretended_seconds = 0;

/// The reference, pretending to take `cost` seconds an item.
class KnownCost : public Variant {
 public:
  void prepare(CollectionView items, const Options& options) override {
    items_ = items;
    cost_ = options.count("cost");
  }
  void search(Span<const Query> queries, std::size_t top, Rankings& out,
              PhaseTimes* /*phases*/) override {
    if (cost_ == 0) throw DeviceFault("broken device");
    out.reset(queries.size(), std::min(top, items_.size()));
    for (std::size_t i = 0; i < queries.size(); ++i) {
      out.assign(i, reference_ranking(items_, queries[i], top));
    }
    pretended_seconds += static_cast<double>(cost_ * items_.size());
  }

 private:
  CollectionView items_;
  std::uint64_t cost_ = 0;
};

sharded::Team team_of(const std::vector<int>& costs) {
  static VariantInfo info;
  info.make = [] { return std::make_unique<KnownCost>(); };
  std::vector<sharded::Member> members;
  members.reserve(costs.size());
  for (const int cost : costs) members.push_back({&info, {1, {{"cost", std::to_string(cost)}}}});
  return sharded::Team(members, [] { return pretended_seconds; });
}

TEST(Team, MergesTiesAcrossBordersAndEmptyShards) {
  const Collection collection = articles(700);
  const CollectionView items(collection, 50, 601);
  sharded::Team team = team_of({1, 1, 1, 1, 1});
  team.share_out(items, {0, 3, 0, 1, 2});
  EXPECT_EQ(team.items_of(2), 0U);
  expect_exact(team, items);
}

TEST(Team, LeavesAThreadForEachGpuAndOneForTheCpu) {
  VariantInfo on_gpu;
  on_gpu.uses_gpu = true;
  const VariantInfo on_cpu;
  const auto cpu_threads = [&](unsigned threads, std::size_t gpus) {
    std::vector<sharded::Member> members(gpus, {&on_gpu, {threads, {}}});
    members.push_back({&on_cpu, {threads, {}}});
    sharded::leave_a_thread_for_each_gpu(members);
    return members.back().options.threads;
  };
  EXPECT_EQ(cpu_threads(16, 0), 16U);
  EXPECT_EQ(cpu_threads(16, 2), 14U);
  EXPECT_EQ(cpu_threads(2, 3), 1U);
}

TEST(Team, TakesMoreMembersThanItems) {
  const Collection collection = articles(3);
  for (const std::size_t count : {0, 1, 2}) {
    sharded::Team team = team_of({1, 2, 3, 4});
    team.balance({collection, 0, count});
    expect_exact(team, {collection, 0, count});
  }
}

TEST(Team, SharesFollowMeasuredSpeed) {
  const Collection collection = articles(700);
  sharded::Team team = team_of({1, 2, 4});
  team.balance(collection);
  EXPECT_EQ(team.items_of(0), 400U);
  EXPECT_EQ(team.items_of(1), 200U);
  EXPECT_EQ(team.items_of(2), 100U);
  expect_exact(team, collection);
}

TEST(Team, PassesOnAMembersFailure) {
  const Collection collection = articles(10);
  sharded::Team team = team_of({1, 0, 1});
  EXPECT_THROW(team.balance(collection), DeviceFault);
}

TEST(Parts, FitTheBudgetAndCoverTheItemsInOrder) {
  const Collection collection = articles(500);
  const auto terms = [](CollectionView part) { return part.term_count(); };
  for (const std::uint64_t budget : {0, 150, 5000, 1000000}) {
    std::size_t next = 0;
    for (const CollectionView& part : sharded::split_to_fit(collection, budget, terms)) {
      EXPECT_EQ(part.first(), next);
      EXPECT_TRUE(part.size() == 1 || (part.size() > 1 && terms(part) <= budget));
      next += part.size();
    }
    EXPECT_EQ(next, collection.size());
  }
}

}  // namespace
}  // namespace graphcode::testing
