#include <array>
#include <cmath>
#include <utility>

#include "forecheck/io/chunk.hpp"
#include "forecheck/io/raw_cells.hpp"

// Which of a chunk's cells are equal: as codes, or as fingerprints.
namespace forecheck::reading {
namespace {

constexpr std::uint64_t kOddMixer = 0x9e3779b97f4a7c15;

/// Remembers the codes of recent cells that fit two words, and finds them with one branch.
template <unsigned Bits>
class RecentCodes {
 public:
  template <class Add>
  Code find_or(std::uint64_t low, std::uint64_t high, const Add& add) {
    Entry& entry = entries_[((low + 31 * high) * kOddMixer) >> (64U - Bits)];
    if (entry.low != low || entry.high != high) entry = {low, high, add()};
    return entry.code;
  }

 private:
  struct Entry {
    std::uint64_t low = 0;
    std::uint64_t high = ~std::uint64_t{0};  ///< At first no cell's, as it is not UTF-8.
    Code code = 0;
  };
  std::array<Entry, std::size_t{1} << Bits> entries_;
};

void code_texts(const CellGrid& grid, std::size_t column, CodedColumn& out) {
  const RawCells cells(grid, column);
  const std::size_t quick_rows = rows_with_room(grid, column, 2 * kWord);
  RecentCodes<9> recent;
  constexpr Code kUnseen = ~Code{0};
  std::array<Code, 256> of_byte{};  // Most outcomes are one digit.
  of_byte.fill(kUnseen);
  for (std::size_t row = 0; Code& code : out.codes) {
    const std::string_view text = cells[row];
    const auto add = [&] { return out.cells.add(trimmed(text)); };
    if (text.size() == 1) {
      Code& known = of_byte[static_cast<unsigned char>(text[0])];
      if (known == kUnseen) known = add();
      code = known;
      ++row;
      continue;
    }
    const std::size_t in_low = std::min(text.size(), kWord);
    code = row++ >= quick_rows || text.size() > 2 * kWord
               ? add()
               : recent.find_or(first_bytes(std::to_address(text.begin()), in_low),
                                first_bytes(text.data() + kWord, text.size() - in_low), add);
  }
}

template <class Add>
void code_scalars(const TypedCells& cells, const CellGrid& grid, const Add& add, CodedColumn& out) {
  // Most outcomes are just 0 and 1, which need no search.
  const auto first = value_at<std::uint64_t>(cells.values, grid.lines.front() - 1);
  std::uint64_t changed = cells.nulls.empty() ? 0 : 2;
  for_each_cell(cells, grid, [&, first, to = out.codes.data()](auto row, auto bits, bool /*null*/) {
    changed |= bits ^ first;
    to[row] = static_cast<Code>(bits ^ first);
  });
  if (changed <= 1 && add(0) == 0 && add(changed == 0 ? 0 : out.first_row(1)) == changed) return;
  RecentCodes<12> recent;  // Typed chunks are longer, and spelling a date is dear.
  for_each_cell(cells, grid, [&, to = out.codes.data()](auto row, auto bits, bool null) {
    to[row] = recent.find_or(bits, null ? 1 : 0, [&] { return add(row); });
  });
}

}  // namespace

bool Chunk::repeats_row_above(std::size_t row, std::span<const std::size_t> columns) const {
  const auto repeats = [&](std::size_t column) {
    const TypedCells* const cells = typed(column);
    if (cells == nullptr) return RawCells(grid_, column)[row] == RawCells(grid_, column)[row - 1];
    const auto cell = [&](std::size_t line) {
      return std::pair(value_at<std::uint64_t>(cells->values, line), cells->is_null(line));
    };
    return cell(grid_.lines[row] - 1) == cell(grid_.lines[row - 1] - 1);
  };
  return row > 0 && std::ranges::all_of(columns, repeats);
}

std::vector<std::uint32_t> Chunk::keep_first_of_runs(Columns free, const Columns& bound) {
  for (const std::size_t column : sources_of(bound)) std::erase(free, column);
  Columns fixed;
  for (std::size_t column = 0; column < layout_.names.size(); ++column) {
    if (std::ranges::count(free, column) == 0) fixed.push_back(column);
  }
  std::vector<std::uint32_t>& lines = grid_.lines;
  const std::vector<std::uint8_t> known = std::exchange(grid_.repeated_cells, {});
  const std::size_t fixed_end = fixed.empty() ? 0 : fixed.back() + 1;
  std::vector<std::uint32_t> firsts;
  for (std::uint32_t row = 0, end = static_cast<std::uint32_t>(rows()); row < end; ++row) {
    const std::size_t alike = known.empty() ? 0 : known[row];
    if (row == 0 || lines[row] != lines[row - 1] + 1 ||
        (alike < fixed_end &&
         !repeats_row_above(row, {std::ranges::lower_bound(fixed, alike), fixed.end()})))
      firsts.push_back(row);
  }
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    grid_.first_cells[i] = grid_.first_cells[firsts[i]];
    lines[i] = lines[firsts[i]];
  }
  firsts.push_back(static_cast<std::uint32_t>(rows()));
  grid_.first_cells.resize(firsts.size() - 1);
  lines.resize(firsts.size() - 1);
  return firsts;
}

