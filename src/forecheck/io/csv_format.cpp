#include <fmt/format.h>

#include <utility>

#include "forecheck/io/text_format.hpp"

namespace forecheck::reading {
namespace {

bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool is_blank(char c) { return c == ' ' || c == '\t'; }
bool separates(char c, char delimiter) {
  return delimiter == kAlignedSpaces ? is_blank(c) : c == delimiter;
}

std::size_t closing_quote(std::string_view text, std::size_t opening) {
  for (std::size_t at = opening + 1; at + 1 < text.size(); ++at) {
    if (text[at] != '"') continue;
    if (text[at + 1] != '"') return at;
    ++at;
  }
  return std::string_view::npos;
}

bool cell_ends_at(std::string_view text, std::size_t at, char delimiter) {
  while (at < text.size() && is_blank(text[at]) && !separates(text[at], delimiter)) ++at;
  return at == text.size() || separates(text[at], delimiter) || is_line_end(text[at]);
}

std::size_t skip_padding(std::string_view text, std::size_t at, char delimiter) {
  const char kept = delimiter == kAlignedSpaces ? '\0' : delimiter;
  while (at < text.size() && is_blank(text[at]) && text[at] != kept) ++at;
  return at;
}

/// Fills `cell` with what the quotes hold, and returns the place after the closing one. A lone
/// quote that does not end the cell is part of it.
std::size_t unquote(std::string_view text, std::size_t opening, char delimiter, std::string& cell) {
  cell.clear();
  for (std::size_t at = opening + 1;; cell += '"') {
    const std::size_t quote = text.find('"', at);
    if (quote >= text.size() - 1) return text.size();
    cell += text.substr(at, quote - at);
    at = quote + 1;
    if (text[at] == '"') {
      ++at;
    } else if (cell_ends_at(text, at, delimiter)) {
      return at;
    }
  }
}

/// Copies the cell at `start`, and returns the place of the delimiter or line end after it. If the
/// text stops short, it copies nothing and returns the text's size.
std::size_t copy_cell(std::string_view text, std::size_t start, char delimiter, CellGrid& grid,
                      std::string& unquoted) {
  const bool quoted = text[start] == '"';
  std::size_t end = quoted ? unquote(text, start, delimiter, unquoted) : start;
  while (end < text.size() && !separates(text[end], delimiter) && !is_line_end(text[end])) ++end;
  if (end == text.size()) return end;
  std::string_view cell = quoted ? unquoted : text.substr(start, end - start);
  while (!quoted && !cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
  grid.copy_cell(cell);
  return end;
}

/// Copies every cell into the grid, and returns how many of them each line has. If `pads`, each
/// line that is not blank gets an empty one more.
std::vector<std::size_t> copy_cells(std::string_view rows, char delimiter, CellGrid& grid,
                                    bool pads = false) {
  grid.start_copying();
  std::vector<std::size_t> widths;
  std::string unquoted;
  std::size_t cells = 0;
  for (std::size_t at = 0; (at = skip_padding(rows, at, delimiter)) < rows.size(); ++at) {
    const bool follows_delimiter = cells > 0 && delimiter != kAlignedSpaces;
    if (follows_delimiter || !is_line_end(rows[at])) {
      at = copy_cell(rows, at, delimiter, grid, unquoted);
      if (at == rows.size()) break;
      ++cells;
    }
    if (!is_line_end(rows[at])) continue;
    if (pads && cells > 0) {
      grid.copy_cell("");
      ++cells;
    }
    widths.push_back(std::exchange(cells, 0));
    if (rows.substr(at).starts_with("\r\n")) ++at;
  }
  return widths;
}

std::string_view cell_at(const CellGrid& grid, std::size_t index) {
  return trimmed(
      grid.text.substr(grid.starts[index], grid.starts[index + 1] - grid.starts[index] - 1));
}

}  // namespace

std::optional<std::size_t> end_of_line(std::string_view text, std::size_t start) {
  while (start < text.size() && !is_line_end(text[start])) ++start;
  const std::string_view rest = text.substr(start);
  if (rest.empty() || rest == "\r") return std::nullopt;  // An LF may yet follow.
  return start + (rest.starts_with("\r\n") ? 2 : 1);
}

RowEnd end_of_row(std::string_view text, std::size_t start, char delimiter) {
  bool cell_begun = false;
  for (std::size_t at = start; at < text.size(); ++at) {
    const char c = text[at];
    if (is_line_end(c)) return {.end = end_of_line(text, at)};
    if (c == '"' && !cell_begun) {
      at = closing_quote(text, at);
      if (at == std::string_view::npos) return {};
      // Reading on to the next quote would swallow the rows in between.
      if (!cell_ends_at(text, at + 1, delimiter)) return {.misquoted = true};
    }
    cell_begun = !separates(c, delimiter) && (cell_begun || !is_blank(c));
  }
  return {};
}

Names cells_of_row(std::string_view row, char delimiter) {
  CellGrid grid;
  copy_cells(row, delimiter, grid);
  return tabulate(grid.starts.size() - 1, [&](Code i) { return std::string(cell_at(grid, i)); });
}

std::size_t CsvFormat::take_whole_rows(std::string_view text) {
  if (text.find('"') == std::string_view::npos) {
    if (text.ends_with('\r')) text.remove_suffix(1);  // An LF may yet follow.
    const std::size_t last = text.find_last_of("\r\n");
    return last == std::string_view::npos ? 0 : last + 1;
  }
  std::size_t taken = 0;
  RowEnd row = end_of_row(text, 0, delimiter_);
  for (; row.end; row = end_of_row(text, taken, delimiter_)) taken = *row.end;
  if (taken == 0 && row.misquoted) {
    throw ChunkError(1, "", "a quoted cell goes on after its closing quote",
                     "Close the cell's quote, and write a quote inside it twice (\"\").");
  }
  return taken;
}

void CsvFormat::check_end(std::string_view rest) const {
  if (!rest.empty()) {
    throw ChunkError(1, "", "a quote is opened and never closed", "Close or remove the quote.");
  }
}

void CsvFormat::split(std::string_view rows, CellGrid& grid) const {
  if (delimiter_ == kAlignedSpaces || habit_ == RowHabit::kLacksLastCell ||
      !split_plain_csv(rows, delimiter_, width_, grid)) {
    split_any(rows, grid);
  }
}

void CsvFormat::split_any(std::string_view rows, CellGrid& grid) const {
  const bool pads = habit_ == RowHabit::kLacksLastCell;
  const std::size_t padding = pads ? 1 : 0;
  std::size_t next = 0;
  for (const std::size_t cells : copy_cells(rows, delimiter_, grid, pads)) {
    const std::size_t first = std::exchange(next, next + cells);
    ++grid.line_count;
    std::size_t filled = cells;
    while (filled > 0 && cell_at(grid, first + filled - 1).empty()) --filled;
    // Programs from the days of DOS end a file with Ctrl-Z.
    if (filled == 0 || (filled == 1 && cell_at(grid, first) == "\x1a")) continue;
    const bool may_be_longer = filled <= width_ || cells == width_ + unnamed_;
    if (cells == width_ || (cells > width_ && may_be_longer && !pads)) {
      grid.add_row(first);
    } else if (cell_at(grid, first).starts_with('#')) {
      ++grid.comment_count;
    } else {
      throw ChunkError(
          grid.line_count, "",
          fmt::format("the row has {}, but {} {}", count_of(cells - padding, "cell"),
                      habit_ == RowHabit::kNone ? "the header has" : "the first rows have",
                      width_ - padding),
          "Give every row one cell for each column, and quote cells that hold the delimiter. "
          "If the delimiter was mistaken, pass ⟦--delimiter⟧.");
    }
  }
}

}  // namespace forecheck::reading
