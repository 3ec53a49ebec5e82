#include "harness/config/variant_options.hpp"

#include <set>

#include "core/printable.hpp"
#include "graphcode/errors.hpp"
#include "harness/config/values.hpp"

namespace graphcode::harness {
namespace {

template <typename Read>
auto read_at(const Node& node, Read read) {
  const std::string& text = read_text(node);
  try {
    return read(text);
  } catch (const std::runtime_error& error) {
    node.fail(printable(error.what()));
  }
}

/// The distinct values of an option, which may be a list.
std::vector<std::string> read_values(const Node& option, const OptionSpec& spec,
                                     const Registry& registry) {
  std::vector<std::string> values;
  std::set<std::string> seen;
  const auto read = [&](const std::string& text) {
    return search::read_option(registry, spec, text);
  };
  for (const Node* node : one_or_many(option)) {
    for (const std::string& value : read_at(*node, read)) {
      if (seen.insert(value).second) values.push_back(value);
    }
  }
  return values;
}

}  // namespace

std::vector<const VariantInfo*> match_variants(const Node& pattern, const Registry& registry) {
  return read_at(
      pattern, [&](const std::string& text) { return search::matching_variants(registry, text); });
}

std::vector<std::string> option_keys(const std::vector<const VariantInfo*>& variants,
                                     const Node& entry, const Registry& registry) {
  std::set<std::string> keys;
  const auto note = [&](const OptionSpec& spec) {
    const Node* const option = entry.find(*keys.insert(lowered(spec.name)).first);
    const bool leads_further = option != nullptr && spec.kind == OptionSpec::Kind::variant;
    return leads_further ? read_values(*option, spec, registry) : std::vector<std::string>();
  };
  for (const VariantInfo* variant : variants)
    search::for_each_option_set(registry, *variant, note, [](const OptionValues& /*values*/) {});
  return {keys.begin(), keys.end()};
}

void for_each_option_set(const VariantInfo& variant, const std::vector<const Node*>& given,
                         const Registry& registry,
                         const std::function<void(const OptionValues&)>& take) {
  const auto values_for = [&](const OptionSpec& spec) {
    for (const Node* option : given) {
      if (option->key == lowered(spec.name)) return read_values(*option, spec, registry);
    }
    return std::vector<std::string>();
  };
  search::for_each_option_set(registry, variant, values_for, take);
}

}  // namespace graphcode::harness
