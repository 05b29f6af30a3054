#include "forecheck/shape/recipe/condition.hpp"

#include <fmt/format.h>

#include <cmath>

namespace forecheck::reading {
namespace {

/// Where the sign starts: after the longest start that names a column, or else at the first.
std::size_t find_sign(std::string_view where,
                      const std::function<bool(std::string_view)>& is_column) {
  constexpr std::string_view kSignStarts = "=!<>";
  std::size_t found = where.find_first_of(kSignStarts);
  for (std::size_t at = found; at != std::string::npos;
       at = where.find_first_of(kSignStarts, at + 1)) {
    if (is_column(where.substr(0, at))) found = at;
  }
  return found;
}

}  // namespace

Condition::Condition(const std::string& where,
                     const std::function<bool(std::string_view)>& is_column,
                     std::string date_format)
    : date_format_(std::move(date_format)) {
  const std::size_t at = find_sign(where, is_column);
  const std::string sign =
      at == std::string::npos ? "" : where.substr(at, where[at + 1] == '=' ? 2 : 1);
  if (at == 0 || sign.empty() || sign == "!") {
    throw InputError(fmt::format("⟦--where⟧ {} is not a comparison", in_quotes(where)),
                     "Write ⟦--where COL=VALUE⟧, with one of = != < <= > >=.");
  }
  column_ = trimmed(std::string_view(where).substr(0, at));
  value_ = trimmed(std::string_view(where).substr(at + sign.size()));
  when_below_ = sign.front() == '<' || sign == "!=";
  when_above_ = sign.front() == '>' || sign == "!=";
  when_equal_ = sign.back() == '=' && sign != "!=";
  if (is_equality()) return;
  if (may_group_thousands(value_, ',')) {
    throw InputError(fmt::format("in ⟦--where⟧ {}, the comma could mark thousands or decimals",
                                 in_quotes(where)),
                     "Write the number without a thousands separator, and decimals with a point.");
  }
  const std::optional<Moment> bound = parse_moment(value_, date_format_);
  if (!bound) {
    throw InputError(fmt::format("in ⟦--where⟧ {}, {} is not a number or a date", in_quotes(where),
                                 in_quotes(value_)),
                     "Compare text with = or != only, and write a date as 2024-01-31.");
  }
  bound_ = *bound;
}

std::optional<bool> Condition::order_holds(std::string_view cell) const {
  const std::optional<Moment> moment = parse_moment(cell, date_format_);
  if (!moment || (moment->kind != bound_.kind && !(moment->is_date() && bound_.is_date()))) {
    return std::nullopt;
  }
  std::optional<bool> answer;
  for (const DateOrder order : {kDayFirst, kMonthFirst}) {
    const double excess = moment->readings[order] - bound_.readings[order];
    if (std::isnan(excess)) continue;
    const bool holds = holds_for(excess);
    if (answer == !holds) return std::nullopt;
    answer = holds;
  }
  return answer;
}

bool Condition::turns_on_thousands(std::string_view cell) const {
  const std::optional<double> bound = parse_number(value_);
  if (!bound || (is_equality() && cell == value_)) return false;
  const double number = parse_number(cell).value();
  return holds_for(number - *bound) != holds_for(std::round(1000 * number) - *bound);
}

void Condition::filter(Chunk& chunk, std::size_t column, CodedColumn& scratch) const {
  if (is_equality()) {
    chunk.read_texts({&column, 1}, scratch);
  } else {
    chunk.read_times({&column, 1}, date_format_, scratch);
  }
  std::vector<bool> satisfied(scratch.cells.size());
  for (Code code = 0; code < satisfied.size(); ++code) {
    const std::string_view cell = scratch.cells[code];
    if (chunk.may_be_thousands(cell) && !chunk.missing().has(cell) && turns_on_thousands(cell)) {
      chunk.refuse_thousands(scratch.first_row(code), column, parse_number(cell).value());
    }
    if (is_equality()) {
      const bool is_equal = value_.empty() ? chunk.missing().has(cell) : same_label(cell, value_);
      satisfied[code] = is_equal == when_equal_;
    } else if (!chunk.missing().has(cell)) {
      const std::optional<bool> holds = order_holds(cell);
      if (!holds) {
        chunk.refuse_cell(
            scratch.first_row(code), column,
            fmt::format("cannot be compared with {} for ⟦--where⟧", in_quotes(value_)),
            "Compare numbers with numbers and dates with dates. If a date could be "
            "day first or month first, pass ⟦--date-format %d/%m/%Y⟧ or %m/%d/%Y.");
      }
      satisfied[code] = *holds;
    }
  }
  chunk.keep(scratch.codes, satisfied);
}

}  // namespace forecheck::reading
