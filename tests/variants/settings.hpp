#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "graphcode/variant.hpp"

namespace graphcode::testing {

/// A variant with one choice of options.
struct Setting {
  const VariantInfo* variant = nullptr;
  Options options;
  std::string name;  ///< `cuda_naive` for the defaults, else such as `cuda_naive__sort_host`.
  bool is_default = false;
};

/// Every registered variant: as it comes, under each value of each word option, with small tiles
/// and with several thread counts.
std::vector<Setting> all_settings();

inline std::ostream& operator<<(std::ostream& out, const Setting& setting) {
  return out << setting.name;
}

}  // namespace graphcode::testing
