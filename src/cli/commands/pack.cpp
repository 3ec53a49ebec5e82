#include "cli/command.hpp"
#include "cli/datasets.hpp"

namespace graphcode::cli {
namespace {

class Pack final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.describe("Turn a dataset into one .gcpack that opens at once, or back into a folder.",
                       "graphcode pack articles/ --out articles.gcpack");
    source_.declare(arguments);
    arguments.text("--out", out_, "A .gcpack, or else a new folder of .gc files",
                   Arguments::Need::required);
  }

  int run(const Registry& /*variants*/) override {
    check_dataset_target(out_);
    save_with_progress(source_.load(), out_);
    return 0;
  }

 private:
  DatasetArgument source_;
  std::string out_;
};

}  // namespace

std::unique_ptr<Command> pack_command() { return std::make_unique<Pack>(); }

}  // namespace graphcode::cli
