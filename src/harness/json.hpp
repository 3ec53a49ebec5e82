#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace graphcode::harness {

/// A JSON value whose objects keep their order. It keeps RapidJSON in one file.
/// Reading a value as what it is not throws InputError.
class Json {
 public:
  using Member = std::pair<std::string, Json>;

  // NOLINTBEGIN(google-explicit-constructor)
  Json() = default;
  Json(bool value) : kind_(Kind::boolean), count_(value ? 1 : 0) {}
  Json(double value);  ///< Null unless finite.
  Json(std::string value) : kind_(Kind::text), text_(std::move(value)) {}
  Json(const char* value) : Json(std::string(value)) {}
  template <typename T, typename = std::enable_if_t<std::is_integral_v<T>>>
  Json(T count) : kind_(Kind::count), count_(static_cast<std::uint64_t>(count)) {}
  template <typename T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
  // NOLINTEND(google-explicit-constructor)

  static Json object(std::vector<Member> members = {});
  template <typename Map>
  static Json object_of(const Map& map) {
    return object(std::vector<Member>(map.begin(), map.end()));
  }
  static Json array();
  template <typename Range>
  static Json array_of(const Range& values) {
    Json list = array();
    for (const auto& value : values) list.push(value);
    return list;
  }
  static Json parse(const std::string& text);

  void push(Json value) { items_.push_back(std::move(value)); }
  void set(const std::string& key, Json value);

  bool is_null() const { return kind_ == Kind::null; }
  bool is_text() const { return kind_ == Kind::text; }
  bool flag() const;
  std::uint64_t count() const;
  double number() const;
  std::optional<double> optional_number() const;
  const std::string& text() const;
  const std::vector<Json>& items() const;
  const std::vector<std::string>& keys() const;
  /// Null if the key is missing.
  const Json& operator[](const std::string& key) const;
  /// Throws if the key is missing.
  const Json& at(const std::string& key) const;

  /// Strict JSON, with text made printable() and fractions to seven digits.
  std::string line() const;
  std::string pretty() const;

 private:
  enum class Kind : std::uint8_t { null, boolean, count, number, text, array, object };

  void expect(Kind kind, const char* description) const;
  template <typename Writer>
  void write(Writer& writer) const;

  Kind kind_ = Kind::null;
  std::uint64_t count_ = 0;
  double number_ = 0;
  std::string text_;
  std::vector<std::string> keys_;  ///< Of an object, whose values are `items_`.
  std::vector<Json> items_;
};

/// A number as result files spell it.
std::string seven_digits(double value);

}  // namespace graphcode::harness
