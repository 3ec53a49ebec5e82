#include <algorithm>
#include <iomanip>
#include <iostream>

#include "cli/command.hpp"
#include "cli/datasets.hpp"
#include "cli/progress_line.hpp"
#include "cli/variant_arguments.hpp"
#include "core/printable.hpp"
#include "core/quantities.hpp"
#include "graphcode/errors.hpp"
#include "search/verification.hpp"

namespace graphcode::cli {
namespace {

using Outcome = search::Verdict::Status;

class Verify final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.describe("Check every runnable variant's rankings against the reference scorer.",
                       "graphcode verify wapo.gcpack --items 10k --variant 'cuda/*'");
    source_.declare(arguments);
    arguments.texts("--variant", patterns_, "A name or a pattern; repeatable (default: all)");
    arguments.count("--queries", queries_, 1, "Items to query with, from small to large");
    arguments.texts("--top", tops_, "A length of ranking; repeatable (default: 10 and all)");
    arguments.count("--items", items_, 1, "Use only the first so many items");
    settings_.declare(arguments);
  }

  int run(const Registry& registry) override {
    const std::vector<const VariantInfo*> variants = selected(registry);
    search::check_settings(registry, variants, settings_.settings());
    std::vector<std::size_t> tops;
    tops.reserve(tops_.size());
    for (const std::string& top : tops_) tops.push_back(parse_top(top));
    if (tops.empty()) tops = {10, top_all};

    const Collection collection = source_.load().collection;
    if (collection.size() == 0) throw InputError(printable(source_.path()) + ": has no items");
    const CollectionView items(collection, 0,
                               std::min(items_ == 0 ? max_items : items_, collection.size()));
    const search::Verification verification(items, queries_, tops);
    std::vector<Outcome> statuses;
    statuses.reserve(variants.size());
    for (const VariantInfo* variant : variants) {
      statuses.push_back(check(verification, registry, *variant));
    }

    const auto count = [&](Outcome status) {
      return std::count(statuses.begin(), statuses.end(), status);
    };
    const auto failed = count(Outcome::wrong) + count(Outcome::error);
    std::cout << count(Outcome::ok) << " ok, " << failed << " failed, "
              << count(Outcome::skipped) + count(Outcome::out_of_memory)
              << " not run; items: " << format_count(items.size())
              << ", queries: " << format_count(verification.query_count()) << '\n';
    if (failed == 0 && count(Outcome::ok) == 0) throw InputError("none of the variants could run");
    return failed == 0 ? 0 : 1;
  }

 private:
  std::vector<const VariantInfo*> selected(const Registry& registry) const {
    if (patterns_.empty()) return search::matching_variants(registry, "*");
    std::vector<const VariantInfo*> variants;
    for (const std::string& pattern : patterns_) {
      for (const VariantInfo* variant : search::matching_variants(registry, pattern)) {
        if (std::count(variants.begin(), variants.end(), variant) == 0) variants.push_back(variant);
      }
    }
    return variants;
  }

  Outcome check(const search::Verification& verification, const Registry& registry,
                const VariantInfo& variant) const {
    const search::Verdict verdict = [&] {
      ProgressLine progress(variant.name);
      return verification.check(registry, variant, settings_.settings(), progress.callback());
    }();
    std::cout << std::left << std::setw(20) << variant.name << ' ' << name_of(verdict.status)
              << (verdict.reason.empty() ? "" : ": ") << verdict.reason << '\n'
              << std::flush;
    return verdict.status;
  }

  DatasetArgument source_;
  SettingsArguments settings_;
  std::vector<std::string> patterns_;
  std::vector<std::string> tops_;
  std::uint64_t queries_ = 5;
  std::uint64_t items_ = 0;
};

}  // namespace

std::unique_ptr<Command> verify_command() { return std::make_unique<Verify>(); }

}  // namespace graphcode::cli
