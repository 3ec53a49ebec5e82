#include "search/settings.hpp"

#include <fnmatch.h>

#include <set>

#include "core/printable.hpp"
#include "core/quantities.hpp"
#include "graphcode/errors.hpp"

namespace graphcode::search {

std::vector<const VariantInfo*> matching_variants(const Registry& registry,
                                                  const std::string& pattern) {
  std::vector<const VariantInfo*> matches;
  for (const VariantInfo& variant : registry) {
    if (fnmatch(pattern.c_str(), variant.name.c_str(), FNM_CASEFOLD) == 0) {
      matches.push_back(&variant);
    }
  }
  if (matches.empty()) {
    throw UsageError("no variant is called '" + printable(pattern) +
                     "'; `graphcode variants` lists them");
  }
  return matches;
}

std::vector<OptionSpec> accepted_options(const Registry& registry, const VariantInfo& variant,
                                         const Settings& settings) {
  std::vector<OptionSpec> specs = variant.options;
  for (const OptionSpec& spec : variant.options) {
    if (spec.kind != OptionSpec::Kind::variant) continue;
    const auto given = settings.values.find(spec.name);
    const VariantInfo* const inner =
        find_variant(registry, given == settings.values.end() ? spec.fallback : given->second);
    if (inner != nullptr) specs.insert(specs.end(), inner->options.begin(), inner->options.end());
  }
  return specs;
}

Options options_for(const Registry& registry, const VariantInfo& variant,
                    const Settings& settings) {
  const std::vector<OptionSpec> specs = accepted_options(registry, variant, settings);
  Options options;
  options.threads = variant.uses_threads ? settings.threads : 1;
  options.expected_top = settings.expected_top;
  for (const OptionSpec& spec : specs) {
    const auto given = settings.values.find(spec.name);
    if (given == settings.values.end()) continue;
    try {
      if (spec.kind == OptionSpec::Kind::variant && !find_variant(registry, given->second)) {
        throw InputError("no variant is called '" + given->second + "'");
      }
      options.values[spec.name] = spec.normalise(given->second);
    } catch (const InputError& error) {
      throw UsageError("--set " + spec.name + ": " + printable(error.what()));
    }
  }
  return options.with_defaults(specs);
}

void check_settings(const Registry& registry, const std::vector<const VariantInfo*>& variants,
                    const Settings& settings) {
  std::set<std::string> known;
  for (const VariantInfo* variant : variants) {
    options_for(registry, *variant, settings);
    for (const OptionSpec& spec : accepted_options(registry, *variant, settings)) {
      known.insert(spec.name);
    }
  }
  for (const auto& [key, value] : settings.values) {
    if (known.count(key) != 0) continue;
    std::string names;
    for (const std::string& name : known) names += (names.empty() ? "" : ", ") + name;
    throw UsageError("--set: unknown option '" + printable(key) + "'; " +
                     (variants.size() == 1 ? variants[0]->name + " takes " : "the variants take ") +
                     (names.empty() ? "none" : names));
  }
}

std::unique_ptr<Variant> prepare(const Registry& registry, const VariantInfo& variant,
                                 CollectionView items, const Settings& settings) {
  const std::string skip_reason = variant.skip_reason();
  if (!skip_reason.empty()) throw Unsupported(skip_reason);
  const Options options = options_for(registry, variant, settings);
  const std::uint64_t needed = variant.estimate(items, options).host;
  if (needed > settings.host_memory) {
    throw OutOfMemory("needs " + format_bytes(needed) + " of memory, and " +
                      format_bytes(settings.host_memory) + " is free");
  }
  return variant.prepared(items, options);
}

}  // namespace graphcode::search
