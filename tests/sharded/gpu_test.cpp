// The options that cut a GPU's work into parts, blocks or devices leave the ranking as it is.
#include "graphcode/errors.hpp"
#include "impl/registry.hpp"
#include "tests/sharded/fixtures.hpp"

namespace graphcode::testing {
namespace {

using Values = std::map<std::string, std::string>;

class OnGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    const std::string skip_reason =
        find_variant(builtin_variants(), "sharded/stream")->skip_reason();
    if (!skip_reason.empty()) GTEST_SKIP() << skip_reason;
  }

  static const Collection& items() {
    static const Collection collection = articles(5000);
    return collection;
  }

  static std::unique_ptr<Variant> prepared(const std::string& name, const Values& values) {
    return find_variant(builtin_variants(), name)->prepared(items(), {2, values});
  }

  static std::vector<const VariantInfo*> kernels_with(const std::string& option) {
    std::vector<const VariantInfo*> kernels;
    for (const VariantInfo& info : builtin_variants()) {
      for (const OptionSpec& spec : info.options) {
        if (spec.name == option && info.skip_reason().empty()) kernels.push_back(&info);
      }
    }
    return kernels;
  }
};

TEST_F(OnGpu, EveryKernelStreamsUnderALimit) {
  for (const VariantInfo* kernel : kernels_with("gpu")) {
    SCOPED_TRACE(kernel->name);
    const Options defaults = Options().with_defaults(kernel->options);
    const std::uint64_t fixed = kernel->estimate({items(), 0, 0}, defaults).device;
    const std::uint64_t limit = fixed + (kernel->estimate(items(), defaults).device - fixed) / 2;
    const auto variant =
        prepared("sharded/stream", {{"of", kernel->name}, {"memory_limit", std::to_string(limit)}});
    expect_exact(*variant, items());
    EXPECT_LE(variant->footprint().device, limit);
    EXPECT_GT(variant->footprint().streamed, 0U);
  }
}

TEST_F(OnGpu, ALimitBelowOnePartIsOutOfMemory) {
  EXPECT_THROW(prepared("sharded/stream", {{"memory_limit", "1000"}}), OutOfMemory);
  EXPECT_THROW(prepared("sharded/stream", {{"of", "sequential/sparse"}}), Unsupported);
}

// One GPU listed twice stands in for two.
TEST_F(OnGpu, DevicesShareTheItems) {
  for (const char* of : {"cuda/sparse", "cuda/index", "cuda/warp"}) {
    SCOPED_TRACE(of);
    expect_exact(*prepared("sharded/devices", {{"of", of}, {"devices", "0+0+cpu"}}), items());
    expect_exact(
        *prepared("sharded/devices", {{"of", of}, {"devices", "0+cpu+0+0"}, {"shares", "2+1+0+3"}}),
        items());
  }
  EXPECT_THROW(prepared("sharded/devices", {{"devices", "0+255"}}), Unsupported);
  EXPECT_THROW(prepared("sharded/devices", {{"devices", "0+tpu"}}), InputError);
  EXPECT_THROW(prepared("sharded/devices", {{"devices", "0+0"}, {"shares", "1"}}), InputError);
}

TEST_F(OnGpu, BlockSizesAgree) {
  for (const VariantInfo* kernel : kernels_with("block")) {
    for (const char* block : {"32", "224"}) {
      SCOPED_TRACE(kernel->name + " block " + block);
      expect_exact(*prepared(kernel->name, {{"block", block}}), items());
    }
  }
}

TEST_F(OnGpu, OneMultiprocessorAgreesWithAll) {
  for (const VariantInfo* kernel : kernels_with("max_blocks")) {
    for (const char* blocks : {"1", "all"}) {
      SCOPED_TRACE(kernel->name + " max_blocks " + blocks);
      const CollectionView few(items(), 0, 300);
      expect_exact(*kernel->prepared(few, {1, {{"max_blocks", blocks}}}), few);
    }
  }
}

}  // namespace
}  // namespace graphcode::testing
