#include "forecheck/shape/stages/time_column.hpp"

#include <fmt/format.h>

#include <numeric>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/io/scalar.hpp"

namespace forecheck::reading {
namespace {

bool is_monotone(const std::vector<double>& values) {
  return std::ranges::is_sorted(values) || std::ranges::is_sorted(values, std::greater());
}

bool is_complete(const std::vector<double>& values) {
  return std::ranges::none_of(values, [](double value) { return std::isnan(value); });
}

class PartReader {
 public:
  PartReader(const Table& table, const Recipe& recipe, Key key, std::size_t part)
      : table_(table), recipe_(recipe), key_(key), part_(part) {}

  [[nodiscard]] std::vector<double> read() {
    Code first = 0;
    while (first < texts_.size() && missing_.has(text(first))) ++first;
    if (first == texts_.size()) return std::vector<double>(texts_.size(), kMissingTime);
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

  /// After read().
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
    std::vector<double> values = large_vector(texts_.size(), kMissingTime);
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
    if (day_fits && month_fits && dense_ranks({day_first}) != dense_ranks({month_first})) {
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
    const auto too_many = [](double day) { return day != kMissingTime && day > kDaysInAYear; };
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
      double& date = dates.emplace_back(kMissingTime);
      if (numbers[code] == kMissingTime) continue;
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
      reorders = reorders || dense_ranks({dates}) != dense_ranks({numbers});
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
      return value != kMissingTime && value - earliest > kLongestSpan;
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

}  // namespace

TimeColumn read_time_column(const Table& table, const Recipe& recipe, Key key, std::size_t part) {
  PartReader reader(table, recipe, key, part);
  return {reader.read(), reader.model()};
}

std::vector<Code> dense_ranks(const std::vector<std::vector<double>>& parts) {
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

}  // namespace forecheck::reading
