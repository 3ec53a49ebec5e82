// A mapping shows whatever is later written to its file, and faults where the file was cut short.
// So every mapping is on record, with what its file looked like.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace graphcode {

struct MappedFile {
  std::string_view bytes;
  std::shared_ptr<const void> owner;  ///< Keeps `bytes` mapped.
};

/// Maps a whole file for reading. Throws InputError, also for an empty file.
MappedFile map_file(const std::string& path);

struct MappingRecord;

/// Watches the mapped file that an address lies in, if there is one. The mapping must outlive it.
class MappingWatch {
 public:
  MappingWatch() = default;
  explicit MappingWatch(const void* address);

  bool has_file() const { return record_ != nullptr; }
  /// Throws InputError if the file has been written to since it was mapped. It takes no lock.
  void check() const;

 private:
  const MappingRecord* record_ = nullptr;
};

/// The message for any mapped file that has been written to, or null. Safe in a signal handler.
const char* changed_mapping_message();

}  // namespace graphcode
