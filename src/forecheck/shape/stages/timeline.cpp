#include <fmt/format.h>

#include <numeric>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/io/scalar.hpp"
#include "forecheck/shape/stages/stages.hpp"

namespace forecheck::reading {
namespace {

constexpr double kMissing = std::numeric_limits<double>::infinity();

bool is_monotone(const std::vector<double>& values) {
  return std::ranges::is_sorted(values) || std::ranges::is_sorted(values, std::greater());
}

bool is_complete(const std::vector<double>& values) {
  return std::ranges::none_of(values, [](double value) { return std::isnan(value); });
}

/// Dense ranks of codes, by their value in one part after another.
std::vector<Code> rank(const std::vector<std::vector<double>>& parts) {
  const auto earlier = [&](Code first, Code second) {
    for (const std::vector<double>& part : parts) {
      if (part[first] != part[second]) return part[first] < part[second];
    }
    return false;
  };
  std::vector<Code> order = large_vector<Code>(parts.front().size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(order, earlier)) std::ranges::sort(order, earlier);
  std::vector<Code> ranks = large_vector<Code>(order.size());
  for (std::size_t i = 1; i < order.size(); ++i) {
    ranks[order[i]] = ranks[order[i - 1]] + (earlier(order[i - 1], order[i]) ? 1 : 0);
  }
  return ranks;
}

/// The seconds at numbers that are dates as YYYYMMDD. Empty if any is not.
std::vector<double> as_packed_dates(const std::vector<double>& numbers) {
  std::vector<double> dates;
  for (const double number : numbers) {
    const int digits = 1e6 <= number && number < 1e8 ? static_cast<int>(number) : 0;
    const int year = digits / 10'000;
    const double date = midnight(year, digits / 100 % 100, digits % 100);
    const bool is_date = digits == number && 1900 <= year && year < 2100 && !std::isnan(date);
    if (!is_date && number != kMissing) return {};
    dates.push_back(is_date ? date : kMissing);
  }
  return dates;
}

/// Reads one column of a time key, once for each distinct key.
class PartReader {
 public:
  PartReader(const Table& table, const Recipe& recipe, Key key, std::size_t part)
      : table_(table), recipe_(recipe), key_(key), part_(part) {}

  [[nodiscard]] std::vector<double> read() {
    Code first = 0;
    while (first < texts_.size() && missing_.has(text(first))) ++first;
    if (first == texts_.size()) return std::vector<double>(texts_.size(), kMissing);
    const Moment model = parse(first);
    model_ = model;
    if (model.kind == Moment::Kind::kClock && recipe_.time_was_chosen && key_ == kTime) {
      refuse(first, "is a time of day, with no date",
             "Name the date's column too (⟦--time DATE,TIME⟧), or pass ⟦--file-order⟧.");
    }
    std::vector<double> values = values_by(kDayFirst, model, first);
    if (model.order_in_doubt) values = settle_order(std::move(values), model, first);
    if (model.short_year) check_century(values, first);
    if (model.kind == Moment::Kind::kNumber && key_ == kTime) check_days(values, first);
    if (model.kind != Moment::Kind::kNumber) return values;
    if (!recipe_.date_format.empty() && !format_fits_any_column()) refuse_misfit(first);
    check_packed_dates(values, first);
    return values;
  }

  /// After read(): a typical cell, unless only the order of the values is sure.
  [[nodiscard]] const std::optional<Moment>& model() const noexcept { return model_; }

 private:
  [[nodiscard]] std::string_view text(Code code) const {
    return columns_.size() == 1 ? texts_[code] : split_at(texts_[code], kKeyJoint)[part_];
  }

  [[noreturn]] void refuse(Code code, const std::string& problem, const std::string& remedy) const {
    throw InputError(table_.locate(table_.first_origin_of(key_, code), {columns_[part_]}),
                     in_quotes(text_of(text(code))) + " " + problem, remedy);
  }

  [[noreturn]] void refuse_misfit(Code code) const {
    refuse(code, "does not fit " + option("date-format", recipe_.date_format),
           "Correct the cell or the format, or leave out ⟦--date-format⟧.");
  }

