#include "import/document.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include "core/printable.hpp"
#include "graphcode/errors.hpp"
#include "import/ascii.hpp"
#include "io/gc_file.hpp"

namespace graphcode::text {
namespace {

constexpr std::size_t quoted_bytes = 16;

/// A key's value. Numbers come as their digits, and null as no text.
struct Member {
  enum class Kind : std::uint8_t { absent, text, list, other };

  Kind kind = Kind::absent;
  std::string_view text;

  bool present() const { return kind != Kind::absent; }
};

/// The members that either format needs.
struct Line {
  Member id, title, text, contents, article_url, published_date, type, author, source;
  std::vector<std::string_view> html_blocks;
  std::string_view date_block;
};

// RapidJSON fixes the names of a handler's methods.
// NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
class LineHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, LineHandler> {
 public:
  explicit LineHandler(Line& line) : line_(line) {}

  bool Default() { return store(Member::Kind::other); }
  bool Null() { return store(Member::Kind::text); }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return store(Member::Kind::text, {text, size});
  }
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    if (depth_ == 1) {
      target_ = line_member({text, size});
      in_contents_ = target_ == &line_.contents;
    } else if (in_block()) {
      if (spells({text, size}, "type")) target_ = &block_type_;
      if (spells({text, size}, "content")) target_ = &block_content_;
    }
    return true;
  }
  bool StartObject() { return store(Member::Kind::other) && ++depth_ <= max_json_depth; }
  bool StartArray() { return store(Member::Kind::list) && ++depth_ <= max_json_depth; }
  bool EndObject(rapidjson::SizeType /*members*/) {
    if (in_block()) end_block();
    --depth_;
    return true;
  }
  bool EndArray(rapidjson::SizeType /*elements*/) {
    --depth_;
    return true;
  }
  // NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

 private:
  bool in_block() const { return in_contents_ && depth_ == 3; }

  Member* line_member(std::string_view key) {
    if (spells(key, "id")) return &line_.id;
    if (spells(key, "title")) return &line_.title;
    if (spells(key, "text")) return &line_.text;
    if (spells(key, "contents")) return &line_.contents;
    if (spells(key, "article_url")) return &line_.article_url;
    if (spells(key, "published_date")) return &line_.published_date;
    if (spells(key, "type")) return &line_.type;
    if (spells(key, "author")) return &line_.author;
    return spells(key, "source") ? &line_.source : nullptr;
  }

  bool store(Member::Kind kind, std::string_view text = {}) {
    if (target_ != nullptr) *target_ = {kind, text};
    target_ = nullptr;
    return true;
  }

  void end_block() {
    if (!block_content_.text.empty()) {
      if (spells(block_type_.text, "sanitized_html")) {
        line_.html_blocks.push_back(block_content_.text);
      } else if (spells(block_type_.text, "date") && line_.date_block.empty()) {
        line_.date_block = block_content_.text;
      }
    }
    block_type_ = block_content_ = {};
  }

  Line& line_;
  std::size_t depth_ = 0;
  bool in_contents_ = false;
  Member* target_ = nullptr;  ///< Takes the next value.
  Member block_type_;
  Member block_content_;
};

void refuse_nul(std::string_view bytes) {
  if (bytes.find('\0') != std::string_view::npos) {
    throw InputError("holds NUL bytes, as UTF-16 and binary files do; save it as UTF-8 text");
  }
}

void require_object(std::string_view json) {
  if (starts_with(json, "[")) {
    throw InputError("a list; `jq -c '.[]'` rewrites it with one object a line");
  }
  if (!starts_with(json, "{")) {
    throw InputError("starts with '" + printable(json.substr(0, quoted_bytes)) +
                     "', but each line must be a JSON object; for plain text give --format text");
  }
  if (json.back() != '}') {
    throw InputError(
        "not one whole JSON object; if the file is pretty-printed, `jq -c .` rewrites it with one "
        "object a line");
  }
}

Line parse_line(std::string& bytes) {
  refuse_nul(bytes);
  const std::string_view json = trimmed(without_bom(bytes));
  require_object(json);
  const auto start = static_cast<std::size_t>(json.data() - bytes.data());
  rapidjson::InsituStringStream stream(bytes.data() + start);
  Line line;
  LineHandler handler(line);
  const rapidjson::ParseResult result =
      rapidjson::Reader()
          .Parse<rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag>(stream,
                                                                                      handler);
  if (result.Code() == rapidjson::kParseErrorTermination) {
    throw InputError("nested more than " + std::to_string(max_json_depth) + " deep, the limit");
  }
  if (result.Code() == rapidjson::kParseErrorDocumentRootNotSingular) {
    throw InputError("more than one JSON object; end each with LF or CRLF");
  }
  if (result.IsError()) {
    throw InputError("bad JSON at column " + std::to_string(start + result.Offset() + 1) + ": " +
                     rapidjson::GetParseError_En(result.Code()));
  }
  return line;
}

std::string_view text_of(const Member& member, const std::string& key) {
  if (member.present() && member.kind != Member::Kind::text) {
    throw InputError("'" + key + "' must be a string");
  }
  return member.text;
}

void fill_from_trec(Line& line, Document& document) {
  const bool blocks_or_null =
      line.contents.kind != Member::Kind::other && line.contents.text.empty();
  if (!blocks_or_null) {
    throw InputError("'contents' must be a list of blocks; plain text belongs under 'text'");
  }
  if (line.text.present() && !line.contents.present()) {
    throw InputError("has 'text' and no 'contents', so it needs --format jsonl");
  }
  const std::string_view date = line.published_date.text;
  document.values = {date.empty() ? line.date_block : date, line.type.text, line.author.text,
                     line.source.text};
  document.body = std::move(line.html_blocks);
  document.has_markup = true;
}

}  // namespace

Document parse_json_line(std::string& line, Format format) {
  Line members = parse_line(line);
  Document document;
  document.id = text_of(members.id, "id");
  document.title = text_of(members.title, "title");
  if (document.id.empty()) throw InputError("no 'id'");
  if (document.id.size() > max_id_bytes) throw InputError("an 'id' of more than 4 KiB, the limit");
  const bool looks_like_trec =
      !members.text.present() && (members.contents.present() || members.article_url.present());
  if (format == Format::trec || (format == Format::automatic && looks_like_trec)) {
    fill_from_trec(members, document);
  } else if (members.text.present()) {
    document.body = {text_of(members.text, "text")};
  } else {
    throw InputError(looks_like_trec ? "no 'text'; it looks like --format trec" : "no 'text'");
  }
  return document;
}

Document parse_text_file(std::string_view name, std::string_view bytes) {
  refuse_nul(bytes);
  Document document;
  document.id = name;
  document.body = {bytes};
  return document;
}

}  // namespace graphcode::text
