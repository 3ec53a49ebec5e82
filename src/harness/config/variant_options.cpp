#include "harness/config/variant_options.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "core/printable.hpp"
#include "graphcode/errors.hpp"
#include "harness/config/entries.hpp"
#include "harness/config/spelling.hpp"
#include "harness/config/values.hpp"

namespace graphcode::harness {
namespace {

constexpr std::size_t max_options = 32;

/// This build lacks the variant and so its options, yet a config for it has to run.
bool is_unbuilt(const VariantInfo& variant) { return !variant.make; }

bool is_near_an_axis(const std::string& key) {
  return std::any_of(axis_keys().begin(), axis_keys().end(),
                     [&](const std::string& axis) { return edit_distance(key, axis) <= 1; });
}

std::vector<OptionSpec> specs_of(const VariantInfo& variant,
                                 const std::vector<const Node*>& given) {
  if (!is_unbuilt(variant)) return variant.options;
  std::vector<OptionSpec> specs;
  for (const Node* option : given) {
    if (!is_option_key(option->key) || is_near_an_axis(option->key)) continue;
    if (specs.size() == max_options) option->fail("too many options");
    specs.push_back({option->key, "", OptionSpec::Kind::text, "", {}});
  }
  return specs;
}

std::string read_value(const Node& node, const OptionSpec& spec) {
  std::string text = read_text(node);
  for (const std::string& word : spec.words) {
    if (lower_case(word) == lower_case(text)) text = word;
  }
  try {
    return spec.normalise(text);
  } catch (const InputError& error) {
    node.fail(printable(error.what()));
  }
}

std::vector<std::string> read_values(const Node& option, const OptionSpec& spec,
                                     const Registry& registry) {
  std::vector<std::string> values;
  std::set<std::string> seen;
  const auto add = [&](const std::string& value) {
    if (seen.insert(value).second) values.push_back(value);
  };
  for (const Node* node : one_or_many(option)) {
    if (spec.kind == OptionSpec::Kind::variant) {
      for (const VariantInfo* inner : match_variants(*node, registry)) add(inner->name);
    } else {
      add(read_value(*node, spec));
    }
  }
  return values;
}

class OptionSets {
 public:
  OptionSets(const std::vector<const Node*>& given, const Registry& registry,
             const std::function<void(const OptionValues&)>& take)
      : given_(given), registry_(registry), take_(take) {}

  /// Chooses a value for each of `specs` from `next` on.
  void choose(const std::vector<OptionSpec>& specs, std::size_t next, OptionValues chosen) const {
    while (next < specs.size() && chosen.count(specs[next].name) != 0) ++next;
    if (next == specs.size()) {
      take_(chosen);
      return;
    }
    const OptionSpec& spec = specs[next];
    const std::vector<std::string> values = values_for(spec);
    if (values.empty()) choose(specs, next + 1, chosen);
    for (const std::string& value : values) {
      chosen[spec.name] = value;
      const VariantInfo* inner =
          spec.kind == OptionSpec::Kind::variant ? find_variant(registry_, value) : nullptr;
      choose(inner == nullptr ? specs : with_those_of(*inner, specs), next + 1, chosen);
    }
  }

 private:
  std::vector<std::string> values_for(const OptionSpec& spec) const {
    for (const Node* option : given_) {
      if (option->key == lower_case(spec.name)) return read_values(*option, spec, registry_);
    }
    if (spec.fallback.empty()) return {};
    return {spec.normalise(spec.fallback)};
  }

  std::vector<OptionSpec> with_those_of(const VariantInfo& inner,
                                        std::vector<OptionSpec> specs) const {
    for (OptionSpec& spec : specs_of(inner, given_)) specs.push_back(std::move(spec));
    return specs;
  }

  const std::vector<const Node*>& given_;
  const Registry& registry_;
  const std::function<void(const OptionValues&)>& take_;
};

}  // namespace

bool is_option_key(const std::string& key) {
  return key != "name" && key != "queries" &&
         std::find(axis_keys().begin(), axis_keys().end(), key) == axis_keys().end();
}

std::vector<const VariantInfo*> match_variants(const Node& pattern, const Registry& registry) {
  constexpr std::size_t longest_pattern = 100;
  const std::string typed = lower_case(read_text(pattern));
  const std::string wanted = typed == "all" ? "*" : typed;
  std::vector<const VariantInfo*> matches;
  std::vector<std::string> names;
  for (const VariantInfo& variant : registry) {
    names.push_back(variant.name);
    if (wanted.size() <= longest_pattern &&
        fnmatch(wanted.c_str(), lower_case(variant.name).c_str(), 0) == 0)
      matches.push_back(&variant);
  }
  if (!matches.empty()) return matches;
  if (wanted.back() == '*') {
    for (std::string& name : names) name = name.substr(0, name.find('/')) + "/*";
  }
  pattern.fail("no variant matches " + quoted(pattern.text) + did_you_mean(wanted, names));
}

std::vector<std::string> option_keys(const std::vector<const VariantInfo*>& variants,
                                     const Node& entry, const Registry& registry) {
  std::vector<const Node*> given;
  given.reserve(entry.children.size());
  for (const Node& child : entry.children) given.push_back(&child);
  std::vector<const VariantInfo*> reached = variants;
  std::set<std::string> keys;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const OptionSpec& spec : specs_of(*reached[i], given)) {
      keys.insert(lower_case(spec.name));
      if (spec.kind != OptionSpec::Kind::variant) continue;
      const Node* option = entry.find(lower_case(spec.name));
      for (const std::string& name :
           option != nullptr ? read_values(*option, spec, registry) : std::vector{spec.fallback}) {
        const VariantInfo* inner = find_variant(registry, name);
        if (inner != nullptr && std::count(reached.begin(), reached.end(), inner) == 0)
          reached.push_back(inner);
      }
    }
  }
  return {keys.begin(), keys.end()};
}

void for_each_option_set(const VariantInfo& variant, const std::vector<const Node*>& given,
                         const Registry& registry,
                         const std::function<void(const OptionValues&)>& take) {
  OptionSets(given, registry, take).choose(specs_of(variant, given), 0, {});
}

}  // namespace graphcode::harness
