#include "io/signals.hpp"

#include <csignal>

#include "io/atomic_file.hpp"
#include "tests/io/support.hpp"

namespace graphcode {
namespace {

TEST(SignalsDeathTest, RemoveUnfinishedOutput) {
  const Scratch scratch;
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGALRM}) {
    const auto interrupt = [&] {
      std::signal(number, SIG_DFL);
      clean_up_on_signals();
      const AtomicFolder folder(scratch / "folder");
      for (int i = 0; i < 100; ++i) folder.write("a/b/" + std::to_string(i), "text");
      // As on a file system that has no files without a name.
      const Staging file(scratch / "");
      std::ofstream(file.path()) << "text";
      std::raise(number);
    };
    EXPECT_EXIT(interrupt(), testing::KilledBySignal(number), "");
    EXPECT_EQ(scratch.entries(), 0);
  }
}

TEST(SignalsDeathTest, ThatAreIgnoredStaySo) {
  const auto hang_up_under_nohup = [] {
    std::signal(SIGHUP, SIG_IGN);
    clean_up_on_signals();
    std::raise(SIGHUP);
    _exit(7);
  };
  EXPECT_EXIT(hang_up_under_nohup(), testing::ExitedWithCode(7), "");
}

TEST(SignalsDeathTest, ExplainACrashOnlyIfAPackHasChanged) {
  const Scratch scratch;
  save_dataset(generated("wapo", 50), scratch / "x.gcpack");
  const Collection items = load_dataset(scratch / "x.gcpack").collection;
  const auto crash = [](auto cause) {
    std::signal(SIGBUS, [](int /*number*/) { _exit(7); });
    explain_crashes_on_changed_packs();
    cause();
  };
  EXPECT_EXIT(crash([] { std::raise(SIGBUS); }), testing::ExitedWithCode(7), "");
  std::filesystem::resize_file(scratch / "x.gcpack", 0);
  EXPECT_EXIT(crash([&] { items.graph_code(49); }), testing::ExitedWithCode(1),
              "^graphcode: .*x.gcpack: the file was overwritten while it was in use");
}

}  // namespace
}  // namespace graphcode
