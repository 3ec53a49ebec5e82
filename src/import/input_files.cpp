#include "import/input_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/printable.hpp"

namespace graphcode::text {
namespace {

namespace fs = std::filesystem;

/// So that progress moves within a folder's one large file too.
constexpr std::uint64_t steps_a_file = 1000;

bool is_hidden(const std::string& name) {
  return name.empty() || name[0] == '.' || name.find("/.") != std::string::npos;
}

bool is_json_lines(std::string_view name) {
  return has_extension(name, ".jl") || has_extension(name, ".jsonl") ||
         has_extension(name, ".ndjson");
}

bool is_json_lines_on_disk(std::string_view name) {
  if (has_extension(name, ".gz")) name.remove_suffix(3);
  return is_json_lines(name);
}

bool is_folder(const std::string& path) {
  std::error_code missing;
  return fs::is_directory(path, missing);
}

}  // namespace

InputFiles::InputFiles(std::string path, Format format)
    : path_(std::move(path)), format_(format), is_folder_(is_folder(path_)) {
  if (!is_folder_) {
    archive_.emplace(path_);
    return;
  }
  if (path_.back() != '/') path_ += '/';
  try {
    list_folder();
  } catch (const fs::filesystem_error& error) {
    throw file_error(error.path1().empty() ? path_ : error.path1().string(),
                     system_cause("cannot list the files", error.code().value()));
  }
}

void InputFiles::list_folder() {
  for (fs::recursive_directory_iterator entry(path_), end; entry != end; ++entry) {
    std::string name = entry->path().string().substr(path_.size());
    if (is_hidden(name)) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      names_.push_back(std::move(name));
    }
  }
  std::sort(names_.begin(), names_.end());
  if (format_ == Format::automatic &&
      std::none_of(names_.begin(), names_.end(), is_json_lines_on_disk)) {
    format_ = Format::text;
  }
  if (format_ == Format::text) return;
  const auto is_other = [](const std::string& name) { return !is_json_lines_on_disk(name); };
  names_.erase(std::remove_if(names_.begin(), names_.end(), is_other), names_.end());
}

std::optional<InputFile> InputFiles::next() {
  std::optional<InputFile> file = is_folder_ ? next_in_folder() : next_in_archive();
  if (file) ++opened_;
  const bool has_files = is_folder_ || archive_->is_archive();
  if (opened_ == 0 && has_files && format_ != Format::text) {
    throw file_error(path_, "holds no .jl or .jsonl file; for text files give --format text");
  }
  return file;
}

std::optional<InputFile> InputFiles::next_in_folder() {
  if (opened_ == names_.size()) return std::nullopt;
  const std::string path = path_ + names_[opened_];
  if (format_ == Format::text) {
    text_file_ = Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!text_file_) throw file_error(path, system_cause("cannot open"));
  } else {
    archive_.emplace(path);
    if (!archive_->next()) archive_.reset();
  }
  return InputFile{names_[opened_], printable(path), format_ != Format::text};
}

std::optional<InputFile> InputFiles::next_in_archive() {
  while (archive_->next()) {
    if (!archive_->is_archive()) {
      const bool is_text =
          format_ == Format::text || (format_ == Format::automatic && has_extension(path_, ".txt"));
      return InputFile{fs::path(path_).filename().string(), printable(path_), !is_text};
    }
    const std::string& name = archive_->entry().name;
    if (archive_->entry().is_link || is_hidden(name)) continue;
    if (format_ == Format::text || is_json_lines(name)) {
      return InputFile{name, printable(path_ + ": " + name), format_ != Format::text};
    }
  }
  return std::nullopt;
}

std::size_t InputFiles::read(char* buffer, std::size_t capacity) {
  if (archive_) return archive_->read(buffer, capacity);
  if (!text_file_) return 0;
  const ssize_t count = ::read(text_file_.get(), buffer, capacity);
  if (count < 0) throw file_error(path_ + names_[opened_ - 1], system_cause("cannot read"));
  return static_cast<std::size_t>(count);
}

std::uint64_t InputFiles::position() const {
  if (!is_folder_) return archive_->packed_position();
  if (!archive_ || archive_->packed_size() == 0) return opened_ * steps_a_file;
  return (opened_ - 1) * steps_a_file +
         archive_->packed_position() * steps_a_file / archive_->packed_size();
}

std::uint64_t InputFiles::extent() const {
  return is_folder_ ? names_.size() * steps_a_file : archive_->packed_size();
}

}  // namespace graphcode::text
