#pragma once

#include <functional>
#include <optional>

#include "forecheck/io/decoder.hpp"

namespace forecheck::reading {

/// How a file's text divides into rows and cells. Faults are thrown as ChunkError.
class TextFormat {
 public:
  virtual ~TextFormat() = default;

  /// How many bytes at the start of `text` are whole, well-formed rows. Throws if the very first
  /// row is malformed. Sees the file once, in order.
  [[nodiscard]] virtual std::size_t take_whole_rows(std::string_view text) = 0;

  /// Throws unless the file may end with `rest` left over.
  virtual void check_end(std::string_view rest) const = 0;

  /// Called from several threads at once. The grid may point into `rows`.
  virtual void split(std::string_view rows, CellGrid& grid) const = 0;
};

/// What the start of a file says about the rest.
struct TextLayout {
  Layout columns;
  std::unique_ptr<TextFormat> format;
  std::size_t header_bytes = 0;  ///< Up to the first row of data.
};

/// One of the tables in a file: a workbook's sheet, a JSON document's array, a page's table.
struct TableOffer {
  std::string name;
  std::size_t expected_names = 0;
  /// Whether its expected columns hold a number, as a record does and most metadata does not.
  bool has_number = true;
  std::size_t size = 0;
};

[[nodiscard]] std::size_t count_expected(const Names& names, const TextOptions& options);

/// The table that the options name, or else the one that has the columns. Throws InputError if
/// several do. With nothing else to go by, takes the largest, whose columns the user is then shown.
[[nodiscard]] std::size_t choose_table(std::span<const TableOffer> tables, const std::string& file,
                                       const TextOptions& options);

inline constexpr const char* kExpectedJson =
    "Give one object a line, or one array of objects, with null for a missing value.";

/// Past the bracket that closes the object or array at `start`, unless the text stops short. One
/// that is too deep ends there, for the parser to refuse.
[[nodiscard]] std::optional<std::size_t> end_of_nest(std::string_view text, std::size_t start);

/// A value at any depth of an object.
struct JsonField {
  std::string path;         ///< The keys and the places in arrays that lead to it, joined by dots.
  std::string text;         ///< For an object or an array, it starts with kNestedMark.
  bool is_nested = false;   ///< It is an object or an array.
  bool is_in_top = false;   ///< It is a member of the outermost object.
  bool is_in_list = false;  ///< An array is on the way to it.
};

/// Calls visit(fields, line) for each whole object, up to `most`. Numbers are kept as written.
/// Throws ChunkError unless they are valid.
void for_each_object(std::string_view text,
                     const std::function<void(const std::vector<JsonField>&, std::size_t)>& visit,
                     std::size_t most = SIZE_MAX);

[[noreturn]] void refuse_short_json(std::size_t line);

[[nodiscard]] bool looks_like_json(std::string_view head);

/// For JSON Lines or an array of objects. Each object is a row, and the columns are the keys and
/// the dotted paths that occur in `head`.
[[nodiscard]] TextLayout find_json_layout(std::string_view head, const TextOptions& options);

/// Whether the file may be a single object, which holds the table.
[[nodiscard]] bool may_be_json_document(std::string_view head);

/// That table, as objects. Returns the text as it is if it proves to be no single object.
[[nodiscard]] std::string rows_of_json_document(std::string text, const std::string& file,
                                                const TextOptions& options);

/// `header_bytes` is where the header would end if the file were delimited text.
[[nodiscard]] bool looks_like_markdown(std::string_view head, std::string_view path,
                                       std::size_t header_bytes);

/// The page's table, with a blank line in place of each other line.
[[nodiscard]] std::string markdown_as_csv(std::string_view text, const std::string& file,
                                          const TextOptions& options);

/// Finds the header, and the delimiter unless the options give it. No names if there is no header.
[[nodiscard]] TextLayout find_csv_layout(std::string_view head, const TextOptions& options);

/// As a delimiter, any run of spaces and tabs.
inline constexpr char kAlignedSpaces = ' ';

/// Where a row ends, past its line end; no end if it is misquoted or the text stops short.
struct RowEnd {
  std::optional<std::size_t> end = {};
  bool misquoted = false;
};
[[nodiscard]] RowEnd end_of_row(std::string_view text, std::size_t start, char delimiter);

/// The same, with no regard to quotes.
[[nodiscard]] std::optional<std::size_t> end_of_line(std::string_view text, std::size_t start);

[[nodiscard]] Names cells_of_row(std::string_view row, char delimiter);

/// How some exporters make every row differ from the header.
enum class RowHabit : std::uint8_t { kNone, kLacksLastCell, kHasUnnamedCell };

/// Rows of delimited text, under a header of `width` cells and `unnamed` empty ones after them.
class CsvFormat final : public TextFormat {
 public:
  CsvFormat(char delimiter, std::size_t width, std::size_t unnamed,
            RowHabit habit = RowHabit::kNone)
      : delimiter_(delimiter), width_(width), unnamed_(unnamed), habit_(habit) {}

  [[nodiscard]] std::size_t take_whole_rows(std::string_view text) override;
  void check_end(std::string_view rest) const override;
  void split(std::string_view rows, CellGrid& grid) const override;

  /// The general path, which the fast one must equal.
  void split_any(std::string_view rows, CellGrid& grid) const;

 private:
  char delimiter_;
  std::size_t width_;
  std::size_t unnamed_;
  RowHabit habit_;
};

/// The fast path: splits rows in place if they have no quotes, end in LF or CRLF, are none of
/// them blank and all have `width` cells. Otherwise returns false, and split_any must do it.
[[nodiscard]] bool split_plain_csv(std::string_view rows, char delimiter, std::size_t width,
                                   CellGrid& grid);

}  // namespace forecheck::reading