Columns Chunk::sources_of(std::span<const std::size_t> columns) const {
  Columns sources(columns.begin(), columns.end());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (is_derived(sources[i]))
      std::ranges::copy(derived(sources[i]).sources, std::back_inserter(sources));
  }
  std::erase_if(sources, [this](std::size_t column) { return is_derived(column); });
  return sources;
}

/// Any rows that were passed over since the last call must repeat the row above them.
void Chunk::spell_key(std::size_t row, std::span<KeyColumn> parts, bool packs,
                      std::string& key) const {
  key.clear();
  for (KeyColumn& part : parts) {
    if (&part != parts.data()) key += kKeyJoint;
    if (!is_derived(part.column)) {
      append_cell(row, part.column, packs, key);
      continue;
    }
    if (!repeats_row_above(row, part.sources)) part.cell = text(row, part.column);
    key += part.cell;
  }
}

void Chunk::read_coded(std::span<const std::size_t> columns, bool packs, CodedColumn& out) const {
  for (const std::size_t column : columns) refuse_nested(column);
  out.cells.clear();
  out.codes.resize(rows());
  std::vector<KeyColumn> parts = mapped(columns, [&](const std::size_t& one) {
    return KeyColumn{one, is_derived(one) ? sources_of({&one, 1}) : Columns()};
  });
  std::string key;
  const auto add = [&](std::size_t row) {
    spell_key(row, parts, packs, key);
    return out.cells.add(key);
  };
  if (rows() == 0) return;
  const Columns sources = sources_of(columns);
  // In a long table, a key often stands for many rows running.
  if (sources.empty()) {
    std::ranges::fill(out.codes, add(0));
  } else if (const auto runs = grid_.runs_up_to(std::ranges::max(sources)); !runs.empty()) {
    for (std::size_t i = 0; i + 1 < runs.size(); ++i)
      std::fill_n(&out.codes[runs[i]], runs[i + 1] - runs[i], add(runs[i]));
  } else if (columns.size() > 1 || is_derived(columns.front())) {
    for (std::size_t row = 0; row < rows(); ++row) {
      out.codes[row] = repeats_row_above(row, sources) ? out.codes[row - 1] : add(row);
    }
  } else if (const TypedCells* const cells = typed(columns.front())) {
    code_scalars(*cells, grid_, add, out);
  } else {
    code_texts(grid_, columns.front(), out);
  }
}

void Chunk::read_fingerprints(std::optional<std::size_t> column,
                              std::vector<std::uint64_t>& out) const {
  const std::size_t first = column.value_or(0);
  const std::size_t last = column.value_or(layout_.names.size() - 1);
  // Rows that share their cells have no text.
  const bool has_text = column ? typed(first) == nullptr : rows() < 2 || grid_.first_cells[1] > 0;
  out.resize(rows());
  for (std::size_t row = 0; has_text && row < out.size(); ++row)
    out[row] = fingerprint(grid_.cells(row, first, last));
  // No option could name such a column, so it is no clue to anything.
  if (column && find_nested(*column)) std::ranges::fill(out, 0);
  bool is_begun = has_text;
  for (std::size_t i = first; i <= last && !grid_.typed.empty(); ++i) {
    if (typed(i) == nullptr) continue;
    const bool is_real = typed(i)->model.type == Scalar::Type::kReal;
    const auto print = [is_real](std::uint64_t bits, bool null) {
      constexpr std::uint64_t kUnlikely = 0x7ff9'e377'9b97'f4a7;
      return null || (is_real && std::isnan(std::bit_cast<double>(bits))) ? 0 : bits ^ kUnlikely;
    };
    std::uint64_t* const to = out.data();
    if (std::exchange(is_begun, true)) {
      for_each_cell(*typed(i), grid_, [=](auto row, auto bits, bool null) {
        to[row] = (to[row] ^ to[row] >> 32U) * kOddMixer + print(bits, null);
      });
    } else {
      for_each_cell(*typed(i), grid_,
                    [=](auto row, auto bits, bool null) { to[row] = print(bits, null); });
    }
  }
}

}  // namespace forecheck::reading
