#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "import/input_files.hpp"

namespace graphcode::text {

/// The bytes of one document, and where they came from.
struct Record {
  std::shared_ptr<const InputFile> file;
  std::uint64_t line = 0;  ///< 0 for a whole file.
  std::string bytes;
  bool too_long = false;  ///< It is past max_document_bytes, and `bytes` is empty.

  /// `file:line`.
  std::string place() const;
};

/// Cuts files into records: a line that is not blank, or a whole text file.
class RecordReader {
 public:
  explicit RecordReader(InputFiles& files) : files_(files) {}

  /// Throws InputError if the input cannot be read.
  std::optional<Record> next();

 private:
  Record read_record();
  /// More of the current record. Its last piece clears `inside_record_`.
  std::string_view next_piece();

  InputFiles& files_;
  std::shared_ptr<const InputFile> file_;  ///< Null between files.
  std::uint64_t line_ = 0;
  bool inside_record_ = false;
  std::string buffer_ = std::string(std::size_t{256} << 10U, '\0');
  std::string_view unread_;
};

}  // namespace graphcode::text
