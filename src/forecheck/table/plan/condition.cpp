#include "forecheck/table/plan/condition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::table {
namespace {

/// Where the sign starts: after the longest start that names a column, or else at the first.
std::size_t find_sign(std::string_view flag, const std::vector<const Header*>& headers) {
  constexpr std::string_view kSignStarts = "=!<>";
  std::size_t found = flag.find_first_of(kSignStarts);
  for (std::size_t at = found; at != std::string::npos;
       at = flag.find_first_of(kSignStarts, at + 1)) {
    const auto names_column = [&](const Header* header) { return header->has(flag.substr(0, at)); };
    if (std::ranges::any_of(headers, names_column)) found = at;
  }
  return found;
}

}  // namespace

Condition::Condition(const std::string& flag, const std::vector<const Header*>& headers,
                     std::string date_format)
    : date_format_(std::move(date_format)) {
  const std::size_t at = find_sign(flag, headers);
  const std::string sign =
      at == std::string::npos ? "" : flag.substr(at, flag[at + 1] == '=' ? 2 : 1);
  if (at == 0 || sign.empty() || sign == "!") {
    throw InputError(fmt::format("--where {} is not a comparison", in_quotes(flag)),
                     "Write --where 'COL=VALUE', with one of = != < <= > >=.");
  }
  column_ = trimmed(std::string_view(flag).substr(0, at));
  value_ = trimmed(std::string_view(flag).substr(at + sign.size()));
  when_below_ = sign.front() == '<' || sign == "!=";
  when_above_ = sign.front() == '>' || sign == "!=";
  when_equal_ = sign.back() == '=' && sign != "!=";
  if (is_equality()) return;
  if (may_group_thousands(value_, ',')) {
    throw InputError(
        fmt::format("in --where {}, the comma could mark thousands or decimals", in_quotes(flag)),
        "Write the number without a thousands separator, and decimals with a point.");
  }
  const std::optional<Moment> bound = parse_moment(value_, date_format_);
  if (!bound) {
    throw InputError(fmt::format("in --where {}, {} is not a number or a date", in_quotes(flag),
                                 in_quotes(value_)),
                     "Compare text with = or != only, and write a date as 2024-01-31.");
  }
  bound_ = *bound;
}

bool Condition::equality_holds(std::string_view cell, const MissingValues& missing) const {
  return (value_.empty() ? missing.has(cell) : same_label(cell, value_)) == when_equal_;
}

std::optional<bool> Condition::order_holds(std::string_view cell) const {
  const std::optional<Moment> moment = parse_moment(cell, date_format_);
  const auto is_date = [](const Moment& of) { return of.kind >= Moment::Kind::kDate; };
  if (!moment || (moment->kind != bound_.kind && !(is_date(*moment) && is_date(bound_)))) {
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

void Condition::filter(Batch& batch, std::size_t column, TextColumn& scratch) const {
  batch.read_texts({&column, 1}, scratch);
  std::vector<bool> satisfied(scratch.texts.size());
  for (Code code = 0; code < satisfied.size(); ++code) {
    const std::string_view cell = scratch.texts[code];
    if (batch.may_be_thousands(cell) && !batch.missing().has(cell) && turns_on_thousands(cell)) {
      batch.refuse_thousands(scratch.first_row(code), column, parse_number(cell).value());
    }
    if (is_equality()) {
      satisfied[code] = equality_holds(cell, batch.missing());
    } else if (!batch.missing().has(cell)) {
      const std::optional<bool> holds = order_holds(cell);
      if (!holds) {
        batch.refuse_cell(scratch.first_row(code), column,
                          fmt::format("cannot be compared with {} for --where", in_quotes(value_)),
                          "Compare numbers with numbers and dates with dates. If a date could be "
                          "day first or month first, pass --date-format %d/%m/%Y or %m/%d/%Y.");
      }
      satisfied[code] = *holds;
    }
  }
  batch.keep(scratch.codes, satisfied);
}

}  // namespace forecheck::table
