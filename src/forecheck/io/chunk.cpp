#include "forecheck/io/chunk.hpp"

#include <cmath>

#include "forecheck/io/raw_cells.hpp"

namespace forecheck::reading {

void Chunk::append_cell(std::size_t row, std::size_t column, bool packs, std::string& out) const {
  if (is_derived(column)) {
    out += derived(column).cell(*this, row);
    return;
  }
  const TypedCells* const cells = typed(column);
  if (cells == nullptr) {
    out += grid_.cell(row, column);
    return;
  }
  const std::size_t line = grid_.lines[row] - 1;
  const Scalar scalar = cells->at(line);
  if (cells->is_null(line) || std::isnan(scalar.number())) return;
  const bool is_moment = scalar.type != Scalar::Type::kFlag && std::isfinite(scalar.number());
  (packs && is_moment ? append_packed : append_spelled)(scalar, out);
}

std::string Chunk::text(std::size_t row, std::size_t column) const {
  std::string out;
  append_cell(row, column, false, out);
  return out;
}

std::optional<std::size_t> Chunk::find_nested(std::size_t column) const {
  for (std::size_t row = 0; grid_.has_nested && !is_derived(column) && row < rows(); ++row) {
    if (grid_.cell(row, column).starts_with(kNestedMark)) return row;
  }
  return std::nullopt;
}

void Chunk::refuse_nested(std::size_t column) const {
  const std::optional<std::size_t> row = find_nested(column);
  if (!row) return;
  const bool is_list = grid_.cell(*row, column).substr(1).starts_with('[');
  Names parts;
  for (const std::string& other : layout_.names) {
    if (other.starts_with(name(column) + ".")) parts.push_back(other);
  }
  std::string remedy = "Name one of its parts: " + quoted_list(parts) + ".";
  if (is_list) {
    remedy =
        "Name one of its items, counting from 0, as in " + in_quotes(name(column) + ".0") + ".";
  } else if (parts.empty()) {
    remedy = "Name one of its parts, as in " + in_quotes(name(column) + ".KEY") + ".";
  }
  throw ChunkError(grid_.lines[*row], name(column),
                   is_list ? "the value is a list" : "the value is an object", remedy);
}

std::optional<std::size_t> Chunk::find_stray_word(std::size_t column) const {
  if (typed(column) != nullptr) return std::nullopt;
  const RawCells cells(grid_, column);
  std::optional<std::size_t> first;
  std::size_t numbers = 0;
  const auto look_at = [&](std::size_t row, std::size_t times) {
    const std::string_view cell = cells[row];
    const bool is_number = !cell.empty() && is_digit(cell.front());
    numbers += is_number ? times : 0;
    if (!is_number && !first && !missing_.has(trimmed(cell))) first = row;
  };
  const std::vector<std::uint32_t> runs = grid_.runs_up_to(column);
  for (std::size_t i = 0; i + 1 < runs.size(); ++i) look_at(runs[i], runs[i + 1] - runs[i]);
  for (std::size_t row = 0; runs.empty() && row < rows(); ++row) look_at(row, 1);
  return 2 * numbers > rows() ? first : std::nullopt;
}

void Chunk::keep(std::span<const Code> codes, const std::vector<bool>& marked) {
  if (std::ranges::count(marked, false) == 0) return;
  std::vector<std::uint8_t>& repeated = grid_.repeated_cells;
  std::uint8_t since_kept = 0;
  std::size_t kept = 0;
  for (std::size_t row = 0; row < codes.size(); ++row) {
    if (!repeated.empty()) {
      repeated[kept] = std::min(since_kept, repeated[row]);
      since_kept = marked[codes[row]] ? UINT8_MAX : repeated[kept];
    }
    grid_.first_cells[kept] = grid_.first_cells[row];
    grid_.lines[kept] = grid_.lines[row];
    kept += marked[codes[row]] ? 1 : 0;
  }
  grid_.first_cells.resize(kept);
  grid_.lines.resize(kept);
}

void Chunk::refuse_cell(std::size_t row, std::size_t column, const std::string& problem,
                        const std::string& remedy) const {
  throw ChunkError(grid_.lines[row], name(column), in_quotes(text(row, column)) + " " + problem,
                   remedy);
}

void Chunk::refuse_row(std::size_t row, const std::string& problem,
                       const std::string& remedy) const {
  throw ChunkError(grid_.lines[row], "", problem, remedy);
}

}  // namespace forecheck::reading
