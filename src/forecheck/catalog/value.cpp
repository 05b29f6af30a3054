#include "forecheck/catalog/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::catalog {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";
constexpr std::string_view kPunctuation = ",()[]";

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

class Parser {
 public:
  explicit Parser(std::string_view spec) : spec_(spec) {}

  Value whole() {
    Value result = value(1);
    skip_spaces();
    if (at_ < spec_.size()) fail("nothing more");
    return result;
  }

 private:
  Value value(std::size_t depth) {
    if (depth > kMaxSpecDepth) {
      throw InputError(fmt::format("{} is nested too deeply", in_quotes(spec_)),
                       fmt::format("The limit is {} levels of brackets.", kMaxSpecDepth));
    }
    if (take('[')) return {.form = Value::Form::kList, .items = items(']', depth)};
    if (take('"') || take('\'')) return {.text = quoted(spec_[at_ - 1])};
    std::string text = word();
    if (!take('(')) return {.text = std::move(text)};
    return {.form = Value::Form::kCall, .text = std::move(text), .items = items(')', depth)};
  }

  std::vector<Value> items(char closer, std::size_t depth) {
    std::vector<Value> found;
    while (!take(closer)) {
      std::string name = closer == ')' ? key() : "";
      found.push_back(value(depth + 1));
      found.back().key = std::move(name);
      if (take(closer)) break;
      if (!take(',')) fail(fmt::format("a comma or {}", closer));
    }
    return found;
  }

  /// Empty if the argument has none, which the catalog can explain better than the parser.
  std::string key() {
    const std::size_t start = at_;
    while (at_ < spec_.size() && is_name_character(spec_[at_])) ++at_;
    std::string name(spec_.substr(start, at_ - start));
    if (!name.empty() && take('=')) return name;
    at_ = start;
    return "";
  }

  std::string word() {
    const std::size_t end = std::min(spec_.find_first_of(kPunctuation, at_), spec_.size());
    const std::string_view text = spec_.substr(at_, end - at_);
    if (text.empty()) fail("a name or a value");
    at_ = end;
    return std::string(text.substr(0, text.find_last_not_of(kSpaces) + 1));
  }

  std::string quoted(char quote) {
    std::string text;
    while (at_ < spec_.size() && spec_[at_] != quote) {
      const char c = spec_[at_++];
      text += c == '\\' && at_ < spec_.size() ? escaped() : c;
    }
    if (!take(quote)) fail(fmt::format("a closing {}", quote));
    return text;
  }

  /// A backslash that starts no known escape stands for itself.
  char escaped() {
    const char c = spec_[at_];
    if (c == '\\' || c == '"' || c == '\'' || c == 'n') {
      ++at_;
      return c == 'n' ? '\n' : c;
    }
    if (c != 'x' || at_ + 3 > spec_.size()) return '\\';
    unsigned char byte = 0;
    const char* digits = spec_.data() + at_ + 1;
    if (std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) return '\\';
    at_ += 3;
    return static_cast<char>(byte);
  }

  void skip_spaces() { at_ = std::min(spec_.find_first_not_of(kSpaces, at_), spec_.size()); }

  bool take(char c) {
    skip_spaces();
    if (at_ == spec_.size() || spec_[at_] != c) return false;
    ++at_;
    return true;
  }

  [[noreturn]] void fail(std::string_view expected) const {
    const std::string place = at_ == spec_.size() ? "the end" : in_quotes(spec_.substr(at_));
    throw InputError(
        fmt::format("cannot read {}: expected {} at {}", in_quotes(spec_), expected, place),
        "Write name or name(key=value, key=[a, b]), and quote text that holds , ( ) [ or ].");
  }

  std::string_view spec_;
  std::size_t at_ = 0;
};

enum class Bytes : std::uint8_t { kAscii, kAny };

std::string write_text(const std::string& text, Bytes bytes) {
  const auto is_plain = [](char c) {
    return is_name_character(c) || std::string_view(".+-/").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string out = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '\\' || c == '"' || c == '\n') {
      out += {'\\', c == '\n' ? 'n' : c};
    } else if (bytes == Bytes::kAscii && (byte < 0x20 || byte >= 0x7f)) {
      out += fmt::format("\\x{:02x}", byte);
    } else {
      out += c;
    }
  }
  return out + '"';
}

std::string write(const Value& value, Bytes bytes) {
  if (value.form == Value::Form::kText) return write_text(value.text, bytes);
  std::vector<std::string> parts;
  parts.reserve(value.items.size());
  for (const Value& item : value.items) {
    parts.push_back((item.key.empty() ? "" : item.key + "=") + write(item, bytes));
  }
  if (value.form == Value::Form::kList) return "[" + join(parts, ", ") + "]";
  return parts.empty() ? write_text(value.text, bytes) : value.text + "(" + join(parts, ", ") + ")";
}

}  // namespace

Value parse_spec(std::string_view spec) {
  if (spec.size() > kMaxSpecBytes) {
    throw InputError(fmt::format("{} is too long", in_quotes(spec)),
                     fmt::format("The limit is {} bytes.", with_commas(kMaxSpecBytes)));
  }
  return Parser(spec).whole();
}

std::string_view leading_name(std::string_view spec) {
  spec.remove_prefix(std::min(spec.find_first_not_of(' '), spec.size()));
  return spec.substr(0, spec.find_first_of("( "));
}

std::string write_spec(const Value& value) { return write(value, Bytes::kAscii); }

std::string label_of(const Value& value) { return printable_start(write(value, Bytes::kAny), 90); }

}  // namespace forecheck::catalog
