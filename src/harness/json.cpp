#include "harness/json.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "core/printable.hpp"
#include "graphcode/errors.hpp"

namespace graphcode::harness {
namespace {

constexpr int max_json_depth = 32;
constexpr std::size_t max_keys = 1000;

/// Builds values from the reader's events. RapidJSON 1.1's own tree, in document.h, does not
/// compile with clang 19 or g++ 14.
class Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
 public:
  bool Null() { return add({}); }
  bool Bool(bool value) { return add(value); }
  bool Uint(unsigned value) { return add(value); }
  bool Uint64(std::uint64_t value) { return add(value); }
  bool Int(int value) { return add(static_cast<double>(value)); }
  bool Int64(std::int64_t value) { return add(static_cast<double>(value)); }
  bool Double(double value) { return add(value); }
  bool String(const char* text, rapidjson::SizeType length, bool) {
    return add(std::string(text, length));
  }
  bool StartArray() { return open(); }
  bool StartObject() { return open(); }

  bool EndArray(rapidjson::SizeType count) {
    Json array = Json::array();
    for (auto item = values_.end() - count; item != values_.end(); ++item)
      array.push(std::move(*item));
    return close(count, std::move(array));
  }

  bool EndObject(rapidjson::SizeType count) {
    if (count > max_keys) throw InputError("a JSON object with too many keys");
    const std::ptrdiff_t parts = std::ptrdiff_t{2} * count;
    Json object = Json::object();
    for (auto key = values_.end() - parts; key != values_.end(); key += 2)
      object.set(key->text(), std::move(key[1]));
    return close(parts, std::move(object));
  }

  Json finish() { return std::move(values_.back()); }

 private:
  bool add(Json value) {
    values_.push_back(std::move(value));
    return true;
  }

  bool open() {
    if (++depth_ > max_json_depth) throw InputError("JSON nested too deeply");
    return true;
  }

  bool close(std::size_t parts, Json whole) {
    --depth_;
    values_.resize(values_.size() - parts);
    return add(std::move(whole));
  }

  std::vector<Json> values_;  ///< Keys and values that wait for the end of their array or object.
  int depth_ = 0;
};

}  // namespace

std::string seven_digits(double value) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.7g", value);
  return text.data();
}

Json::Json(double value)
    : kind_(std::isfinite(value) ? Kind::number : Kind::null), number_(value) {}

Json Json::object(std::vector<Member> members) {
  Json json;
  json.kind_ = Kind::object;
  for (Member& member : members) json.set(member.first, std::move(member.second));
  return json;
}

Json Json::array() {
  Json json;
  json.kind_ = Kind::array;
  return json;
}

Json Json::parse(const std::string& text) {
  rapidjson::MemoryStream bytes(text.data(), text.size());
  rapidjson::EncodedInputStream<rapidjson::UTF8<>, rapidjson::MemoryStream> stream(bytes);
  Builder builder;
  const rapidjson::ParseResult result = rapidjson::Reader().Parse(stream, builder);
  if (result.IsError()) {
    throw InputError("bad JSON at byte " + std::to_string(result.Offset()) + ": " +
                     rapidjson::GetParseError_En(result.Code()));
  }
  return builder.finish();
}

void Json::set(const std::string& key, Json value) {
  const auto place = std::find(keys_.begin(), keys_.end(), key);
  if (place != keys_.end()) {
    items_[static_cast<std::size_t>(place - keys_.begin())] = std::move(value);
    return;
  }
  keys_.push_back(key);
  items_.push_back(std::move(value));
}

void Json::expect(Kind kind, const char* description) const {
  constexpr std::size_t shown = 40;
  if (kind_ != kind)
    throw InputError(std::string("expected ") + description + ", found " + line().substr(0, shown));
}

bool Json::flag() const {
  expect(Kind::boolean, "true or false");
  return count_ != 0;
}

std::uint64_t Json::count() const {
  expect(Kind::count, "a whole number");
  return count_;
}

double Json::number() const {
  if (kind_ == Kind::count) return static_cast<double>(count_);
  expect(Kind::number, "a number");
  return number_;
}

std::optional<double> Json::optional_number() const {
  return is_null() ? std::nullopt : std::optional(number());
}

const std::string& Json::text() const {
  expect(Kind::text, "text");
  return text_;
}

const std::vector<Json>& Json::items() const {
  expect(Kind::array, "a list");
  return items_;
}

const std::vector<std::string>& Json::keys() const {
  expect(Kind::object, "an object");
  return keys_;
}

const Json& Json::operator[](const std::string& key) const {
  static const Json null;
  const auto place = std::find(keys_.begin(), keys_.end(), key);
  return place == keys_.end() ? null : items_[static_cast<std::size_t>(place - keys_.begin())];
}

const Json& Json::at(const std::string& key) const {
  if (std::find(keys().begin(), keys_.end(), key) == keys_.end())
    throw InputError("the key '" + key + "' is missing");
  return (*this)[key];
}

template <typename Writer>
void Json::write(Writer& writer) const {
  const auto write_text = [&](const std::string& bytes) {
    const std::string valid = printable(bytes);
    writer.String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
  };
  if (kind_ == Kind::null) writer.Null();
  if (kind_ == Kind::boolean) writer.Bool(count_ != 0);
  if (kind_ == Kind::count) writer.Uint64(count_);
  if (kind_ == Kind::text) write_text(text_);
  if (kind_ == Kind::number) {
    const std::string digits = seven_digits(number_);
    writer.RawValue(digits.data(), digits.size(), rapidjson::kNumberType);
  }
  if (kind_ == Kind::array) {
    writer.StartArray();
    for (const Json& item : items_) item.write(writer);
    writer.EndArray();
  }
  if (kind_ == Kind::object) {
    writer.StartObject();
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      write_text(keys_[i]);
      items_[i].write(writer);
    }
    writer.EndObject();
  }
}

std::string Json::line() const {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer> writer(buffer);
  write(writer);
  return {buffer.GetString(), buffer.GetSize()};
}

std::string Json::pretty() const {
  rapidjson::StringBuffer buffer;
  rapidjson::PrettyWriter<rapidjson::StringBuffer> writer(buffer);
  writer.SetIndent(' ', 2);
  writer.SetFormatOptions(rapidjson::kFormatSingleLineArray);
  write(writer);
  return std::string(buffer.GetString(), buffer.GetSize()) + "\n";
}

}  // namespace graphcode::harness
