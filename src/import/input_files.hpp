// The files that an import reads: those of a folder or an archive, or a lone one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "import/document.hpp"
#include "io/archive_reader.hpp"
#include "io/file.hpp"

namespace graphcode::text {

struct InputFile {
  std::string name;      ///< Within the folder or archive.
  std::string location;  ///< For messages.
  bool has_lines;        ///< A document a line, or else one in all.
};

class InputFiles {
 public:
  /// Throws InputError, as do the calls below.
  InputFiles(std::string path, Format format);

  /// Moves to the next file that holds documents.
  std::optional<InputFile> next();
  /// Reads on in the current file. Returns the bytes read, which are 0 only at its end.
  std::size_t read(char* buffer, std::size_t capacity);

  /// For progress: in bytes for one file, and in files for a folder.
  std::uint64_t position() const;
  std::uint64_t extent() const;

 private:
  void list_folder();
  std::optional<InputFile> next_in_folder();
  std::optional<InputFile> next_in_archive();

  std::string path_;
  Format format_;
  bool is_folder_;
  std::vector<std::string> names_;  ///< Of a folder's files.
  std::size_t opened_ = 0;
  std::optional<ArchiveReader> archive_;
  Descriptor text_file_;
};

}  // namespace graphcode::text
