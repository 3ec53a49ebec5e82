#include "io/staging.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <random>

#include "io/file.hpp"

namespace graphcode {
namespace {

// NOLINTBEGIN(*-avoid-non-const-global-variables): a signal handler can reach nothing else.
SignalSafeList<Staging::Record> staging_records;
std::atomic<bool> is_process_ending{false};
// NOLINTEND(*-avoid-non-const-global-variables)

/// What std::filesystem::remove_all() does, with only the calls that a signal handler may make.
bool remove_tree(int parent, const char* name) {
  if (unlinkat(parent, name, 0) == 0) return true;
  // Each other thread may still add the one file that it had begun, so one pass may not do.
  for (bool has_shrunk = true; unlinkat(parent, name, AT_REMOVEDIR) != 0;) {
    if (!std::exchange(has_shrunk, false)) return false;
    const Descriptor folder(openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (!folder) return false;
    alignas(dirent64) std::array<char, 1024> entries{};
    long bytes = 0;
    while ((bytes = syscall(SYS_getdents64, folder.get(), entries.data(), entries.size())) > 0) {
      for (long at = 0; at < bytes;) {
        const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + at);
        const std::string_view child = entry->d_name;
        if (child != "." && child != "..") has_shrunk |= remove_tree(folder.get(), entry->d_name);
        at += entry->d_reclen;
      }
    }
  }
  return true;
}

}  // namespace

Staging::Staging(const std::string& folder) {
  std::random_device random;
  path_ = folder + "/.graphcode-partial-" + std::to_string(random()) + std::to_string(random());
  Record record{getpid(), {}};
  // Nothing can be created at a longer path.
  if (path_.size() < record.path.size()) path_.copy(record.path.data(), path_.size());
  entry_ = staging_records.add(record);
}

Staging::~Staging() {
  remove_tree(AT_FDCWD, path());
  wait_if_process_is_ending();
}

const char* Staging::path() const {
  wait_if_process_is_ending();
  return path_.c_str();
}

void Staging::wait_if_process_is_ending() {
  while (is_process_ending) pause();
}

void remove_all_staging() {
  if (is_process_ending.exchange(true)) Staging::wait_if_process_is_ending();
  staging_records.for_each([](Staging::Record record) {
    const std::size_t length = std::strlen(record.path.data());
    if (record.owner != getpid() || length == 0) return;
    // Of this rename and a commit's only one can succeed, so no half-emptied folder is committed.
    const std::array<char, PATH_MAX> staged = record.path;
    record.path[length - 1] = 'x';
    std::rename(staged.data(), record.path.data());
    remove_tree(AT_FDCWD, record.path.data());
    remove_tree(AT_FDCWD, staged.data());
  });
}

}  // namespace graphcode
