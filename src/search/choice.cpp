#include "search/choice.hpp"

#include <algorithm>
#include <limits>

#include "graphcode/errors.hpp"

namespace graphcode::search {

std::vector<const VariantInfo*> contenders(const Registry& registry, const Settings& settings) {
  std::vector<const VariantInfo*> variants;
  for (const VariantInfo& variant : registry) {
    const auto is_set = [&](const OptionSpec& spec) { return settings.values.count(spec.name); };
    const auto taken = std::count_if(variant.options.begin(), variant.options.end(), is_set);
    if (variant.cost && static_cast<std::size_t>(taken) == settings.values.size()) {
      variants.push_back(&variant);
    }
  }
  return variants;
}

std::vector<const VariantInfo*> fastest_first(std::vector<const VariantInfo*> variants,
                                              CollectionView items, Job job, unsigned threads,
                                              unsigned cores) {
  const auto seconds = [&](const VariantInfo* variant) {
    if (!variant->cost) return std::numeric_limits<double>::infinity();
    return variant->cost(items, job, variant->uses_threads ? std::min(threads, cores) : 1);
  };
  std::stable_sort(variants.begin(), variants.end(),
                   [&](const auto* a, const auto* b) { return seconds(a) < seconds(b); });
  return variants;
}

Chosen prepare_first(const Registry& registry, const std::vector<const VariantInfo*>& variants,
                     CollectionView items, const Settings& settings) {
  std::string first_reason;
  for (const VariantInfo* info : variants) {
    const auto note = [&](const std::exception& error) {
      if (first_reason.empty()) first_reason = info->name + " cannot run: " + error.what();
    };
    try {
      return {info, prepare(registry, *info, items, settings)};
    } catch (const Unsupported& error) {
      note(error);
    } catch (const OutOfMemory& error) {
      note(error);
    } catch (const DeviceFault& error) {
      note(error);
    }
  }
  throw InputError(first_reason);
}

}  // namespace graphcode::search
