#include "cluster/placement.hpp"

#include <gtest/gtest.h>

namespace graphcode::cluster {
namespace {

Placement placement(const std::string& host, unsigned first_core, unsigned cores,
                    unsigned quota = 1000) {
  Placement result;
  result.host = host;
  for (unsigned core = first_core; core < first_core + cores; ++core)
    CPU_SET(core, &result.affinity);
  result.usable_cores = std::min(cores, quota);
  return result;
}

TEST(Placement, RanksDivideOnlyTheCoresThatTheyShare) {
  EXPECT_EQ(cores_for_each({placement("a", 0, 16)}), 16U);
  EXPECT_EQ(cores_for_each(std::vector<Placement>(3, placement("a", 0, 16))), 5U);
  EXPECT_EQ(cores_for_each({placement("a", 0, 8), placement("a", 8, 8)}), 8U);
  EXPECT_EQ(cores_for_each({placement("a", 0, 16), placement("b", 0, 16)}), 16U);
  EXPECT_EQ(cores_for_each({placement("a", 0, 16), placement("b", 0, 4)}), 4U);
  EXPECT_EQ(cores_for_each(std::vector<Placement>(3, placement("a", 0, 2))), 1U);
}

TEST(Placement, AContainersQuotaIsSharedByAllItsRanks) {
  EXPECT_EQ(cores_for_each({placement("a", 0, 32, 8), placement("a", 32, 32, 8)}), 4U);
}

TEST(Placement, GpusAreSharedOnlyIfTheyAreTooFew) {
  using Gpus = std::vector<std::string>;
  const Gpus gpus = {"4", "5", "6", "7"};
  EXPECT_EQ(gpus_for(0, 1, gpus), gpus);
  EXPECT_EQ(gpus_for(1, 2, gpus), Gpus({"6", "7"}));
  EXPECT_EQ(gpus_for(2, 3, gpus), Gpus({"6"}));
  EXPECT_EQ(gpus_for(5, 6, gpus), Gpus({"5"}));
  EXPECT_EQ(gpus_for(0, 2, {}), Gpus());
}

}  // namespace
}  // namespace graphcode::cluster
