// Variants and their options as an entry names them. Errors get the entry's place.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/config/config.hpp"
#include "harness/config/yaml_tree.hpp"

namespace graphcode::harness {

/// The variants that a name or a shell pattern stands for: at least one.
std::vector<const VariantInfo*> match_variants(const Node& pattern, const Registry& registry);

/// Every option that one of `variants` has under `entry`, also through a variant that it wraps.
std::vector<std::string> option_keys(const std::vector<const VariantInfo*>& variants,
                                     const Node& entry, const Registry& registry);

/// Calls `take` with each combination of the values that `given` holds for the variant's options.
void for_each_option_set(const VariantInfo& variant, const std::vector<const Node*>& given,
                         const Registry& registry,
                         const std::function<void(const OptionValues&)>& take);

}  // namespace graphcode::harness
