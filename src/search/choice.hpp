// Which variant finishes a job first, counting the time to prepare it.
#pragma once

#include "search/settings.hpp"

namespace graphcode::search {

struct Chosen {
  const VariantInfo* info = nullptr;
  std::unique_ptr<Variant> variant;
};

/// The variants that can be the fastest, and that take all of the settings' options.
std::vector<const VariantInfo*> contenders(const Registry& registry, const Settings& settings);

/// `variants`, with the one expected to finish first in front. No GPU is touched.
std::vector<const VariantInfo*> fastest_first(std::vector<const VariantInfo*> variants,
                                              CollectionView items, Job job, unsigned threads,
                                              unsigned cores);

/// Prepares the first of `variants` that can run here and has the memory. If none can, throws
/// InputError with the first one's reason.
Chosen prepare_first(const Registry& registry, const std::vector<const VariantInfo*>& variants,
                     CollectionView items, const Settings& settings);

}  // namespace graphcode::search
