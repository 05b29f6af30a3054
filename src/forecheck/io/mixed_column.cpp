#include <cmath>
#include <limits>

#include "forecheck/io/chunk.hpp"

namespace forecheck::reading {
namespace {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

/// Digits that a number would not keep: a leading zero, or more than a double holds.
bool is_identifier(std::string_view cell) {
  constexpr std::size_t kMostExactDigits = 15;
  if (cell.size() > 1 && cell[0] == '0' && is_digit(cell[1])) return true;
  return cell.size() > kMostExactDigits && std::ranges::all_of(cell, is_digit);
}

bool may_be_number(std::string_view cell) {
  return !cell.empty() && (cell[0] <= '9' || cell.starts_with("\u2212")) && !is_identifier(cell);
}

/// Empty for a null, a flag, a time, or a whole number that a double would round.
std::optional<double> plain_number(const TypedCells& cells, std::size_t line) {
  constexpr double kMostExact = 0x1p53;
  const Scalar::Type type = cells.model.type;
  const double number = Scalar{type, 0, value_at<std::uint64_t>(cells.values, line)}.number();
  const bool is_whole = type == Scalar::Type::kSigned || type == Scalar::Type::kUnsigned;
  const bool is_plain =
      is_whole ? std::abs(number) < kMostExact : type == Scalar::Type::kReal && !std::isnan(number);
  return is_plain && !cells.is_null(line) ? std::optional(number) : std::nullopt;
}

}  // namespace

void Chunk::read_mixed(std::size_t column, std::vector<double>& out, Dictionary& words) const {
  refuse_nested(column);
  words.clear();
  out.resize(rows());
  const TypedCells* const cells = typed(column);
  Dictionary seen;  // Words recur, and each is looked at once.
  std::vector<double> meanings;
  const auto meaning_of = [&](std::string_view cell) {
    const Code code = seen.add(cell);
    if (code == meanings.size())
      meanings.push_back(missing_.has(cell) ? kMissing : as_word(words.add(cell)));
    return meanings[code];
  };
  for (std::size_t row = 0; row < out.size(); ++row) {
    std::optional<double> number;
    if (cells == nullptr) {
      const std::string_view cell = grid_.cell(row, column);
      if (may_be_number(cell) && !may_be_thousands(cell)) number = parse_number(cell);
      if (!number) out[row] = meaning_of(cell);
    } else {
      number = plain_number(*cells, grid_.lines[row] - 1);
      if (!number) out[row] = meaning_of(text(row, column));
    }
    if (number) out[row] = missing_.has_number(*number) ? kMissing : *number + 0.0;
  }
}

}  // namespace forecheck::reading
