#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graphcode/dataset.hpp"

namespace graphcode {

/// Item i depends on the profile, the seed, the dimension and i alone.
struct GeneratorSpec {
  std::string profile = "wapo";
  std::size_t items = 0;
  std::uint64_t seed = 1;
  std::size_t dimension = 100;  ///< Of the `dense` profile.
  std::size_t first = 0;        ///< The items are [first, first + items).
};

const std::vector<std::string>& generator_profiles();

/// Generates on all usable cores. Throws InputError for a spec out of range.
Dataset generate_dataset(const GeneratorSpec& spec, const ProgressCallback& progress = {});

}  // namespace graphcode
