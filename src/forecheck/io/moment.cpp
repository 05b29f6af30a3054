#include "forecheck/io/moment.hpp"

// GCC cannot see that the library reads its seconds before it uses them.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/date.h>
#pragma GCC diagnostic pop

#include <chrono>
#include <cmath>
#include <limits>
#include <sstream>

#include "forecheck/io/scalar.hpp"
#include "forecheck/io/spelling.hpp"

namespace forecheck::reading {
namespace {

constexpr double kNoDate = std::numeric_limits<double>::quiet_NaN();
constexpr double kMinute = 60;
constexpr double kHour = 60 * kMinute;

bool is_letter(char c) { return 'a' <= c && c <= 'z'; }

std::string_view take_while(std::string_view& text, bool (*belongs)(char)) {
  const std::string_view run(text.begin(), std::ranges::find_if_not(text, belongs));
  text.remove_prefix(run.size());
  return run;
}

bool take(std::string_view& text, std::string_view wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(wanted.size());
  return true;
}

int value_of(std::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = 10 * value + (digit - '0');
  return value;
}

/// From 1, the name that a word of three letters or more is the start of; otherwise 0.
template <std::size_t Count>
int name_number(std::string_view word, const std::array<std::string_view, Count>& names) {
  const auto found = std::ranges::find_if(names, [&](auto name) { return name.starts_with(word); });
  return word.size() < 3 || found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

int month_number(std::string_view word) {
  constexpr std::array<std::string_view, 12> kMonths = {
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  return name_number(word, kMonths);
}

bool adds_nothing(std::string_view word) {
  constexpr std::array<std::string_view, 7> kWeekdays = {
      "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};
  constexpr std::array<std::string_view, 7> kFillers = {"t", "at", "of", "st", "nd", "rd", "th"};
  return std::ranges::find(kFillers, word) != kFillers.end() || name_number(word, kWeekdays) != 0;
}

/// The numbers in a date, and what its words say.
struct DateParts {
  std::array<std::string_view, 3> numbers = {};
  std::size_t count = 0;
  int named_month = 0;
  char period = 0;  ///< 'q' for a quarter, 'w' for a week.
};

std::optional<DateParts> split_date(std::string_view text) {
  DateParts parts;
  while (!text.empty()) {
    if (const std::string_view digits = take_while(text, is_digit); !digits.empty()) {
      if (parts.count == parts.numbers.size() || digits.size() > 4) return std::nullopt;
      parts.numbers[parts.count++] = digits;
    } else if (const std::string_view word = take_while(text, is_letter); word.empty()) {
      if (std::string_view("-/., ").find(text.front()) == std::string_view::npos)
        return std::nullopt;
      text.remove_prefix(1);
    } else if (word == "q" || word == "w") {
      parts.period = word.front();
    } else if (parts.named_month == 0 && month_number(word) != 0) {
      parts.named_month = month_number(word);
    } else if (!adds_nothing(word)) {
      return std::nullopt;
    }
  }
  return parts;
}

double start_of_day(std::string_view year_digits, int month, int day) {
  constexpr int kFirstShortYear = 69;  // As in POSIX: 69 is 1969, and 68 is 2068.
  int year = value_of(year_digits);
  if (year_digits.size() == 2) year += year < kFirstShortYear ? 2000 : 1900;
  return year_digits.size() % 2 == 0 ? midnight(year, month, day) : kNoDate;
}

Moment certain(Moment::Kind kind, double value) { return {kind, {value, value, value}}; }

/// A month, quarter or week of a year. Only its order among others of its kind matters.
double start_of_period(const DateParts& parts) {
  const bool year_first = parts.numbers[0].size() == 4;
  const std::string_view year = parts.numbers[year_first ? 0 : 1];
  const int number = value_of(parts.numbers[year_first ? 1 : 0]);
  constexpr int kMostWeeks = 53;
  if (parts.count != 2 || year.size() != 4) return kNoDate;
  if (parts.period == 'w') {
    return number > kMostWeeks ? kNoDate : start_of_day(year, 1, 1) + 7 * kDay * (number - 1);
  }
  return number == 0 ? kNoDate
                     : start_of_day(year, parts.period == 'q' ? 3 * number - 2 : number, 1);
}

Moment period(double start, char letter) {
  constexpr std::uint8_t kQuarter = 92;
  constexpr std::uint8_t kMonth = 31;
  constexpr std::uint8_t kWeek = 14;  // The year's first may start up to a week late.
  Moment moment = certain(Moment::Kind::kDate, start);
  moment.days = letter == 'q' ? kQuarter : kMonth;
  if (letter == 'w') moment.days = kWeek;
  return moment;
}

Moment read_date(const DateParts& parts) {
  const auto& [first, second, third] = parts.numbers;
  const auto date = [](double seconds) { return certain(Moment::Kind::kDate, seconds); };
  const bool year_first = first.size() == 4;
  if (parts.named_month != 0) {
    if (parts.count == 3 || parts.period != 0 || parts.count == 0) return date(kNoDate);
    if (parts.count == 1)
      return period(year_first ? start_of_day(first, parts.named_month, 1) : kNoDate, 0);
    if (year_first) return date(start_of_day(first, parts.named_month, value_of(second)));
    Moment moment = date(start_of_day(second, parts.named_month, value_of(first)));
    moment.short_year = second.size() == 2;
    return moment;
  }
  if (parts.count < 3 || parts.period != 0) return period(start_of_period(parts), parts.period);
  if (year_first) return date(start_of_day(first, value_of(second), value_of(third)));
  return {.kind = Moment::Kind::kDate,
          .readings = {start_of_day(third, value_of(second), value_of(first)),
                       start_of_day(third, value_of(first), value_of(second)),
                       start_of_day(first, value_of(second), value_of(third))},
          .order_in_doubt = true,
          .short_year = third.size() == 2};
}

/// The seconds in H, HH:MM, HHMM or HH:MM:SS.FFF; NaN if the text starts with none of them.
double take_duration(std::string_view& text) {
  std::string_view hours = take_while(text, is_digit);
  std::string_view minutes = "00";
  if (hours.size() == 4) {
    minutes = hours.substr(2);
    hours.remove_suffix(2);
  } else if (take(text, ":")) {
    minutes = take_while(text, is_digit);
  }
  double seconds = 0;
  if (take(text, ":")) {
    const auto in_seconds = [](char c) { return is_digit(c) || c == '.' || c == ','; };
    seconds = parse_number(take_while(text, in_seconds)).value_or(kNoDate);
  }
  const bool well_formed = !hours.empty() && hours.size() <= 2 && minutes.size() == 2 &&
                           value_of(hours) <= 24 && value_of(minutes) < 60 && seconds < 61;
  return well_formed ? kHour * value_of(hours) + kMinute * value_of(minutes) + seconds : kNoDate;
}

struct Clock {
  double seconds = 0;  ///< NaN if it is no time of day.
  bool zoned = false;
};

Clock read_clock(std::string_view text) {
  Clock clock{take_duration(text)};
  take(text, " ");
  const bool afternoon = take(text, "pm");
  if (afternoon || take(text, "am")) {
    if (clock.seconds >= 13 * kHour) return {kNoDate};
    clock.seconds = std::fmod(clock.seconds, 12 * kHour) + (afternoon ? 12 * kHour : 0);
    take(text, " ");
  }
  clock.zoned = !text.empty();
  if (!take(text, "z") && !take(text, "utc")) take(text, "gmt");
  if (take(text, "+")) {
    clock.seconds -= take_duration(text);
  } else if (take(text, "-")) {
    clock.seconds += take_duration(text);
  }
  return text.empty() ? clock : Clock{kNoDate};
}

Moment read_date_and_clock(std::string_view text) {
  std::size_t clock_start = std::min(text.find(':'), text.size());
  const bool has_clock = clock_start < text.size();
  while (has_clock && clock_start > 0 && is_digit(text[clock_start - 1])) --clock_start;
  const Clock clock = has_clock ? read_clock(text.substr(clock_start)) : Clock{};
  if (has_clock && clock_start == 0) return certain(Moment::Kind::kClock, clock.seconds);
  const std::optional<DateParts> parts = split_date(text.substr(0, clock_start));
  if (!parts) return certain(Moment::Kind::kDate, kNoDate);
  Moment moment = read_date(*parts);
  for (double& reading : moment.readings) reading += clock.seconds;
  if (clock.zoned) moment.kind = Moment::Kind::kZonedDate;
  return moment;
}

bool has_field(std::string_view format, std::string_view letters) {
  for (std::size_t at = format.find('%'); at < format.size() - 1; at = format.find('%', at + 2)) {
    if (letters.find(format[at + 1]) != std::string_view::npos) return true;
  }
  return false;
}

/// A week, a month or a year stands for its first day. Returns how many days it may last.
std::uint16_t complete_period(std::string& text, std::string& format) {
  if (has_field(format, "dejFDcx")) return 1;
  const bool is_week = has_field(format, "UVW");
  const bool is_month = has_field(format, "mbBh");
  if (is_week && has_field(format, "aAuw")) return 1;
  text += is_week || is_month ? "|1" : "|1|1";
  if (is_week) {
    format += "|%u";
    return 7;
  }
  format += is_month ? "|%d" : "|%m|%d";
  return is_month ? 31 : 366;
}

std::optional<Moment> read_formatted(std::string text, std::string format) {
  // A spreadsheet drops the first zero, and the format would then take the wrong digits.
  if ((text.size() == 7 && (format == "%d%m%Y" || format == "%m%d%Y")) ||
      (text.size() == 5 && format == "%m%Y")) {
    if (const auto moment = read_formatted("0" + text, format)) return moment;
  }
  const std::uint16_t days = complete_period(text, format);
  std::istringstream stream(std::move(text));
  stream.imbue(std::locale::classic());
  date::sys_time<std::chrono::microseconds> time;
  date::from_stream(stream, format.c_str(), time);
  if (stream.fail() || stream.peek() != std::istringstream::traits_type::eof()) return std::nullopt;
  const double seconds = std::chrono::duration<double>(time.time_since_epoch()).count();
  // A spreadsheet turns 01.1990 into 1.199, which is no month of the year 199.
  constexpr int kFirstOfThreeDigits = 100;
  constexpr int kFirstOfFourDigits = 1000;
  if (midnight(kFirstOfThreeDigits, 1, 1) <= seconds &&
      seconds < midnight(kFirstOfFourDigits, 1, 1))
    return std::nullopt;
  Moment moment = certain(Moment::Kind::kDate, seconds);
  moment.fits_format = true;
  moment.days = days;
  return moment;
}

}  // namespace

double midnight(int year, int month, int day) {
  const auto date = std::chrono::year(year) / month / day;
  if (month < 1 || month > 12 || day < 1 || day > 31 || !date.ok()) return kNoDate;
  return kDay * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

std::optional<Moment> parse_moment(std::string_view text, const std::string& date_format) {
  if (text.starts_with(kPackedMark)) {
    const Scalar scalar = unpacked(text);  // The last of its types are in the order of the kinds.
    const int kind = static_cast<int>(scalar.type) - static_cast<int>(Scalar::Type::kReal);
    return certain(static_cast<Moment::Kind>(std::max(kind, 0)), scalar.number());
  }
  if (!date_format.empty()) {
    if (const auto moment = read_formatted(std::string(text), date_format)) return moment;
  }
  if (const auto number = parse_number(text)) return certain(Moment::Kind::kNumber, *number);
  const std::string plain = folded(text);
  if (const int month = month_number(plain); month != 0) {
    return certain(Moment::Kind::kNumber, month);
  }
  const Moment moment = read_date_and_clock(plain);
  // Guessing the order of a date that the user's format does not fit would overrule the user.
  if (moment.order_in_doubt && !date_format.empty()) return std::nullopt;
  if (std::isnan(moment.readings[kDayFirst]) && std::isnan(moment.readings[kMonthFirst])) {
    return std::nullopt;
  }
  return moment;
}

}  // namespace forecheck::reading
