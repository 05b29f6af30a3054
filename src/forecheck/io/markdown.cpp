// Tables drawn with pipes and a rule under the header, as in Markdown, Org mode and psql.

#include "forecheck/io/text_format.hpp"

namespace forecheck::reading {
namespace {

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, end_of_line(text, 0).value_or(text.size()));
  text.remove_prefix(line.size());
  return trimmed(line);
}

bool is_rule(std::string_view line) {
  constexpr std::size_t kNone = std::string_view::npos;
  return line.find_first_not_of("|+-=: \t") == kNone && line.find_first_of("|+") != kNone &&
         line.find_first_of("-=") != kNone;
}

/// Without the marks of bold, italic or code around the whole of it.
std::string_view unadorned(std::string_view cell) {
  cell = trimmed(cell);
  while (cell.size() > 2 && cell.front() == cell.back() && (cell[0] == '*' || cell[0] == '`')) {
    cell = cell.substr(1, cell.size() - 2);
  }
  return cell;
}

Names cells_between_pipes(std::string_view line) {
  Names cells(1);
  if (line.starts_with('|')) line.remove_prefix(1);
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line.substr(at).starts_with("\\|")) {
      cells.back() += line[++at];
    } else if (line[at] != '|') {
      cells.back() += line[at];
    } else if (at + 1 < line.size()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(unadorned(cell));
  return cells;
}

void append_csv(const Names& cells, std::string& out) {
  for (const std::string& cell : cells) {
    out += &cell == cells.data() ? "\"" : ",\"";
    for (const char c : cell) out.append(c == '"' ? 2 : 1, c);
    out += '"';
  }
}

/// Calls visit(line, table) for each line. Tables count from 1, and 0 stands for rules and prose.
/// Rows after a gap or a remark still belong to the table above, so that none is lost.
template <class Visit>
void for_each_piped_line(std::string_view text, const Visit& visit) {
  std::size_t table = 0;
  bool is_framed = false;
  bool is_under_row = false;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    std::string_view below = text;
    const bool is_drawn = is_rule(line);
    const bool has_pipe = !is_drawn && line.find('|') != std::string_view::npos;
    if (has_pipe && !is_under_row && is_rule(take_line(below))) {
      ++table;
      is_framed = line.starts_with('|');
    }
    const bool is_row =
        table > 0 && has_pipe && (is_under_row || !is_framed || line.starts_with('|'));
    visit(line, is_row ? table : 0);
    if (!is_drawn) is_under_row = is_row;
  }
}

}  // namespace

bool looks_like_markdown(std::string_view head, std::string_view path, std::size_t header_bytes) {
  bool has_table = false;
  std::string_view below = head.substr(header_bytes);
  const std::string_view top = trimmed(head);
  // A table that is only quoted in a cell of a CSV file passes none of these.
  if (is_rule(take_line(below)) || top.starts_with('|') || path.ends_with(".md")) {
    for_each_piped_line(head, [&](auto /*line*/, std::size_t table) { has_table |= table > 0; });
  }
  return has_table;
}

std::string markdown_as_csv(std::string_view text, const std::string& file,
                            const TextOptions& options) {
  std::vector<TableOffer> offers;
  for_each_piped_line(text, [&](std::string_view line, std::size_t table) {
    if (table > offers.size()) {
      offers.push_back({std::to_string(table), count_expected(cells_between_pipes(line), options)});
    }
    if (table > 0) ++offers[table - 1].size;
  });
  if (offers.empty()) return {};
  const std::size_t chosen = choose_table(offers, file, options) + 1;
  std::string csv;
  for_each_piped_line(text, [&](std::string_view line, std::size_t table) {
    if (table == chosen) append_csv(cells_between_pipes(line), csv);
    csv += '\n';  // Every line is kept, so that rows have their numbers.
  });
  return csv;
}

}  // namespace forecheck::reading
