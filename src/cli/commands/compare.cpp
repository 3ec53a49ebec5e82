// graphcode compare: two runs, point by point.
#include <fmt/format.h>

#include <cmath>
#include <iostream>
#include <optional>

#include "cli/command.hpp"
#include "core/printable.hpp"
#include "harness/results/comparison.hpp"
#include "harness/results/facts.hpp"

namespace graphcode::cli {
namespace {

constexpr int exit_slower = 3;

std::optional<double> as_share(std::optional<double> percent) {
  if (!percent) return std::nullopt;
  if (!std::isfinite(*percent) || *percent < 0)
    throw UsageError("--fail-if-slower and --noise take a percentage of 0 or more");
  return *percent / 100;
}

void introduce(const char* letter, const harness::RunResults& results) {
  const bool is_whole = results.records.size() >= harness::count_of(results.run.at("points"));
  std::cout << printable(fmt::format("{}: {} ({}, {}{})", letter, results.folder,
                                     results.text("/machine/name"), results.text("/started"),
                                     is_whole ? "" : ", incomplete"))
            << '\n';
}

class Compare final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.describe(
        "Say for each point whether run B is faster or slower than run A, or neither.",
        "graphcode compare results/before results/after --fail-if-slower 20");
    arguments.text("A", a_, "The result folder to compare against", Arguments::Need::required);
    arguments.text("B", b_, "The result folder to judge", Arguments::Need::required);
    arguments.number(
        "--fail-if-slower", tolerated_percent_,
        "Exit with 3 if a point is slower by more than this percentage, fails or is missing");
    arguments.number("--noise", noise_percent_,
                     "The percentage by which equal runs may differ beyond their intervals "
                     "(default: estimated from the runs, and at least 10)");
  }

  int run(const Registry& /*variants*/) override {
    const std::optional<double> tolerated = as_share(tolerated_percent_);
    const std::optional<double> noise = as_share(noise_percent_);
    const harness::RunResults a = harness::read_run(a_);
    const harness::RunResults b = harness::read_run(b_);
    const harness::Comparison comparison = harness::compare_runs(a, b, noise);
    introduce("A", a);
    introduce("B", b);
    if (const std::string found = harness::environment_difference(a.run, b.run); !found.empty())
      std::cout << "The runs' environments differ: " << printable(found) << '\n';
    std::cout << harness::comparison_table(comparison) << std::flush;
    if (!tolerated) return 0;
    const std::vector<std::string> regressions = harness::regressions(comparison, *tolerated);
    for (const std::string& line : regressions) std::cerr << "graphcode: " << line << '\n';
    return regressions.empty() ? 0 : exit_slower;
  }

 private:
  std::string a_;
  std::string b_;
  std::optional<double> tolerated_percent_;
  std::optional<double> noise_percent_;
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<Compare>(); }

}  // namespace graphcode::cli
