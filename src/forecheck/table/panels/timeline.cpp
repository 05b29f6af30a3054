#include "forecheck/table/panels/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/table/cells/moment.hpp"

namespace forecheck::table {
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

/// Reads one column of a time key, once for each distinct key.
class PartReader {
 public:
  PartReader(const Context& context, KeyColumn key, const Names& columns, const Dictionary& texts,
             std::size_t part)
      : context_(context),
        key_(key),
        columns_(columns),
        texts_(texts),
        part_(part),
        missing_(context.options.na) {}

  [[nodiscard]] std::vector<double> read() {
    Code first = 0;
    while (first < texts_.size() && missing_.has(text(first))) ++first;
    if (first == texts_.size()) return std::vector<double>(texts_.size(), kMissing);
    const Moment model = parse(first);
    model_ = model;
    if (model.kind == Moment::Kind::kClock && context_.plan.time_was_chosen &&
        key_ == &KeyColumns::time) {
      refuse(first, "is a time of day, with no date",
             "Name the date's column too (--time DATE,TIME), or pass --file-order.");
    }
    std::vector<double> values = values_by(kDayFirst, model, first);
    if (model.order_in_doubt) values = settle_order(std::move(values), model, first);
    if (model.short_year) check_century(values, first);
    if (model.kind == Moment::Kind::kNumber && key_ == &KeyColumns::time) check_days(values, first);
    if (model.kind == Moment::Kind::kNumber) check_packed_dates(values, first);
    return values;
  }

  /// After read(): a typical cell, unless only the order of the values is sure.
  [[nodiscard]] const std::optional<Moment>& model() const noexcept { return model_; }

 private:
  [[nodiscard]] std::string_view text(Code code) const {
    return columns_.size() == 1 ? texts_[code] : split_at(texts_[code], kKeyJoint)[part_];
  }

  [[noreturn]] void refuse(Code code, const std::string& problem, const std::string& remedy) const {
    RowIndex origin = ~RowIndex{0};
    for (const Series& series : context_.table.series) {
      const std::vector<Code>& codes = series.keys.*key_;
      const auto found = std::ranges::find(codes, code);
      if (found != codes.end()) origin = std::min(origin, series.origins[found - codes.begin()]);
    }
    throw InputError(context_.table.origins.locate(origin, {columns_[part_]}),
                     in_quotes(text(code)) + " " + problem, remedy);
  }

  [[nodiscard]] Moment parse(Code code) const {
    const std::optional<Moment> moment = parse_moment(text(code), context_.options.date_format);
    if (!moment) {
      refuse(code, "is not a date, a time or a number",
             "Correct the cell, or describe it with --date-format (such as %d/%m/%Y). If the rows "
             "are already in order, pass --file-order in place of --time.");
    }
    return *moment;
  }

