#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <unordered_map>

#include "forecheck/io/input_stream.hpp"
#include "forecheck/io/limits.hpp"
#include "forecheck/io/text_format.hpp"

namespace forecheck::reading {
namespace {

constexpr const char* kExpectedShape =
    "Give one flat object a line, or one array of flat objects, with null for a missing value.";

/// Past the brace that closes the object at `start`, unless the text stops short. An object that
/// is too deep ends there, for the parser to refuse.
std::optional<std::size_t> end_of_object(std::string_view text, std::size_t start) {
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

/// Python writes a missing number as a bare NaN, which is not JSON.
std::string with_null_for_nan(std::string_view object) {
  std::string text(object);
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\') {
      ++at;
    } else if (text[at] == '"') {
      in_string = !in_string;
    } else if (!in_string && text.compare(at, 3, "NaN") == 0) {
      text.replace(at, 3, "null");
    }
  }
  return text;
}

/// Reads one object at a time, through nlohmann's SAX interface, which keeps numbers as written.
class ObjectReader {
 public:
  struct Member {
    std::string key;
    std::string text;
  };

  const std::vector<Member>& read(std::string_view object, std::size_t line) {
    if (!is_utf8(object)) throw ChunkError(line, "", kNotUtf8, kNameTheEncoding);
    members_.clear();
    line_ = line;
    const bool may_hold_nan = object.find("NaN") != std::string_view::npos;
    const std::string mended = may_hold_nan ? with_null_for_nan(object) : "";
    if (may_hold_nan) object = mended;
    nlohmann::json::sax_parse(object.data(), object.data() + object.size(), this);
    return members_;
  }

  static bool null() { return true; }
  static bool binary(nlohmann::json::binary_t& /*unused*/) { return true; }
  bool boolean(bool value) { return string(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return string(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return string(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) { return string(text); }
  bool string(const std::string& text) {
    if (depth_ == 1) members_.back().text = text;
    return true;
  }
  bool key(const std::string& name) {
    if (depth_ == 1) members_.push_back({name, ""});
    return true;
  }
  bool start_object(std::size_t /*size*/) { return descend("{...}"); }
  bool start_array(std::size_t /*size*/) { return descend("[...]"); }
  bool end_object() {
    --depth_;
    return true;
  }
  bool end_array() { return end_object(); }
  [[nodiscard]] bool parse_error(std::size_t /*position*/, const std::string& token,
                                 const std::exception& /*error*/) const {
    throw ChunkError(line_, "", "the object is not valid JSON, near " + in_quotes(token),
                     kExpectedShape);
  }

 private:
  bool descend(const std::string& stand_in) {
    string(stand_in);
    if (++depth_ > kMaxJsonDepth) {
      throw ChunkError(line_, "", fmt::format("the JSON is over {} levels deep", kMaxJsonDepth),
                       kExpectedShape);
    }
    return true;
  }

  std::vector<Member> members_;
  std::size_t depth_ = 0;
  std::size_t line_ = 0;
};

/// Calls visit(members, line) for each whole object.
template <class Visit>
void for_each_object(std::string_view text, const Visit& visit) {
  ObjectReader reader;
  std::size_t line = 0;
  for (std::size_t start = text.find('{'); start != std::string_view::npos;) {
    const std::optional<std::size_t> end = end_of_object(text, start);
    if (!end) return;
    ++line;
    visit(reader.read(text.substr(start, *end - start), line), line);
    start = text.find('{', *end);
  }
}

class JsonFormat final : public TextFormat {
 public:
  explicit JsonFormat(std::unordered_map<std::string, std::size_t> columns)
      : columns_(std::move(columns)) {}

  std::size_t take_whole_rows(std::string_view text) override {
    std::size_t taken = 0;
    while (taken < text.size()) {
      const char c = text[taken];
      if (c == '{') {
        const std::optional<std::size_t> end = end_of_object(text, taken);
        if (!end) break;
        taken = *end;
      } else if (c == (in_array_ ? ']' : '[')) {
        in_array_ = !in_array_;
        ++taken;
      } else if (c == ',' || static_cast<unsigned char>(c) <= ' ') {
        ++taken;
      } else if (taken == 0) {
        throw ChunkError(1, "", "this is not a JSON object", kExpectedShape);
      } else {
        break;
      }
    }
    return taken;
  }

  void check_end(std::string_view rest) const override {
    if (in_array_ || !rest.empty()) {
      throw ChunkError(1, "", "the JSON stops short", "Check that the whole file was written.");
    }
  }

  void split(std::string_view rows, CellGrid& grid) const override {
    grid.start_copying();
    std::vector<const std::string*> cells;
    for_each_object(rows, [&](const auto& members, std::size_t line) {
      cells.assign(columns_.size(), nullptr);
      for (const auto& [key, text] : members) {
        const auto column = columns_.find(key);
        if (column != columns_.end() && std::exchange(cells[column->second], &text) != nullptr) {
          throw ChunkError(line, key, "the object has this key twice", "Remove one of the two.");
        }
      }
      ++grid.line_count;
      grid.add_row(grid.starts.size() - 1);
      for (const std::string* cell : cells) grid.copy_cell(cell ? *cell : std::string_view());
    });
  }

 private:
  std::unordered_map<std::string, std::size_t> columns_;
  bool in_array_ = false;
};

}  // namespace

bool looks_like_json(std::string_view head) {
  head = trimmed(head);
  // A stray first line is then refused as such, and not taken for the header of a CSV file.
  if (head.substr(head.find('\n') + 1).starts_with("{\"")) return true;
  if (head.starts_with('[')) head = trimmed(head.substr(1));
  return head == "]" || (head.starts_with('{') && trimmed(head.substr(1)).starts_with('"'));
}

TextLayout find_json_layout(std::string_view head) {
  TextLayout layout;
  std::unordered_map<std::string, std::size_t> columns;
  for_each_object(head, [&](const auto& members, std::size_t /*line*/) {
    for (const auto& member : members) {
      if (columns.emplace(member.key, columns.size()).second) {
        layout.columns.names.emplace_back(trimmed(member.key));
      }
    }
  });
  layout.format = std::make_unique<JsonFormat>(std::move(columns));
  return layout;
}

}  // namespace forecheck::reading
