// Every registered variant against the reference. The tests named Small* suit compute-sanitizer.
#include <gtest/gtest.h>

#include <algorithm>

#include "core/reference.hpp"
#include "graphcode/errors.hpp"
#include "tests/variants/cases.hpp"
#include "tests/variants/settings.hpp"

namespace graphcode::testing {
namespace {

template <Cases (*Make)()>
const Cases& built_once() {
  static const Cases cases = Make();
  return cases;
}

class EveryVariant : public ::testing::TestWithParam<Setting> {
 protected:
  void SetUp() override {
    const std::string skip_reason = GetParam().variant->skip_reason();
    if (!skip_reason.empty()) GTEST_SKIP() << skip_reason;
  }

  void check(const Cases& cases) { check(cases, false); }

  /// For cases on which a variant that walks the query's whole matrix takes up to a second.
  void check_costly(const Cases& cases) {
    const std::string& name = GetParam().variant->name;
    const bool walks_matrices =
        name.find("sparse") == std::string::npos && name.find("index") == std::string::npos;
    if (walks_matrices && !GetParam().is_default) GTEST_SKIP() << "run with the defaults only";
    check(cases, walks_matrices);
  }

 private:
  void check(const Cases& cases, bool first_top_only) {
    if (cases.empty()) GTEST_SKIP() << "the real Graph Codes are absent; set GRAPHCODE_SHARED";
    for (const Case& one : cases) {
      SCOPED_TRACE(one.label);
      std::unique_ptr<Variant> variant;
      try {
        variant = GetParam().variant->prepared(one.items(), GetParam().options);
        for (const std::size_t top : one.tops) {
          search(*variant, one, top, 0, one.queries.size());
          if (first_top_only) break;
          // A query alone may take another path than in a batch.
          const std::size_t alone = one.queries.size() > 1 ? one.queries.size() : 0;
          for (std::size_t i = 0; i < std::min<std::size_t>(alone, 4); ++i) {
            search(*variant, one, top, i, 1);
          }
        }
      } catch (const Unsupported& reason) {
        GTEST_SKIP() << one.label << ": " << reason.what();
      }
      if (HasFailure()) return;
    }
  }

  void search(Variant& variant, const Case& one, std::size_t top, std::size_t first,
              std::size_t count) {
    if (HasFailure()) return;
    SCOPED_TRACE("top " + (top == top_all ? "all" : std::to_string(top)) + ", batch of " +
                 std::to_string(count));
    PhaseTimes phases;
    const bool timed = ++searches_ % 4 < 2;
    rankings_.poison();
    variant.search({one.queries.data() + first, count}, top, rankings_, timed ? &phases : nullptr);
    ASSERT_EQ(rankings_.size(), count);
    const std::size_t length = std::min(top, one.count);
    for (std::size_t i = 0; i < count; ++i) {
      ASSERT_GE(one.expected[first + i].size(), length);
      const Hit* const best = one.expected[first + i].data();
      ASSERT_EQ(describe_difference(rankings_[i], {best, best + length}), "")
          << "query " << first + i;
    }
    EXPECT_GE(std::min({phases.upload, phases.score, phases.order, phases.download}), 0);
    if (timed && count > 0 && one.count > 1000) {
      EXPECT_GT(phases.upload + phases.score + phases.order + phases.download, 0);
    }
  }

  Rankings rankings_;  ///< Reused, as the harness reuses it.
  unsigned searches_ = 0;
};

TEST_P(EveryVariant, SmallAwkwardSizes) { check(built_once<awkward_sizes>()); }
TEST_P(EveryVariant, SmallEmptyThings) { check(built_once<empty_things>()); }
TEST_P(EveryVariant, SmallOffsetViews) { check(built_once<offset_views>()); }
TEST_P(EveryVariant, SmallWideTypes) { check(built_once<wide_types>()); }
TEST_P(EveryVariant, SmallAllTies) { check(built_once<all_ties>()); }
TEST_P(EveryVariant, SmallAscendingQuality) { check(built_once<ascending_quality>()); }
TEST_P(EveryVariant, SmallEdgeColumns) { check(built_once<edge_columns>()); }
TEST_P(EveryVariant, SmallBatch) { check(built_once<one_batch>()); }
TEST_P(EveryVariant, SmallCountsPast255) { check(built_once<counts_past_255>()); }

TEST_P(EveryVariant, SeededRandom) { check(built_once<seeded_random>()); }
TEST_P(EveryVariant, ThousandsOfScores) { check(built_once<thousands_of_scores>()); }
TEST_P(EveryVariant, LargestItems) { check(built_once<largest_items>()); }
TEST_P(EveryVariant, SeveralFullTiles) { check_costly(built_once<several_full_tiles>()); }
TEST_P(EveryVariant, ManyQueries) { check_costly(built_once<many_queries>()); }
TEST_P(EveryVariant, MoreScoresThanCodes) { check_costly(built_once<more_scores_than_codes>()); }
TEST_P(EveryVariant, LargestQuery) { check_costly(built_once<largest_query>()); }
TEST_P(EveryVariant, CountsPast1023) { check_costly(built_once<counts_past_1023>()); }
TEST_P(EveryVariant, EdgesPast65535) { check_costly(built_once<edges_past_65535>()); }

TEST_P(EveryVariant, RealGmafFiles) { check(built_once<gmaf_files>()); }
TEST_P(EveryVariant, RealWapoGraphs) { check_costly(built_once<wapo_graphs>()); }

INSTANTIATE_TEST_SUITE_P(Suite, EveryVariant, ::testing::ValuesIn(all_settings()),
                         [](const auto& test) { return test.param.name; });
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(EveryVariant);

}  // namespace
}  // namespace graphcode::testing
