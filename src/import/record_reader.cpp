#include "import/record_reader.hpp"

#include <utility>

#include "import/ascii.hpp"

namespace graphcode::text {

std::string Record::place() const {
  return line == 0 ? file->location : file->location + ":" + std::to_string(line);
}

std::optional<Record> RecordReader::next() {
  // The rest of a record that was too long is passed over only now, so its refusal is quick.
  while (inside_record_) next_piece();
  for (;;) {
    if (!file_) {
      std::optional<InputFile> file = files_.next();
      if (!file) return std::nullopt;
      file_ = std::make_shared<const InputFile>(std::move(*file));
      line_ = 0;
    }
    Record record = read_record();
    if (record.line == 0 || record.too_long || !trimmed(without_bom(record.bytes)).empty()) {
      return record;
    }
  }
}

Record RecordReader::read_record() {
  Record record{file_, file_->has_lines ? ++line_ : 0, {}};
  for (inside_record_ = true; inside_record_;) {
    const std::string_view piece = next_piece();
    if (record.bytes.size() + piece.size() > max_document_bytes) {
      return {record.file, record.line, {}, true};
    }
    record.bytes += piece;
  }
  return record;
}

std::string_view RecordReader::next_piece() {
  if (unread_.empty()) unread_ = {buffer_.data(), files_.read(buffer_.data(), buffer_.size())};
  if (unread_.empty()) {
    file_.reset();
    inside_record_ = false;
    return {};
  }
  const std::size_t end = file_->has_lines ? unread_.find('\n') : std::string_view::npos;
  if (end == std::string_view::npos) return std::exchange(unread_, {});
  inside_record_ = false;
  return std::exchange(unread_, unread_.substr(end + 1)).substr(0, end);
}

}  // namespace graphcode::text