  /// The format may be meant for another column than this one.
  [[nodiscard]] bool format_fits_any_column() const {
    for (const Key key : {kTime, kIssued, kCloses}) {
      const Dictionary& cells = table_.keys[key];
      for (Code code = 0; code < cells.size(); ++code) {
        for (const std::string_view cell : split_at(cells[code], kKeyJoint)) {
          const std::optional<Moment> moment = parse_moment(cell, recipe_.date_format);
          if (moment && moment->fits_format) return true;
        }
      }
    }
    return table_.timelines.resolved.is_dated;
  }

  [[nodiscard]] Moment parse(Code code) const {
    const std::optional<Moment> moment = parse_moment(text(code), recipe_.date_format);
    if (!moment && !recipe_.date_format.empty()) refuse_misfit(code);
    if (!moment) {
      refuse(
          code, "is not a date, a time or a number",
          "Correct the cell, or describe it with ⟦--date-format⟧ (such as %d/%m/%Y). If the rows "
          "are already in order, pass ⟦--file-order⟧ in place of ⟦--time⟧.");
    }
    return *moment;
  }

  /// NaN where the date does not exist when read in this order.
  [[nodiscard]] std::vector<double> values_by(DateOrder order, const Moment& model,
                                              Code model_code) const {
    std::vector<double> values = large_vector(texts_.size(), kMissing);
    parallel_ranges(values.size(), [&](std::size_t begin, std::size_t end) {
      for (auto code = static_cast<Code>(begin); code < end; ++code) {
        if (missing_.has(text(code))) continue;
        const Moment moment = parse(code);
        if (moment.fits_format != model.fits_format)
          refuse_misfit(model.fits_format ? code : model_code);
        if (moment.kind != model.kind || moment.order_in_doubt != model.order_in_doubt) {
          refuse(code, "is not written like " + in_quotes(text_of(text(model_code))),
                 "Write all the times in one way, with a time zone in all or in none.");
        }
        values[code] = moment.readings[order];
      }
    });
    return values;
  }

  [[nodiscard]] std::vector<double> settle_order(std::vector<double> day_first, const Moment& model,
                                                 Code first) {
    std::vector<double> month_first = values_by(kMonthFirst, model, first);
    const bool day_fits = is_complete(day_first);
    const bool month_fits = is_complete(month_first);
    if (!day_fits && !month_fits) {
      const auto bad = std::ranges::find_if(day_first, [](double v) { return std::isnan(v); });
      refuse(static_cast<Code>(bad - day_first.begin()),
             "has the month first, but other dates have the day first",
             "Write all the dates in one way.");
    }
    if (day_fits && month_fits && rank({day_first}) != rank({month_first})) {
      refuse(
          first, "and the other dates could be day first or month first, in different orders",
          fmt::format(
              "Pass {} for day first, or {} for month first.",
              option("date-format", format_like(first, "%d", "%m", model.short_year ? "%y" : "%Y")),
              shell_word(format_like(first, "%m", "%d", model.short_year ? "%y" : "%Y"))));
    }
    if (day_fits && month_fits && day_first != month_first) model_.reset();
    std::vector<double>& chosen = day_fits ? day_first : month_first;
    constexpr std::size_t kTooManyToBeInOrderByLuck = 6;
    if (chosen.size() < kTooManyToBeInOrderByLuck) return std::move(chosen);
    if (const auto year_first = values_by(kYearFirst, model, first);
        is_complete(year_first) && is_monotone(year_first) && !is_monotone(chosen)) {
      refuse(first, "and the other dates could have the year first or last",
             fmt::format("Pass {} for year first, or {} for day first.",
                         option("date-format", format_like(first, "%y", "%m", "%d")),
                         shell_word(format_like(first, "%d", "%m", "%y"))));
    }
    return std::move(chosen);
  }

  /// The --date-format that reads this date's three numbers so, and any time of day after them.
  [[nodiscard]] std::string format_like(Code code, const char* first, const char* second,
                                        const char* third) const {
    const std::string_view date = text(code);
    const char mark = date[date.find_first_not_of("0123456789")];
    constexpr std::array kClocks = {"", " %H:%M", " %H:%M:%S"};
    const auto colons = std::min<std::size_t>(std::ranges::count(date, ':'), 2);
    const bool twelve_hour = folded(date).ends_with('m');
    std::string format =
        fmt::format("{1}{0}{2}{0}{3}{4}", mark, first, second, third, kClocks[colons]);
    if (twelve_hour && colons > 0) format.replace(format.find("%H"), 2, "%I").append(" %p");
    return format;
  }

