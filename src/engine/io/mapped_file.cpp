#include "io/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <array>
#include <functional>
#include <mutex>

#include "core/spin.hpp"
#include "io/file.hpp"
#include "io/signals.hpp"

namespace graphcode {

struct MappingRecord {
  std::string_view bytes;
  int file;
  timespec modified;
  /// Times are coarse, and network file systems cache them, but a header holds a checksum.
  std::array<char, 64> head;
  std::array<char, 1024> message;

  bool holds(const void* address) const {
    const std::less<const void*> before;
    return !before(address, bytes.data()) && before(address, bytes.data() + bytes.size());
  }

  /// Renaming, replacing or deleting the file leaves its bytes alone, and does not count.
  bool has_changed() const {
    struct stat now {};
    const std::string_view mapped_head = bytes.substr(0, head.size());
    return fstat(file, &now) != 0 || static_cast<std::size_t>(now.st_size) != bytes.size() ||
           now.st_mtim.tv_sec != modified.tv_sec || now.st_mtim.tv_nsec != modified.tv_nsec ||
           mapped_head != std::string_view(head.data(), mapped_head.size());
  }
};

namespace {

// NOLINTBEGIN(*-avoid-non-const-global-variables): a signal handler can reach nothing else.
SignalSafeList<MappingRecord> mapping_records;
/// Keeps a record still while another thread reads it. A signal handler must do without.
BriefMutex mapping_mutex;
// NOLINTEND(*-avoid-non-const-global-variables)

class Mapping {
 public:
  explicit Mapping(const std::string& path) : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    struct stat status {};
    if (!file_ || fstat(file_.get(), &status) != 0)
      throw file_error(path, system_cause("cannot read"));
    const auto size = static_cast<std::size_t>(status.st_size);
    if (size == 0) throw file_error(path, "the file is empty");
    const InputError changed =
        file_error(path,
                   "the file was overwritten while it was in use; open it again, and next time "
                   "replace it with mv or graphcode pack rather than cp");
    void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file_.get(), 0);
    if (start == MAP_FAILED) throw file_error(path, system_cause("cannot map"));
    bytes_ = {static_cast<const char*>(start), size};

    MappingRecord record{bytes_, file_.get(), status.st_mtim, {}, {}};
    bytes_.copy(record.head.data(), record.head.size());
    // Of a very long message, the end says the most.
    std::string_view message = changed.what();
    message.remove_prefix(message.size() - std::min(message.size(), record.message.size() - 1));
    message.copy(record.message.data(), message.size());
    const std::lock_guard lock(mapping_mutex);
    entry_ = mapping_records.add(record);
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() {
    {
      const std::lock_guard lock(mapping_mutex);
      entry_.reset();
    }
    munmap(const_cast<char*>(bytes_.data()), bytes_.size());
  }

  std::string_view bytes() const { return bytes_; }

 private:
  Descriptor file_;
  std::string_view bytes_;
  SignalSafeList<MappingRecord>::Entry entry_;
};

}  // namespace

MappedFile map_file(const std::string& path) {
  const auto mapping = std::make_shared<const Mapping>(path);
  return {mapping->bytes(), mapping};
}

MappingWatch::MappingWatch(const void* address) {
  const std::lock_guard lock(mapping_mutex);
  mapping_records.for_each([&](const MappingRecord& record) {
    if (record.holds(address)) record_ = &record;
  });
}

void MappingWatch::check() const {
  if (record_ != nullptr && record_->has_changed()) throw InputError(record_->message.data());
}

const char* changed_mapping_message() {
  const char* message = nullptr;
  mapping_records.for_each([&](const MappingRecord& record) {
    if (record.has_changed()) message = record.message.data();
  });
  return message;
}

}  // namespace graphcode
