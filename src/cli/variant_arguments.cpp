#include "cli/variant_arguments.hpp"

#include <unistd.h>

#include <iostream>

#include "core/parallel.hpp"
#include "core/printable.hpp"
#include "core/quantities.hpp"
#include "graphcode/errors.hpp"
#include "machine/host.hpp"

namespace graphcode::cli {
namespace {

constexpr std::uint64_t most_threads = 1024;

std::uint64_t count_or_all(const std::string& flag, const std::string& text, std::uint64_t all) {
  if (text == "all") return all;
  try {
    const std::uint64_t count = parse_count(text);
    if (count == 0) throw InputError("must be at least 1");
    return count;
  } catch (const InputError& error) {
    throw UsageError(flag + ": " + printable(error.what()) + ", or `all`");
  }
}

}  // namespace

std::size_t parse_top(const std::string& text) { return count_or_all("--top", text, top_all); }

void SettingsArguments::declare(Arguments& arguments) {
  arguments.texts("--set", assignments_, "A variant's option, as KEY=VALUE; repeatable");
  arguments.text("--threads", threads_, "Threads for the variants that use them, or `all`");
}

search::Settings SettingsArguments::settings() const {
  search::Settings settings;
  const std::uint64_t threads = count_or_all("--threads", threads_, usable_cores());
  if (threads > most_threads) throw UsageError("--threads: at most " + format_count(most_threads));
  settings.threads = static_cast<unsigned>(threads);
  settings.host_memory = machine::available_memory();
  for (const std::string& assignment : assignments_) {
    const std::size_t sign = assignment.find('=');
    if (sign == std::string::npos) {
      throw UsageError("--set takes KEY=VALUE, not '" + printable(assignment) + "'");
    }
    settings.values[assignment.substr(0, sign)] = assignment.substr(sign + 1);
  }
  return settings;
}

void VariantArguments::declare(Arguments& arguments) {
  arguments.text("--variant", variant_,
                 "A variant's name; `auto`, or a pattern such as 'openmp/*', takes the fastest");
  settings_.declare(arguments);
}

std::vector<const VariantInfo*> VariantArguments::candidates(const Registry& registry) const {
  const search::Settings settings = settings_.settings();
  std::vector<const VariantInfo*> variants = variant_ == "auto"
                                                 ? search::contenders(registry, settings)
                                                 : search::matching_variants(registry, variant_);
  if (variants.empty()) {
    throw UsageError(
        "--set: no variant that is chosen by default takes these options; name one with --variant "
        "(`graphcode variants` lists their options)");
  }
  search::check_settings(registry, variants, settings);
  return variants;
}

search::Chosen VariantArguments::prepare(const Registry& registry, CollectionView items,
                                         Job job) const {
  const search::Settings settings = settings_.settings();
  const auto variants =
      search::fastest_first(candidates(registry), items, job, settings.threads, usable_cores());
  search::Chosen chosen = search::prepare_first(registry, variants, items, settings);
  if (variants.size() > 1 && isatty(STDERR_FILENO) != 0) {
    std::cerr << "using " << chosen.info->name << '\n';
  }
  return chosen;
}

}  // namespace graphcode::cli