  /// Days that start again in each month or year would interleave those periods.
  void check_days(const std::vector<double>& days, Code first) const {
    constexpr double kDaysInAYear = 366;
    Names columns = recipe_.long_periods;
    const auto too_many = [](double day) { return day != kMissing && day > kDaysInAYear; };
    const auto only_rise = [&](const Submission& own) {
      return std::ranges::is_sorted(own.keys[kTime], {}, [&](Code code) { return days[code]; });
    };
    if (columns.empty() || std::ranges::any_of(days, too_many) ||
        std::ranges::all_of(table_.submissions, only_rise)) {
      return;
    }
    const std::string periods = quoted_list(columns);
    columns.push_back(columns_.front());
    refuse(first, "and the other days may count within " + periods,
           "Name the time's columns, longest unit first, as in " +
               option("time", join(columns, ",")) + ", or pass ⟦--file-order⟧ or ⟦--unordered⟧.");
  }

  /// The seconds at each number if all are dates in this format, and otherwise empty.
  [[nodiscard]] std::vector<double> as_dates(const std::vector<double>& numbers,
                                             const std::string& format) const {
    std::vector<double> dates;
    for (Code code = 0; code < numbers.size(); ++code) {
      double& date = dates.emplace_back(kMissing);
      if (numbers[code] == kMissing) continue;
      std::string cell = text_of(text(code));
      if (format == "%m.%Y") cell = fmt::format("{:.4f}", numbers[code]);  // Zeros may be lost.
      // As numbers, 2020.01 to 2020.12 are in order.
      if (format == "%Y.%m" && cell.find(".0") != std::string::npos) return {};
      const std::optional<Moment> moment = parse_moment(cell, format);
      if (!moment || !moment->fits_format) return {};
      date = moment->readings[0];
      if (date < midnight(1900, 1, 1) || date >= midnight(2100, 1, 1)) return {};
    }
    return dates;
  }

  /// As numbers, 01022020 would come before 02012020 whichever is the month.
  void check_packed_dates(const std::vector<double>& numbers, Code first) const {
    Names formats;
    bool reorders = false;
    for (const char* format : {"%d%m%Y", "%m%d%Y", "%m%Y", "%m.%Y", "%Y.%m"}) {
      const std::vector<double> dates = as_dates(numbers, format);
      if (dates.empty()) continue;
      formats.push_back(option("date-format", format));
      reorders = reorders || rank({dates}) != rank({numbers});
    }
    if (!reorders) return;
    refuse(first, "and the other times could be numbers or dates, in different orders",
           "Pass " + join(formats, " or ") +
               ". If they are numbers, sort the rows by them and pass ⟦--file-order⟧.");
  }

  void check_century(const std::vector<double>& values, Code first) const {
    constexpr double kLongestSpan = 80 * 365.25 * kDay;
    const double earliest = std::ranges::min(values);
    const auto too_late = [&](double value) {
      return value != kMissing && value - earliest > kLongestSpan;
    };
    if (std::ranges::any_of(values, too_late)) {
      refuse(first, "and the other dates leave their century in doubt",
             "Write the years with four digits.");
    }
  }

  const Table& table_;
  const Recipe& recipe_;
  Key key_;
  std::size_t part_;
  const Names& columns_ = recipe_.keys[key_];
  const Dictionary& texts_ = table_.keys[key_];
  MissingValues missing_{recipe_.missing_values};
  std::optional<Moment> model_;
};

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
    if (digits != kMissing && std::max(month, day) >= 100) return {};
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
    PartReader reader(table, recipe, key, part);
    parts.push_back(reader.read());
    models.push_back(reader.model());
  }
  line.cells = std::exchange(table.keys[key], {});
  std::vector<Code> ranks = rank(parts);
  for (Code code = 0; code < ranks.size(); ++code) {
    if (std::ranges::any_of(parts, [code](const auto& part) { return part[code] == kMissing; }))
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
