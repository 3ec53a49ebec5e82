#include <set>

#include "graphcode/errors.hpp"
#include "impl/catalog.hpp"
#include "impl/registry.hpp"

namespace graphcode {
namespace {

/// A user's file that the catalog lacks may take any option of its family, with unknown defaults.
VariantInfo guess_from_family(const std::string& name, const std::string& idea) {
  const std::string family = name.substr(0, name.find('/') + 1);
  VariantInfo info;
  info.name = name;
  info.idea = idea;
  std::set<std::string> seen;
  for (const VariantInfo& relative : catalog()) {
    if (relative.name.rfind(family, 0) != 0) continue;
    info.uses_gpu = relative.uses_gpu;
    info.uses_threads = relative.uses_threads;
    for (OptionSpec option : relative.options) {
      if (option.kind != OptionSpec::Kind::variant) option.fallback.clear();
      if (seen.insert(option.name).second) info.options.push_back(option);
    }
  }
  return info;
}

}  // namespace

VariantInfo unbuilt_variant(const std::string& name, const std::string& idea,
                            const std::string& reason) {
  const VariantInfo* const entry = find_variant(catalog(), name);
  VariantInfo info = entry != nullptr ? *entry : guess_from_family(name, idea);
  info.skip_reason = [reason] { return reason; };
  if (entry != nullptr) {
    info.make = [reason]() -> std::unique_ptr<Variant> { throw Unsupported(reason); };
  }
  return info;
}

}  // namespace graphcode
