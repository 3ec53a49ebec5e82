#include "impl/sharded/options.hpp"

#include "graphcode/errors.hpp"
#include "impl/registry.hpp"

namespace graphcode::sharded {

OptionSpec of_option() {
  return {
      "of", "The CUDA variant that ranks each shard", OptionSpec::Kind::variant, "cuda/sparse", {}};
}

OptionSpec memory_limit_option() {
  return {"memory_limit",
          "The most GPU memory to allocate, such as 3GB; by default, what is free",
          OptionSpec::Kind::bytes,
          "",
          {}};
}

OptionSpec devices_option() {
  return {"devices",
          "The devices, as in 0+1+cpu; gpus stands for every GPU",
          OptionSpec::Kind::text,
          "gpus+cpu",
          {}};
}

OptionSpec shares_option() {
  return {"shares",
          "Each device's share of the items, as in 8+8+1; by default, it follows their speeds",
          OptionSpec::Kind::text,
          "",
          {}};
}

const VariantInfo& inner_variant(const std::string& name) {
  const VariantInfo* const info = find_variant(builtin_variants(), name);
  if (info == nullptr || name.rfind("sharded/", 0) == 0) {
    throw InputError("'" + name + "' is not a built-in variant that can rank a shard");
  }
  return *info;
}

}  // namespace graphcode::sharded
