// Output that appears whole or not at all: after a full disk or a kill, the target is as it was.
// Missing parent folders are made. Every failure is an InputError that names the target.
#pragma once

#include <string>
#include <string_view>

#include "io/file.hpp"

namespace graphcode {

/// A file that takes the place of `path` on commit(), and is dropped without it.
/// A device or a pipe, such as /dev/stdout, is written directly.
class AtomicFile {
 public:
  explicit AtomicFile(std::string path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  /// Buffered, so small pieces are fine.
  void write(std::string_view bytes);
  void commit();

 private:
  void check(bool succeeded) const;

  std::string path_;
  std::string target_;   ///< With links followed; empty when writing directly.
  std::string staging_;  ///< Empty while the file has no name.
  std::string buffer_;
  Descriptor file_;
};

void write_file_atomically(const std::string& path, std::string_view bytes);

/// A hidden folder that becomes `path` on commit(), and is removed without it. `path` must be
/// absent or an empty folder: other files are never replaced or mixed with ours.
class AtomicFolder {
 public:
  explicit AtomicFolder(std::string path);
  AtomicFolder(const AtomicFolder&) = delete;
  AtomicFolder& operator=(const AtomicFolder&) = delete;
  ~AtomicFolder();

  /// Where the files are until commit().
  const std::string& staging_path() const { return staging_; }
  /// Adds a file at a relative path that stays inside the folder. Safe from several threads.
  void write(const std::string& name, std::string_view bytes) const;
  void commit();

 private:
  std::string path_;
  std::string target_;
  std::string staging_;
  Descriptor folder_;
};

}  // namespace graphcode
