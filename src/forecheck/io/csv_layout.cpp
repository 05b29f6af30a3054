#include <fmt/format.h>

#include <cmath>
#include <compare>
#include <map>
#include <set>

#include "forecheck/io/limits.hpp"
#include "forecheck/io/text_format.hpp"

namespace forecheck::reading {
namespace {

/// A row near the top of the file that is not blank.
struct Line {
  std::vector<std::string> cells;  ///< Up to the last that is filled.
  std::size_t width = 0;           ///< With the empty ones that follow.
  std::size_t number = 0;
  std::size_t end = 0;
  bool comment = false;
};

std::string delimiters_to_try(const std::string& flag) {
  if (flag.empty()) return {',', ';', '\t', '|', kAlignedSpaces};
  if (flag == "tab" || flag == "\\t") return "\t";
  if (flag == "space") return {kAlignedSpaces};
  if (flag.size() == 1 && flag.find_first_of("\"\r\n") == std::string::npos) return flag;
  throw InputError(fmt::format("⟦--delimiter⟧ {} is not a delimiter", in_quotes(flag)),
                   "Give one character, or the word tab or space.");
}

std::vector<Line> first_lines(std::string_view head, char delimiter,
                              std::size_t count = kMaxRowsAboveHeader + 1) {
  std::vector<Line> lines;
  std::size_t start = 0;
  for (std::size_t number = 1; number <= count; ++number) {
    const bool comment = head.substr(start).starts_with('#');
    std::optional<std::size_t> end =
        comment ? std::nullopt : end_of_row(head, start, delimiter).end;
    if (!end) end = end_of_line(head, start);  // Titles and comments quote as they please.
    if (!end) break;
    Line line{cells_of_row(head.substr(start, *end - start), delimiter), 0, number, *end, comment};
    line.width = line.cells.size();
    while (!line.cells.empty() && line.cells.back().empty()) line.cells.pop_back();
    if (!line.cells.empty()) lines.push_back(std::move(line));
    start = *end;
  }
  return lines;
}

/// NumPy and gnuplot write the header as a comment.
void uncomment(Line& line, char delimiter) {
  std::string& first = line.cells.front();
  if (first == "#" && delimiter == kAlignedSpaces) {
    line.cells.erase(line.cells.begin());
    --line.width;
  } else if (first != "#") {
    first = std::string(trimmed(std::string_view(first).substr(1)));
  }
}

/// The commonest number of cells; among equals, that of the later rows.
std::size_t usual_width(const std::vector<Line>& lines) {
  std::map<std::size_t, std::size_t> counts;
  std::size_t usual = 0;
  for (const Line& line : lines) {
    if (line.comment) continue;
    const std::size_t count = ++counts[line.width];
    if (count >= counts[usual]) usual = line.width;
  }
  return usual;
}

/// How much a line looks like the header, weightiest reason first. A title may hold the expected
/// words too, but seldom in the shape of the data.
struct Merit {
  bool heads_a_table = false;
  std::size_t expected_names = 0;
  bool is_no_comment = false;
  bool fits_data = false;

  bool leads_data = false;  ///< Or a row that its decimal comma splits could pass for the header.

