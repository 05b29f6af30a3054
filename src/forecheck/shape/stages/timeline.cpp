#include "forecheck/core/large_vector.hpp"
#include "forecheck/io/scalar.hpp"
#include "forecheck/shape/stages/stages.hpp"
#include "forecheck/shape/stages/time_column.hpp"

namespace forecheck::reading {
namespace {

/// The seconds at numbers that are dates as YYYYMMDD. Empty if any is not.
std::vector<double> as_packed_dates(const std::vector<double>& numbers) {
  std::vector<double> dates;
  for (const double number : numbers) {
    const int digits = 1e6 <= number && number < 1e8 ? static_cast<int>(number) : 0;
    const int year = digits / 10'000;
    const double date = midnight(year, digits / 100 % 100, digits % 100);
    const bool is_date = digits == number && 1900 <= year && year < 2100 && !std::isnan(date);
    if (!is_date && number != kMissingTime) return {};
    dates.push_back(is_date ? date : kMissingTime);
  }
  return dates;
}

/// The seconds at each cell of a key, if its parts are a date and perhaps a time of day, or the
/// numbers of a year, a month and a day. Otherwise empty.
std::vector<double> seconds_of(std::vector<std::vector<double>>& parts,
                               const std::vector<std::optional<Moment>>& models) {
  const auto is = [&](std::size_t part, Moment::Kind kind) {
    return part < models.size() && models[part] && models[part]->kind == kind;
  };
  std::vector<double> seconds;
  if (models[0] && models[0]->is_date()) seconds = std::move(parts[0]);
  const bool are_numbers =
      is(0, Moment::Kind::kNumber) && is(1, Moment::Kind::kNumber) && is(2, Moment::Kind::kNumber);
  for (std::size_t code = 0; are_numbers && code < parts[0].size(); ++code) {
    const auto [year, month, day] = std::array{parts[0][code], parts[1][code], parts[2][code]};
    const double digits = 10'000 * year + 100 * month + day;
    if (digits != kMissingTime && std::max(month, day) >= 100) return {};
    seconds.push_back(digits);
  }
  if (is(0, Moment::Kind::kNumber)) seconds = as_packed_dates(are_numbers ? seconds : parts[0]);
  for (std::size_t code = 0; is(1, Moment::Kind::kClock) && code < seconds.size(); ++code)
    seconds[code] += parts[1][code];
  return seconds;
}

/// Takes the key's cells from the table, and leaves its rows with ranks.
Timeline make_timeline(Table& table, const Recipe& recipe, Key key) {
  Timeline line;
  if (table.keys[key].size() == 0) return line;
  std::vector<std::vector<double>> parts;
  std::vector<std::optional<Moment>> models;
  for (std::size_t part = 0; part < recipe.keys[key].size(); ++part) {
    TimeColumn column = read_time_column(table, recipe, key, part);
    parts.push_back(std::move(column.values));
    models.push_back(column.model);
  }
  line.cells = std::exchange(table.keys[key], {});
  std::vector<Code> ranks = dense_ranks(parts);
  for (Code code = 0; code < ranks.size(); ++code) {
    if (std::ranges::any_of(parts, [code](const auto& part) { return part[code] == kMissingTime; }))
      ranks[code] = kNoTime;
  }
  table.recode(key, ranks);
  // One past the last rank wraps to 0 for a missing time.
  line.code_of_rank =
      large_vector<Code>(std::ranges::max(ranks, {}, [](Code of) { return of + 1; }) + 1);
  for (auto code = static_cast<Code>(ranks.size()); code-- > 0;) {
    if (ranks[code] != kNoTime) line.code_of_rank[ranks[code]] = code;
  }
  ranks = std::vector<Code>();
  const auto by_rank = [&](std::vector<double> values) {
    const bool is_so =
        values.size() == line.code_of_rank.size() && std::ranges::is_sorted(line.code_of_rank);
    return is_so ? std::move(values) : gathered(values, 1, line.code_of_rank);
  };
  const std::optional<Moment>& model = models.front();
  // A date says enough without the columns that follow it, and a number does not.
  if (recipe.has(kIssued) && model && (parts.size() == 1 || model->is_date()) &&
      !line.code_of_rank.empty()) {
    line.kind = model->kind;
    line.days_long = model->days;
    line.starts = by_rank(parts.front());
  }
  line.values = by_rank(seconds_of(parts, models));
  line.is_dated = !line.values.empty();
  for (double& value : line.values) value /= kDay;
  if (!line.is_dated && parts.size() == 1 && model && model->kind == Moment::Kind::kNumber) {
    line.values = by_rank(std::move(parts.front()));
  }
  return line;
}

/// Numbers may count different things, as days and versions do, unless their ranges are much alike.
bool can_compare(const Timeline& one, const Timeline& other) {
  if (one.kind >= Moment::Kind::kDate && other.kind >= Moment::Kind::kDate) return true;
  if (one.kind != Moment::Kind::kNumber || other.kind != Moment::Kind::kNumber) return false;
  const auto span = [](const Timeline& of) { return of.starts.back() - of.starts.front(); };
  const double shared = std::min(one.starts.back(), other.starts.back()) -
                        std::max(one.starts.front(), other.starts.front());
  return 2 * shared >= std::max(span(one), span(other));
}

/// Seconds, for a time zone that only one column gives.
double slack_of(const Timeline& one, const Timeline& other) {
  constexpr double kFurthestZone = 14 * 3600;
  return one.kind == other.kind ? 0 : kFurthestZone;
}

}  // namespace

void rank_times(Table& table, const Recipe& recipe) {
  std::ranges::for_each(table.keys, &Dictionary::seal);  // Every file has been read.
  Timelines& lines = table.timelines;
  lines.resolved = make_timeline(table, recipe, kTime);
  if (!recipe.has_leads) lines.issued = make_timeline(table, recipe, kIssued);
  lines.are_comparable =
      recipe.keys[kIssued] != recipe.keys[kTime] && can_compare(lines.resolved, lines.issued);
  lines.closes = make_timeline(table, recipe, kCloses);
  const auto is_date = [](const Timeline& of) { return of.kind >= Moment::Kind::kDate; };
  if (!recipe.has(kCloses) ||
      (lines.closes.kind && lines.issued.kind && is_date(lines.closes) == is_date(lines.issued)))
    return;
  throw InputError("the times of ⟦--closes⟧ cannot be compared with those of ⟦--issued⟧",
                   "Name two columns of dates, or two of numbers that count the same thing.");
}

double Timeline::end(Code rank) const {
  constexpr double kInstant = 1e-3;
  // Many programs write a bare date as its midnight.
  const bool whole_days =
      kind >= Moment::Kind::kDate && std::floor(starts[rank] / kDay) * kDay == starts[rank];
  return starts[rank] + (whole_days ? days_long * kDay - kInstant : 0);
}

std::string Timeline::spelling(Code rank) const {
  const Names parts = mapped(cells_of_key(cells[code_of_rank[rank]]), text_of);
  return join(parts, std::ranges::all_of(join(parts, ""), is_digit) ? "-" : " ");
}

bool Timelines::is_late(Code issue, Code time) const {
  return time != kNoTime && issued.starts[issue] > resolved.end(time) + slack_of(resolved, issued);
}

bool Timelines::is_after_close(Code issue, Code close) const {
  return close != kNoTime && issued.starts[issue] > closes.end(close) + slack_of(closes, issued);
}

std::size_t Timelines::count_known(Code issue, std::span<const Code> times) const {
  const auto start = [&](Code time) { return resolved.starts[time]; };
  return std::ranges::upper_bound(times, issued.end(issue) + slack_of(resolved, issued), {},
                                  start) -
         times.begin();
}

std::vector<Code> Timelines::known_by_issue() const {
  const std::vector<double>& starts = resolved.starts;
  return tabulate(issued.starts.size(), [&](Code issue) {
    const double end = issued.end(issue) + slack_of(resolved, issued);
    return static_cast<Code>(std::ranges::upper_bound(starts, end) - starts.begin());
  });
}

}  // namespace forecheck::reading
