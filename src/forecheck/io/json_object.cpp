#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "forecheck/io/dictionary.hpp"
#include "forecheck/io/input_stream.hpp"
#include "forecheck/io/limits.hpp"
#include "forecheck/io/text_format.hpp"

namespace forecheck::reading {
namespace {

/// Whether the text starts with the escape of half a surrogate pair, whose second digit is given.
bool starts_with_surrogate(std::string_view text, std::string_view second_digits) {
  return text.size() >= 6 && (text.starts_with("\\ud") || text.starts_with("\\uD")) &&
         second_digits.find(text[3]) != std::string_view::npos;
}

/// Python and JavaScript write three things that the parser refuses: NaN, Infinity, and half of a
/// surrogate pair, where a text was cut short. The last two become text, as they are spelled.
std::string as_strict_json(std::string_view text) {
  std::string strict;
  bool in_string = false;
  const auto replace = [&](std::size_t count, std::string_view with) {
    strict += with;
    text.remove_prefix(std::min(count, text.size()));
  };
  while (!text.empty()) {
    if (starts_with_surrogate(text, "89abAB") &&
        starts_with_surrogate(text.substr(6), "cdefCDEF")) {
      replace(12, text.substr(0, 12));
    } else if (text.front() == '\\') {
      replace(2, starts_with_surrogate(text, "89abcdefABCDEF") ? "\\\\u" : text.substr(0, 2));
    } else if (!in_string && text.starts_with("NaN")) {
      replace(3, "null");
    } else if (!in_string && text.starts_with("Infinity")) {
      replace(8, R"("Infinity")");
    } else if (!in_string && text.starts_with("-Infinity")) {
      replace(9, R"("-Infinity")");
    } else {
      in_string = in_string != (text.front() == '"');
      replace(1, text.substr(0, 1));
    }
  }
  return strict;
}

/// Takes the events of nlohmann's SAX interface.
class FieldCollector {
 public:
  FieldCollector(std::vector<JsonField>& fields, std::size_t line) : fields_(fields), line_(line) {}

  bool parse(std::string_view object) {
    fields_.clear();
    nests_.clear();
    path_bytes_ = 0;
    return nlohmann::json::sax_parse(object.data(), object.data() + object.size(), this);
  }
  [[nodiscard]] const std::string& faulty_token() const noexcept { return faulty_token_; }

  bool null() { return string(""); }
  static bool binary(nlohmann::json::binary_t& /*unused*/) { return true; }
  bool boolean(bool value) { return string(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return string(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return string(std::to_string(value)); }
  bool number_float(double /*value*/, std::string text) {
    // The parser has put the decimal mark of the process's locale in place of the point.
    const std::size_t mark = text.find_first_not_of("0123456789+-eE");
    if (mark != std::string::npos) text[mark] = '.';
    return string(text);
  }
  bool string(std::string_view text) {
    Nest& nest = nests_.back();
    if (nest.is_array) key(std::to_string(nest.items++));
    // A long key over a long array would otherwise take memory as their product.
    path_bytes_ += path_.size();
    if (path_bytes_ > kMostPathBytes) {
      throw ChunkError(line_, "", "the object's nested keys are too many and too long",
                       "Leave out the nested values that are not needed.");
    }
    fields_.push_back({path_, std::string(text), false, nests_.size() == 1, nest.is_in_list});
    digest_ = scrambled(digest_ + fingerprint(text)) + fingerprint(path_);
    return true;
  }
  bool key(std::string_view name) {
    path_.resize(nests_.back().prefix);
    path_ += name;
    return true;
  }
  bool start_object(std::size_t /*size*/) { return descend(false); }
  bool start_array(std::size_t /*size*/) { return descend(true); }
  bool end_object() {
    // With its digest, rows that differ only inside it are not taken for repeats.
    if (nests_.size() == 2) fields_[nests_.back().field].text += std::to_string(digest_);
    nests_.pop_back();
    return true;
  }
  bool end_array() { return end_object(); }
  bool parse_error(std::size_t /*position*/, const std::string& token,
                   const std::exception& /*error*/) {
    faulty_token_ = token;
    return false;
  }

 private:
  static constexpr std::size_t kMostPathBytes = 64 * kMaxRowBytes;

  struct Nest {
    std::size_t prefix = 0;  ///< The length of its path, with the dot.
    std::size_t field = 0;
    bool is_array = false;
    bool is_in_list = false;
    std::size_t items = 0;
  };

  bool descend(bool is_array) {
    if (nests_.size() == kMaxJsonDepth) {
      throw ChunkError(line_, "", fmt::format("the JSON is over {} levels deep", kMaxJsonDepth),
                       kExpectedJson);
    }
    if (nests_.empty()) {
      nests_.push_back({.is_array = is_array});
      return true;
    }
    if (nests_.size() == 1) digest_ = 0;
    string(std::string{kNestedMark, is_array ? '[' : '{'});
    fields_.back().is_nested = true;
    path_ += '.';
    const bool is_in_list = is_array || nests_.back().is_in_list;
    nests_.push_back({path_.size(), fields_.size() - 1, is_array, is_in_list});
    return true;
  }

  std::vector<JsonField>& fields_;
  std::size_t line_;
  std::vector<Nest> nests_;
  std::string path_;
  std::size_t path_bytes_ = 0;
  std::uint64_t digest_ = 0;
  std::string faulty_token_;
};

}  // namespace

std::optional<std::size_t> end_of_nest(std::string_view text, std::size_t start) {
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t at = start; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      at += c == '\\' ? 1 : 0;
    } else if (c == '{' || c == '[') {
      if (++depth > kMaxJsonDepth) return at + 1;
    } else if ((c == '}' || c == ']') && --depth == 0) {
      return at + 1;
    }
  }
  return std::nullopt;
}

void for_each_object(std::string_view text,
                     const std::function<void(const std::vector<JsonField>&, std::size_t)>& visit,
                     std::size_t most) {
  std::vector<JsonField> fields;
  for (std::size_t line = 1, start = text.find('{'); line <= most && start < text.size(); ++line) {
    const std::optional<std::size_t> end = end_of_nest(text, start);
    if (!end) return;
    const std::string_view object = text.substr(start, *end - start);
    if (!is_utf8(object)) throw ChunkError(line, "", kNotUtf8, kNameTheEncoding);
    FieldCollector collector(fields, line);
    if (!collector.parse(object) && !collector.parse(as_strict_json(object))) {
      throw ChunkError(line, "",
                       "the object is not valid JSON, near " + in_quotes(collector.faulty_token()),
                       kExpectedJson);
    }
    visit(fields, line);
    start = text.find('{', *end);
  }
}

void refuse_short_json(std::size_t line) {
  throw ChunkError(line, "", "the JSON stops short", "Check that the whole file was written.");
}

}  // namespace forecheck::reading
