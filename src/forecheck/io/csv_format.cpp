#include <csv.h>
#include <fmt/format.h>

#include <new>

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

/// The same rows with one tab between cells, since libcsv knows no runs of delimiters.
std::string spaces_to_tabs(std::string_view rows) {
  std::string out;
  bool row_begun = false;
  bool gap = false;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const char c = rows[at];
    if (is_blank(c)) {
      gap = true;
      continue;
    }
    if (gap && row_begun && !is_line_end(c)) out += '\t';
    const bool quoted = c == '"' && (gap || !row_begun);
    const std::size_t last = quoted ? std::min(closing_quote(rows, at), rows.size() - 1) : at;
    out += rows.substr(at, last + 1 - at);
    at = last;
    gap = false;
    row_begun = !is_line_end(c);
  }
  return out;
}

/// Copies every cell into the grid, and returns how many of them each line has. If `pads`, each
/// gets an empty one more.
std::vector<std::size_t> run_libcsv(std::string_view rows, char delimiter, CellGrid& grid,
                                    bool pads = false) {
  if (delimiter == kAlignedSpaces) return run_libcsv(spaces_to_tabs(rows), '\t', grid, pads);
  struct State {
    CellGrid& grid;
    bool pads;
    std::vector<std::size_t> widths = {};
    std::size_t cells = 0;
    int last_line_end = 0;
  } state{grid, pads};
  const auto on_cell = [](void* cell, std::size_t size, void* data) {
    auto& seen = *static_cast<State*>(data);
    seen.grid.copy_cell({static_cast<const char*>(cell), size});
    ++seen.cells;
  };
  const auto on_line_end = [](int line_end, void* data) {
    auto& seen = *static_cast<State*>(data);
    const bool completes_crlf = line_end == '\n' && seen.last_line_end == '\r' && seen.cells == 0;
    if (seen.pads && seen.cells > 0) {
      seen.grid.copy_cell("");
      ++seen.cells;
    }
    if (!completes_crlf) seen.widths.push_back(seen.cells);
    seen.cells = 0;
    seen.last_line_end = line_end;
  };
  grid.start_copying();
  csv_parser parser = {};
  csv_init(&parser, CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> closer(&parser, csv_free);
  csv_set_delim(&parser, delimiter);
  if (csv_parse(&parser, rows.data(), rows.size(), on_cell, on_line_end, &state) != rows.size()) {
    throw std::bad_alloc();
  }
  return std::move(state.widths);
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
      // libcsv would read on to the next quote, and swallow the rows in between.
      if (!cell_ends_at(text, at + 1, delimiter)) return {.misquoted = true};
    }
    cell_begun = !separates(c, delimiter) && (cell_begun || !is_blank(c));
  }
  return {};
}

Names cells_of_row(std::string_view row, char delimiter) {
  CellGrid grid;
  run_libcsv(row, delimiter, grid);
  Names cells(grid.starts.size() - 1);
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = cell_at(grid, i);
  return cells;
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
    split_with_libcsv(rows, grid);
  }
}

void CsvFormat::split_with_libcsv(std::string_view rows, CellGrid& grid) const {
  const bool pads = habit_ == RowHabit::kLacksLastCell;
  const std::size_t padding = pads ? 1 : 0;
  std::size_t next = 0;
  for (const std::size_t cells : run_libcsv(rows, delimiter_, grid, pads)) {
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
