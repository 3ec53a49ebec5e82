// The sharded variants' options. Free of CUDA, so that a build without it still checks configs.
#pragma once

#include <string>

#include "graphcode/variant.hpp"

namespace graphcode::sharded {

OptionSpec of_option();
OptionSpec memory_limit_option();
OptionSpec devices_option();
OptionSpec shares_option();

/// The registered variant that an option names. Throws InputError if there is none.
const VariantInfo& inner_variant(const std::string& name);

}  // namespace graphcode::sharded
