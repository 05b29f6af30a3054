#include <unordered_map>

#include "forecheck/io/text_format.hpp"

namespace forecheck::reading {
namespace {

[[noreturn]] void refuse_stray_text() {
  throw ChunkError(1, "", "this is not a JSON object", kExpectedJson);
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
        const std::optional<std::size_t> end = end_of_nest(text, taken);
        if (!end) break;
        taken = *end;
      } else if (c == (in_array_ ? ']' : '[')) {
        in_array_ = !in_array_;
        ++taken;
      } else if (c == ',' || static_cast<unsigned char>(c) <= ' ') {
        ++taken;
      } else if (taken == 0) {
        refuse_stray_text();
      } else {
        break;
      }
    }
    return taken;
  }

  void check_end(std::string_view rest) const override {
    if (in_array_ || !rest.empty()) refuse_short_json(1);
  }

  void split(std::string_view rows, CellGrid& grid) const override {
    grid.start_copying();
    grid.has_nested = false;
    std::vector<const JsonField*> cells;
    for_each_object(rows, [&](const std::vector<JsonField>& fields, std::size_t line) {
      cells.assign(columns_.size(), nullptr);
      for (const JsonField& field : fields) {
        const auto column = columns_.find(field.path);
        if (column != columns_.end()) place(field, cells[column->second], line);
        grid.has_nested = grid.has_nested || field.is_nested;
      }
      ++grid.line_count;
      grid.add_row(grid.starts.size() - 1);
      for (const JsonField* cell : cells) grid.copy_cell(cell ? cell->text : std::string_view());
    });
  }

 private:
  /// A key that has a dot of its own comes before a path that is spelled the same.
  static void place(const JsonField& field, const JsonField*& cell, std::size_t line) {
    if (cell != nullptr && cell->is_in_top == field.is_in_top &&
        (field.is_in_top || cell->text != field.text)) {
      throw ChunkError(line, field.path, "the object has this key twice", "Remove one of the two.");
    }
    if (cell == nullptr || field.is_in_top) cell = &field;
  }

  std::unordered_map<std::string, std::size_t> columns_;
  bool in_array_ = false;
};

}  // namespace

bool looks_like_json(std::string_view head) {
  head = trimmed(head);
  // A stray first line is then refused as such, and not taken for the header of a CSV file.
  if (head.substr(head.find('\n') + 1).starts_with("{\"")) return true;
  if (head.starts_with("//") || head.starts_with("/*"))
    head = trimmed(head.substr(head.find('\n') + 1));
  if (head.starts_with('[')) head = trimmed(head.substr(1));
  return head == "]" || (head.starts_with('{') && trimmed(head.substr(1)).starts_with('"'));
}

TextLayout find_json_layout(std::string_view head, const TextOptions& options) {
  if (trimmed(head).substr(0, 1).find_first_not_of("{[") == 0) refuse_stray_text();
  // Logs hold embeddings, and maps whose keys are tokens. Those cost nothing unless they are named.
  std::size_t room_for_unnamed_paths = 500;
  TextLayout layout;
  std::unordered_map<std::string, std::size_t> columns;
  for_each_object(head, [&](const std::vector<JsonField>& fields, std::size_t /*line*/) {
    for (const JsonField& field : fields) {
      if (columns.contains(field.path)) continue;
      if (!field.is_in_top && !options.is_expected(field.path)) {
        if (field.is_in_list || room_for_unnamed_paths == 0) continue;
        --room_for_unnamed_paths;
      }
      columns.emplace(field.path, columns.size());
      layout.columns.names.emplace_back(trimmed(field.path));
    }
  });
  layout.format = std::make_unique<JsonFormat>(std::move(columns));
  return layout;
}

}  // namespace forecheck::reading
