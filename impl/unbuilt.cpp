#include "impl/cuda/options.hpp"
#include "impl/index/builder.hpp"
#include "impl/registry.hpp"
#include "impl/sharded/options.hpp"

namespace graphcode {
namespace {

/// Its own list was not compiled, so it takes any option of its family, and has no defaults.
std::vector<OptionSpec> family_options(const std::string& family) {
  std::vector<OptionSpec> options;
  if (family == "cuda") {
    options = {cuda::block_option(""), cuda::sort_option(), cuda::max_blocks_option(),
               cuda::gpu_option(), index::tile_option()};
  } else if (family == "sharded") {
    options = {sharded::of_option(), sharded::memory_limit_option(), sharded::devices_option(),
               sharded::shares_option()};
  }
  for (OptionSpec& option : options) {
    if (option.kind != OptionSpec::Kind::variant) option.fallback.clear();
  }
  return options;
}

}  // namespace

VariantInfo unbuilt_variant(const std::string& name, const std::string& idea,
                            const std::string& reason) {
  const std::string family = name.substr(0, name.find('/'));
  VariantInfo info;
  info.name = name;
  info.idea = idea;
  info.options = family_options(family);
  info.uses_gpu = family == "cuda" || family == "sharded";
  info.uses_threads = !info.uses_gpu || name == "sharded/devices";
  info.skip_reason = [reason] { return reason; };
  return info;
}

}  // namespace graphcode
