// The public way to run a config.
#include "graphcode/run.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "graphcode/searcher.hpp"
#include "tests/harness/support.hpp"

namespace graphcode::harness {
namespace {

class PublicRun : public testing::Test {
 protected:
  PublicRun() {
    std::ofstream(config) << "{dataset: {generate: wapo, items: 40}, repetitions: 1, top: 3}";
    options.out = scratch / "out";
  }

  Scratch scratch;
  const std::string config = scratch / "small.yaml";
  RunOptions options;
};

TEST_F(PublicRun, ReturnsEachPointsStatusAndTime) {
  const Registry variants = {scripted("a/right"), scripted("a/wrong", [](const Call& call) {
                               call.out.scores(0)[0] += one_type;
                             })};
  options.overrides = {"dataset.items=30"};
  options.machine = "box";
  const std::vector<RunResult> results = graphcode::run(config, options, variants);
  ASSERT_EQ(results.size(), 1);
  EXPECT_TRUE(results[0].complete);
  EXPECT_EQ(read_run(results[0].folder).text("/machine/name"), "box");
  const std::vector<PointResult>& points = results[0].points;
  ASSERT_EQ(points.size(), 2);
  EXPECT_EQ(points[0].label, "a/right at 30 items, top 3");
  EXPECT_GT(points[0].median_seconds, 0);
  EXPECT_EQ(points[0].status + " " + points[1].status, "ok wrong");
  EXPECT_TRUE(std::isnan(points[1].median_seconds));
  EXPECT_THROW(graphcode::run(config, options, variants), InputError) << "the folder is taken";
}

TEST_F(PublicRun, AnExceptionFromProgressStopsARunThatCanBeResumed) {
  const Registry variants = {scripted("a/first"), scripted("a/second")};
  options.progress = [](std::uint64_t done, std::uint64_t /*total*/) {
    if (done > 0) throw std::domain_error("enough");
  };
  EXPECT_THROW(graphcode::run(config, options, variants), std::domain_error);
  EXPECT_EQ(statuses(read_run(options.out).records), "ok");
  options.resume = options.out;
  options.progress = nullptr;
  EXPECT_EQ(graphcode::run(config, options, variants).at(0).points.size(), 2);
}

// Each of these has a process of its own, since threads that a search starts stay for good.
using PublicRunDeathTest = PublicRun;

TEST_F(PublicRunDeathTest, AFreshProgramOutlivesACrash) {
  const auto outlive = [&] {
    const Registry variants = {scripted("a/exit", [](const Call&) { _exit(9); })};
    _exit(graphcode::run(config, options, variants).at(0).points.at(0).status == "error" ? 0 : 1);
  };
  EXPECT_EXIT(outlive(), testing::ExitedWithCode(0), "");
}

TEST_F(PublicRunDeathTest, AProgramThatHasSearchedOnThreadsGetsItsTimes) {
  for (const char* name : {"openmp/sparse", "tbb/sparse"}) {
    const std::string skip_reason = find_variant(builtin_variants(), name)->skip_reason();
    if (!skip_reason.empty()) GTEST_SKIP() << skip_reason;
    const auto search_then_run = [&] {
      const Collection items = generated("wapo", 5000).collection;
      SearcherOptions on_threads;
      on_threads.variant = name;
      on_threads.threads = 2;
      const Searcher searcher(items, on_threads);
      searcher.search(make_query(items[0]), 3);
      options.out += name[0];
      options.overrides = {std::string("variants=") + name, "threads=2", "dataset.items=5000"};
      _exit(graphcode::run(config, options).at(0).points.at(0).status == "ok" ? 0 : 1);
    };
    EXPECT_EXIT(search_then_run(), testing::ExitedWithCode(0), "") << name;
  }
}

}  // namespace
}  // namespace graphcode::harness