  /// NaN where the date does not exist when read in this order.
  [[nodiscard]] std::vector<double> values_by(DateOrder order, const Moment& model,
                                              Code model_code) const {
    std::vector<double> values = large_vector(texts_.size(), kMissing);
    parallel_for((values.size() + kChunkRows - 1) / kChunkRows, [&](std::size_t chunk) {
      const std::size_t end = std::min(values.size(), (chunk + 1) * kChunkRows);
      for (auto code = static_cast<Code>(chunk * kChunkRows); code < end; ++code) {
        if (missing_.has(text(code))) continue;
        const Moment moment = parse(code);
        if (moment.kind != model.kind || moment.order_in_doubt != model.order_in_doubt) {
          refuse(code, "is not written like " + in_quotes(text(model_code)),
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
      refuse(first, "and the other dates could be day first or month first, in different orders",
             fmt::format("Pass --date-format {} for day first, or {} for month first.",
                         format_like(first, "%d", "%m", model.short_year ? "%y" : "%Y"),
                         format_like(first, "%m", "%d", model.short_year ? "%y" : "%Y")));
    }
    if (day_fits && month_fits && day_first != month_first) model_.reset();
    std::vector<double>& chosen = day_fits ? day_first : month_first;
    constexpr std::size_t kTooManyToBeInOrderByLuck = 6;
    if (chosen.size() < kTooManyToBeInOrderByLuck) return std::move(chosen);
    if (const auto year_first = values_by(kYearFirst, model, first);
        is_complete(year_first) && is_monotone(year_first) && !is_monotone(chosen)) {
      refuse(
          first, "and the other dates could have the year first or last",
          fmt::format("Pass --date-format {} for year first, or {} for day first.",
                      format_like(first, "%y", "%m", "%d"), format_like(first, "%d", "%m", "%y")));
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
    return shell_word(format);
  }

  /// Days that start again in each month or year would interleave those periods.
  void check_days(const std::vector<double>& days, Code first) const {
    constexpr double kDaysInAYear = 366;
    Names columns = context_.plan.long_periods;
    const auto too_many = [](double day) { return day != kMissing && day > kDaysInAYear; };
    const auto only_rise = [&](const Series& series) {
      return std::ranges::is_sorted(series.keys.time, {}, [&](Code code) { return days[code]; });
    };
    if (columns.empty() || std::ranges::any_of(days, too_many) ||
        std::ranges::all_of(context_.table.series, only_rise)) {
      return;
    }
    const std::string periods = quoted_list(columns);
    columns.push_back(columns_.front());
    refuse(first, "and the other days may count within " + periods,
           fmt::format("Name the time's columns, longest unit first, as in --time {}, or pass "
                       "--file-order or --unordered.",
                       shell_word(join(columns, ","))));
  }

  /// As numbers, 01022020 would come before 02012020 whichever is the month.
  void check_packed_dates(const std::vector<double>& numbers, Code first) const {
    Names formats;
    bool reorders = false;
    for (const DateOrder order : {kDayFirst, kMonthFirst}) {
      std::vector<double> dates;
      for (Code code = 0; code < numbers.size(); ++code) {
        const double date =
            numbers[code] == kMissing ? kMissing : parse_packed_date(text(code), order);
        if (std::isnan(date)) break;
        dates.push_back(date);
      }
      if (dates.size() < numbers.size()) continue;
      formats.emplace_back(order == kDayFirst ? "%d%m%Y for day first" : "%m%d%Y for month first");
      reorders = reorders || rank({dates}) != rank({numbers});
    }
    if (!reorders) return;
    refuse(first, "and the other times could be numbers or dates, in different orders",
           "Pass --date-format " + join(formats, ", or ") +
               ". If they are numbers, sort the rows by them and pass --file-order.");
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

  const Context& context_;
  KeyColumn key_;
  const Names& columns_;
  const Dictionary& texts_;
  std::size_t part_;
  MissingValues missing_;
  std::optional<Moment> model_;
};

}  // namespace

Timeline::Timeline(const Context& context, KeyColumn key, const Names& columns,
                   const Dictionary& texts)
    : texts_(texts) {
  if (texts.size() == 0) return;
  std::vector<std::vector<double>> parts(columns.size());
  for (std::size_t part = 0; part < parts.size(); ++part) {
    PartReader reader(context, key, columns, texts, part);
    parts[part] = reader.read();
    const std::optional<Moment>& model = reader.model();
    if (part > 0 || !model || context.plan.keys.issued.empty()) continue;
    // A date says enough without the columns that follow it, and a number does not.
    if (parts.size() == 1 || model->kind >= Moment::Kind::kDate) kind_ = model->kind;
    days_ = model->days;
  }
  std::vector<Code> ranks = rank(parts);
  code_of_rank_ = large_vector<Code>(ranks.size());
  for (auto code = static_cast<Code>(ranks.size()); code-- > 0;) {
    code_of_rank_[ranks[code]] = code;
    const auto is_missing = [code](const auto& part) { return part[code] == kMissing; };
    if (std::ranges::any_of(parts, is_missing)) ranks[code] = kNoTime;
    if (!kind_ || ranks[code] == kNoTime) continue;
    if (starts_.size() <= ranks[code]) starts_.resize(ranks[code] + 1);
    starts_[ranks[code]] = parts.front()[code];
  }
  if (starts_.empty()) kind_.reset();
  for (Series& series : context.table.series) {
    for (Code& code : series.keys.*key) code = ranks[code];
  }
}

double Timeline::end(Code rank) const {
  constexpr double kInstant = 1e-3;
  // Many programs write a bare date as its midnight.
  const bool whole_days = kind_ >= Moment::Kind::kDate && std::fmod(start(rank), kDay) == 0;
  return start(rank) + (whole_days ? days_ * kDay - kInstant : 0);
}

std::string Timeline::spelling(Code rank) const {
  std::string text(texts_[code_of_rank_[rank]]);
  const bool has_date = text.find_first_not_of("0123456789\x1f") != std::string::npos;
  std::ranges::replace(text, kKeyJoint, has_date ? ' ' : '-');
  return text;
}

}  // namespace forecheck::table
