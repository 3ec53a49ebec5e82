#include <iomanip>
#include <iostream>
#include <utility>

#include "cli/command.hpp"
#include "core/quantities.hpp"
#include "search/ranking_report.hpp"

namespace graphcode::cli {
namespace {

using search::json_text;

std::string allowed_values(const OptionSpec& spec) {
  using Kind = OptionSpec::Kind;
  std::string text;
  if (spec.kind == Kind::count) text = format_count(spec.least) + " to " + format_count(spec.most);
  if (spec.kind == Kind::count && spec.step > 1) text += " by " + format_count(spec.step);
  if (spec.kind == Kind::bytes) text = "a size such as 3GB";
  if (spec.kind == Kind::variant) text = "a variant's name";
  if (spec.kind == Kind::text) text = "text";
  for (const std::string& word : spec.words) text += (text.empty() ? "" : " | ") + word;
  return text;
}

void print_variants_table(const Registry& variants) {
  const std::string indent(21, ' ');
  for (const VariantInfo& variant : variants) {
    std::cout << std::left << std::setw(20) << variant.name << ' ' << variant.idea << '\n';
    const std::string skip_reason = variant.skip_reason();
    if (!skip_reason.empty()) std::cout << indent << "skipped here: " << skip_reason << '\n';
    for (const OptionSpec& spec : variant.options) {
      std::cout << indent << "  " << spec.name << " (" << allowed_values(spec)
                << (spec.fallback.empty() ? "" : "; default ") << spec.fallback
                << "): " << spec.help << '\n';
    }
  }
}

void print_variants_json(const Registry& variants) {
  const char* separator = "\n  ";
  std::cout << '[' << std::boolalpha;
  for (const VariantInfo& variant : variants) {
    const std::string skip_reason = variant.skip_reason();
    std::cout << std::exchange(separator, ",\n  ") << R"({"name": )" << json_text(variant.name)
              << R"(, "idea": )" << json_text(variant.idea) << R"(, "uses_threads": )"
              << variant.uses_threads << R"(, "uses_gpu": )" << variant.uses_gpu
              << R"(, "runnable": )" << skip_reason.empty() << R"(, "reason": )"
              << json_text(skip_reason) << R"(, "options": [)";
    const char* comma = "";
    for (const OptionSpec& spec : variant.options) {
      std::cout << std::exchange(comma, ", ") << R"({"name": )" << json_text(spec.name)
                << R"(, "values": )" << json_text(allowed_values(spec)) << R"(, "default": )"
                << json_text(spec.fallback) << R"(, "help": )" << json_text(spec.help) << '}';
    }
    std::cout << "]}";
  }
  std::cout << "\n]\n";
}

class Variants final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.describe("List each variant, its options, and why it cannot run here if it cannot.",
                       "graphcode variants");
    arguments.choice("--format", format_, {"table", "json"}, "For people or for scripts");
  }

  int run(const Registry& variants) override {
    (format_ == "json" ? print_variants_json : print_variants_table)(variants);
    return 0;
  }

 private:
  std::string format_ = "table";
};

}  // namespace

std::unique_ptr<Command> variants_command() { return std::make_unique<Variants>(); }

}  // namespace graphcode::cli
