// The options that cut a GPU's work into shards, blocks or devices leave the ranking as it is.
#include <future>

#include "graphcode/errors.hpp"
#include "impl/registry.hpp"
#include "tests/sharded/fixtures.hpp"
#include "tests/sharded/pretended_gpu.hpp"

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

  void TearDown() override { pretended_gpu() = {}; }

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

TEST_F(OnGpu, StreamsWhereTheLayoutCannotBePinned) {
  const Collection many = articles(40000);
  pretended_gpu().most_pinned_at_once = 8 << 20;
  const auto variant = find_variant(builtin_variants(), "sharded/stream")->prepared(many, {});
  ASSERT_GT(pretended_gpu().refused_pins, 0);
  expect_exact(*variant, many);
}

TEST_F(OnGpu, AnIntegratedGpuMayTakeTheFileCachesMemory) {
  pretended_gpu().reports_no_free_memory = true;
  EXPECT_THROW(prepared("sharded/stream", {}), OutOfMemory);
  pretended_gpu().is_integrated = true;
  expect_exact(*prepared("sharded/stream", {}), items());
}

// Each asks for more than was announced, on another thread than the one that prepared it.
TEST_F(OnGpu, AnyThreadMaySearchPastTheExpectedTop) {
  for (const char* name : {"sharded/stream", "sharded/devices"}) {
    for (const char* of : {"cuda/sparse", "cuda/index"}) {
      SCOPED_TRACE(std::string(name) + " of " + of);
      auto variant =
          find_variant(builtin_variants(), name)->prepared(items(), {2, {{"of", of}}, 5});
      std::async(std::launch::async, [&] { expect_exact(*variant, items()); }).get();
      std::async(std::launch::async, [&] { variant.reset(); }).get();
    }
  }
}

TEST(Estimates, CountHostMemoryWithoutAGpu) {
  const VariantInfo& devices = *find_variant(builtin_variants(), "sharded/devices");
  if (devices.skip_reason() == "built without CUDA") GTEST_SKIP() << devices.skip_reason();
  const Collection collection = articles(500);
  const auto estimate = [&](const char* name, const Values& values) {
    const VariantInfo& info = *find_variant(builtin_variants(), name);
    return info.estimate(collection, Options{2, values}.with_defaults(info.options));
  };
  const std::uint64_t on_cpu = estimate("openmp/index", {}).host;
  if (on_cpu == 0) GTEST_SKIP() << "built without OpenMP";
  EXPECT_GE(estimate("sharded/devices", {{"of", "cuda/index"}}).host, on_cpu);
  // Three shares for the default `gpus+cpu` imply two GPUs.
  const Footprint all_on_cpu =
      estimate("sharded/devices", {{"of", "cuda/index"}, {"shares", "0+0+1"}});
  EXPECT_GE(all_on_cpu.host, on_cpu);
  EXPECT_EQ(all_on_cpu.device,
            estimate("sharded/devices",
                     {{"of", "cuda/index"}, {"devices", "0+1+cpu"}, {"shares", "0+0+1"}})
                .device);
  const Footprint streaming = estimate("sharded/stream", {{"of", "cuda/index"}});
  EXPECT_GT(streaming.streamed, 0U);
  EXPECT_GE(streaming.host, std::max(streaming.streamed, estimate("cuda/index", {}).host));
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