  auto operator<=>(const Merit&) const = default;
};

Merit merit_of(const Line& line, bool is_first, std::size_t data_width,
               const TextOptions& options) {
  std::set<std::string_view> expected;
  bool has_fraction = false;
  for (const std::string& cell : line.cells) {
    if (options.is_expected(cell)) {
      expected.insert(cell);
    } else if (const std::optional<double> number = parse_number(cell)) {
      has_fraction = has_fraction || (0 < *number && *number < 1);
    }
  }
  // A row of data may hold a usual name too, such as "y" for yes.
  if (has_fraction && !is_first) expected.clear();
  // One cell over is a trailing delimiter. One under is a habit of some exporters.
  const bool has_short_rows = is_first && data_width > 1 && line.cells.size() == data_width + 1;
  const bool fits = (line.cells.size() <= data_width || (has_short_rows && expected.size() > 1)) &&
                    data_width <= line.width + 1;
  return {.heads_a_table = fits && expected.size() > 1,
          .expected_names = line.comment && !fits ? 0 : expected.size(),
          .is_no_comment = !line.comment,
          .fits_data = fits && line.cells.size() > 1,
          .leads_data = is_first && fits && line.cells.size() > 1};
}

/// How many expected columns hold a number with a fraction, if the names start at this cell.
std::size_t expected_fractions(const Names& names, const std::vector<const Line*>& rows,
                               std::size_t first_cell, const TextOptions& options) {
  std::size_t count = 0;
  for (std::size_t i = first_cell; const std::string& name : names) {
    const auto has_fraction = [cell = i++](const Line* row) {
      const double number =
          cell < row->cells.size() ? parse_number(row->cells[cell]).value_or(0) : 0;
      return number != std::floor(number);
    };
    if (options.is_expected(name) && std::ranges::any_of(rows, has_fraction)) ++count;
  }
  return count;
}

/// Where the cell stands that every row has and the header lacks: first, as R writes the names of
/// rows, or last. Neither, unless the cells show which, since an unquoted comma looks the same.
std::optional<std::size_t> place_of_unnamed(const Names& names,
                                            const std::vector<const Line*>& rows, bool may_be_split,
                                            const TextOptions& options) {
  std::set<std::string_view> firsts;
  for (const Line* row : rows) firsts.insert(row->cells.front());
  const bool are_names = firsts.size() == rows.size() && !firsts.contains("");
  const std::size_t if_first = expected_fractions(names, rows, 1, options);
  const std::size_t if_last = expected_fractions(names, rows, 0, options);
  if (are_names && if_first >= if_last && (if_first > 0 || !may_be_split)) return 0;
  if (if_last > if_first && (if_first == 0 || !are_names)) return names.size();
  return std::nullopt;
}

/// Allows for a header that is one cell longer or shorter than every one of the first rows.
void settle_row_habit(std::string_view head, const std::vector<Line>& lines, char delimiter,
                      const TextOptions& options, TextLayout& layout) {
  Names& names = layout.columns.names;
  std::vector<const Line*> rows;
  std::size_t header_width = 0;
  for (const Line& line : lines) {
    if (line.number == layout.columns.header_lines) header_width = line.width;
    if (line.number > layout.columns.header_lines && !line.comment) rows.push_back(&line);
  }
  const auto differs = [&](const Line* row) { return row->width != rows.front()->width; };
  if (rows.size() < 2 || std::ranges::any_of(rows, differs)) return;
  const std::size_t width = rows.front()->width;
  const auto is_full = [&](const Line* row) { return row->cells.size() == width; };
  // Among spaces, a cell too few is as likely a name of two words, or a gap in the middle.
  if (width + 1 == names.size() && width > 1 && delimiter != kAlignedSpaces) {
    layout.format = std::make_unique<CsvFormat>(delimiter, width + 1, 0, RowHabit::kLacksLastCell);
  } else if (width == header_width + 1 && header_width == names.size() && header_width > 1 &&
             std::ranges::any_of(rows, is_full)) {
    const bool may_be_split =
        delimiter == ',' && !head.substr(layout.header_bytes).starts_with('"');
    const std::optional<std::size_t> place = place_of_unnamed(names, rows, may_be_split, options);
    if (!place) return;
    names.emplace(names.begin() + static_cast<std::ptrdiff_t>(*place));
    layout.format = std::make_unique<CsvFormat>(delimiter, width, 0, RowHabit::kHasUnnamedCell);
  }
}

/// Goes by the numbers in the first rows whose mark can only be a decimal one.
void settle_decimal_marks(const std::vector<Line>& lines, char delimiter, Layout& layout) {
  const auto is_used = [&](char mark) {
    const auto is_decimal = [mark](const std::string& cell) {
      return cell.find(mark) != std::string::npos && !may_group_thousands(cell, mark) &&
             parse_number(cell.substr(0, cell.find('%')));
    };
    return std::ranges::any_of(lines, [&](const Line& line) {
      return line.number > layout.header_lines && !line.comment &&
             std::ranges::any_of(line.cells, is_decimal);
    });
  };
  layout.point_may_group = is_used(',');
  layout.comma_may_group = delimiter != ';' || (!layout.point_may_group && is_used('.'));
}

/// The layout of a file that plainly starts with its header, which spares each of a hub's many
/// files the search. No quoted cell of it holds a comma, which could be a decimal one.
std::optional<TextLayout> plain_layout(std::string_view head, const TextOptions& options) {
  constexpr std::size_t kLinesTried = 8;
  constexpr std::size_t kNamesEnough = 4;
  constexpr std::size_t kBytesTried = 128 * kMaxRowsAboveHeader;
  if (!options.delimiter.empty()) return std::nullopt;
  const std::vector<Line> lines = first_lines(head, ',', kLinesTried);
  const auto is_plain = [&](const Line& line) {
    return !line.comment && line.width == lines[0].cells.size();
  };
  if (lines.size() < kLinesTried || !std::ranges::all_of(lines, is_plain) ||
      merit_of(lines[0], true, lines[0].width, options).expected_names < kNamesEnough)
    return std::nullopt;
  head = head.substr(0, kBytesTried);
  for (std::size_t open = head.find('"'); open != std::string_view::npos;) {
    const std::size_t close = std::min(head.find('"', open + 1), head.size());
    if (head.substr(open, close - open).find(',') != std::string_view::npos) return std::nullopt;
    open = head.find('"', close + 1);
  }
  TextLayout layout{
      {lines[0].cells, 1, 0}, std::make_unique<CsvFormat>(',', lines[0].width, 0), lines[0].end};
  settle_decimal_marks(lines, ',', layout.columns);
  return layout;
}

}  // namespace

TextLayout find_csv_layout(std::string_view head, const TextOptions& options) {
  if (std::optional<TextLayout> plain = plain_layout(head, options)) return std::move(*plain);
  TextLayout layout;
  std::optional<Merit> best;  // Among equals, the first delimiter and the first line.
  std::size_t last_line = 0;
  for (const char delimiter : delimiters_to_try(options.delimiter)) {
    std::vector<Line> lines = first_lines(head, delimiter);
    const std::size_t data_width = usual_width(lines);
    std::size_t titles = 0;
    bool improved = false;
    for (Line& line : lines) {
      if (line.comment) uncomment(line, delimiter);
      const Merit found = merit_of(line, titles == 0, data_width, options);
      if (!line.cells.empty() && (!best || found > *best)) {
        best = found;
        improved = true;
        const std::size_t named = line.cells.size();
        layout = {{line.cells, line.number, titles},
                  std::make_unique<CsvFormat>(delimiter, named, line.width - named),
                  line.end};
      }
      if (!line.comment) ++titles;
    }
    if (improved) {
      settle_decimal_marks(lines, delimiter, layout.columns);
      settle_row_habit(head, lines, delimiter, options, layout);
    }
    last_line = std::max(last_line, lines.empty() ? 0 : lines.back().number);
  }
  // So many titles or comments that the table itself was not reached.
  const bool has_no_table = best && !best->fits_data && best->expected_names == 0;
  if (has_no_table && last_line > kMaxRowsAboveHeader) return {};
  return layout;
}

}  // namespace forecheck::reading
