#include "io/atomic_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <random>

#include "core/printable.hpp"

namespace graphcode {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_bytes = std::size_t{1} << 20U;
constexpr mode_t file_mode = 0666;
constexpr mode_t folder_mode = 0777;

/// The absolute path with its links followed, in a folder that exists.
std::string prepare_target(const std::string& path) {
  if (path.empty()) throw InputError("the output path is empty");
  try {
    fs::path target = fs::weakly_canonical(fs::absolute(path));
    if (!target.has_filename()) target = target.parent_path();
    fs::create_directories(target.parent_path());
    return target;
  } catch (const fs::filesystem_error& error) {
    throw file_error(path, system_cause("cannot write", error.code().value()));
  }
}

std::string folder_of(const std::string& target) { return fs::path(target).parent_path(); }

std::string hidden_name_beside(const std::string& target) {
  std::random_device random;
  return folder_of(target) + "/.graphcode-partial-" + std::to_string(random()) +
         std::to_string(random());
}

/// Makes a rename last. Some file systems cannot, and the output is whole either way.
void sync_folder_of(const std::string& target) {
  const Descriptor folder(open(folder_of(target).c_str(), O_RDONLY | O_CLOEXEC));
  if (folder) fsync(folder.get());
}

bool stays_inside(const std::string& name) {
  return !name.empty() && name.front() != '/' && name.find('\0') == std::string::npos &&
         ('/' + name + '/').find("/../") == std::string::npos;
}

}  // namespace

AtomicFile::AtomicFile(std::string path) : path_(std::move(path)) {
  struct stat old {};
  const bool exists = stat(path_.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
    check(static_cast<bool>(file_));
    return;
  }
  target_ = prepare_target(path_);
  // A file without a name leaves nothing behind after a kill. Naming it later takes /proc.
  if (access("/proc/self/fd", X_OK) == 0) {
    file_ =
        Descriptor(open(folder_of(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, file_mode));
  }
  if (!file_) {
    staging_ = hidden_name_beside(target_);
    file_ = Descriptor(open(staging_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, file_mode));
    check(static_cast<bool>(file_));
  }
  if (exists) fchmod(file_.get(), old.st_mode & ACCESSPERMS);
}

AtomicFile::~AtomicFile() {
  if (!staging_.empty()) unlink(staging_.c_str());
}

void AtomicFile::check(bool succeeded) const {
  if (!succeeded) throw file_error(path_, system_cause("cannot write"));
}

void AtomicFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() < buffer_bytes) {
    buffer_ += bytes;
    return;
  }
  check(file_.write(buffer_) && file_.write(bytes));
  buffer_.clear();
}

void AtomicFile::commit() {
  check(file_.write(buffer_));
  buffer_.clear();
  if (target_.empty()) return;
  check(fsync(file_.get()) == 0);
  if (staging_.empty()) {
    staging_ = hidden_name_beside(target_);
    const std::string self = "/proc/self/fd/" + std::to_string(file_.get());
    check(linkat(AT_FDCWD, self.c_str(), AT_FDCWD, staging_.c_str(), AT_SYMLINK_FOLLOW) == 0);
  }
  check(std::rename(staging_.c_str(), target_.c_str()) == 0);
  staging_.clear();
  sync_folder_of(target_);
}

void write_file_atomically(const std::string& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

AtomicFolder::AtomicFolder(std::string path)
    : path_(std::move(path)),
      target_(prepare_target(path_)),
      staging_(hidden_name_beside(target_)) {
  std::error_code ignored;
  if (fs::exists(target_, ignored) &&
      !(fs::is_directory(target_, ignored) && fs::is_empty(target_, ignored))) {
    throw file_error(path_, "exists and is not an empty folder; remove it or choose another path");
  }
  if (mkdir(staging_.c_str(), folder_mode) == 0) {
    folder_ = Descriptor(open(staging_.c_str(), O_RDONLY | O_CLOEXEC));
  }
  if (!folder_) throw file_error(path_, system_cause("cannot write"));
}

AtomicFolder::~AtomicFolder() {
  std::error_code ignored;
  if (!staging_.empty()) fs::remove_all(staging_, ignored);
}

void AtomicFolder::write(const std::string& name, std::string_view bytes) const {
  if (!stays_inside(name)) {
    throw file_error(path_, "the name '" + printable(name) + "' is not a path inside the folder");
  }
  for (auto slash = name.find('/'); slash != std::string::npos; slash = name.find('/', slash + 1)) {
    // If this fails for any reason but that the folder is there, so does openat() below.
    mkdirat(folder_.get(), name.substr(0, slash).c_str(), folder_mode);
  }
  const Descriptor file(
      openat(folder_.get(), name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, file_mode));
  if (!file || !file.write(bytes)) {
    const std::string cause = system_cause("cannot write");
    throw file_error(path_ + '/' + name, cause);
  }
}

void AtomicFolder::commit() {
  // One sync of the file system, since one for each of 728,618 files would take minutes.
  if (syncfs(folder_.get()) != 0 || std::rename(staging_.c_str(), target_.c_str()) != 0) {
    throw file_error(path_, system_cause("cannot write"));
  }
  staging_.clear();
  sync_folder_of(target_);
}

}  // namespace graphcode
