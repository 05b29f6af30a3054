#include "ignorance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "forecheck/stats/numerics/distributions.hpp"
#include "support/simulated.hpp"

namespace forecheck {
namespace {

/// What a program may read. Outcomes are scaled to a deviation of about 1.
struct Moment {
  const std::vector<std::vector<double>>* outcomes;
  std::size_t series;
  std::size_t step;
  std::chrono::sys_days date;
  double baseline;

  [[nodiscard]] double lag(std::size_t back, std::size_t ahead_in_series = 0) const {
    return back > step ? 0
                       : (*outcomes)[(series + ahead_in_series) % outcomes->size()][step - back];
  }
};

struct Part {
  std::string name;
  std::function<double(const Moment&)> value;
};

class Programmer {
 public:
  Programmer(RandomStream& coins, bool has_series, bool has_baseline)
      : coins_(coins), has_series_(has_series), has_baseline_(has_baseline) {}

  /// A sum of up to four terms, whose deviation is about 1.
  Part program() {
    std::vector<std::pair<double, Part>> terms;
    std::string name;
    const std::size_t count = from(1, 4);
    for (std::size_t i = 0; i < count; ++i) {
      const double weight =
          (coins_.below(2) == 0 ? 1 : -1) * (0.5 + coins_.uniform()) / std::sqrt(count);
      name += fmt::format(" {:+.1f} {}", weight, terms.emplace_back(weight, term()).second.name);
    }
    return {name, [=](const Moment& now) {
              double sum = 0;
              for (const auto& [weight, part] : terms) sum += weight * part.value(now);
              return sum;
            }};
  }

 private:
  std::size_t from(std::size_t least, std::size_t most) {
    return least + coins_.below(most + 1 - least);
  }

  Part term() {
    Part first = perhaps_cut(atom());
    if (coins_.uniform() > 0.35) return first;
    const Part second = perhaps_cut(atom());
    return {first.name + "*" + second.name,
            [=](const Moment& now) { return first.value(now) * second.value(now); }};
  }

  Part perhaps_cut(const Part& part) {
    if (coins_.uniform() > 0.3) return part;
    const double cut = 1.6 * coins_.uniform() - 0.8;
    const double otherwise = coins_.below(2) == 0 ? 0 : -1;
    return {fmt::format("[{}>{:.1f}]", part.name, cut),
            [=](const Moment& now) { return part.value(now) > cut ? 2 + otherwise : otherwise; }};
  }

  Part atom() {
    const double kind = coins_.uniform();
    if (has_baseline_ && kind < 0.2)
      return {"baseline", [](const Moment& now) { return now.baseline; }};
    if (has_series_ && kind > 0.8) {
      const std::size_t back = from(1, 3);
      return {fmt::format("other{}", back), [=](const Moment& now) { return now.lag(back, 1); }};
    }
    const double family = coins_.uniform();
    if (family < 0.3) {
      const std::size_t back = coins_.below(4) == 0 ? from(8, 30) : from(1, 7);
      return {fmt::format("lag{}", back), [=](const Moment& now) { return now.lag(back); }};
    }
    return family < 0.6 ? window() : family < 0.8 ? cycle() : calendar();
  }

  Part window() {
    const std::size_t width = from(2, 40);
    const double fading = coins_.below(3) == 0 ? 1 - 2 / static_cast<double>(width + 1) : 1;
    return {fmt::format("{}{}", fading < 1 ? "fading" : "mean", width), [=](const Moment& now) {
              double sum = 0;
              double weight = 1;
              for (std::size_t back = 1; back <= (fading < 1 ? 3 : 1) * width; ++back) {
                sum += weight * now.lag(back);
                weight *= fading;
              }
              return sum * (fading < 1 ? 2 : 1) / std::pow(width, 0.7);
            }};
  }

  Part cycle() {
    const double period =
        static_cast<double>(from(3, 60)) + (coins_.below(3) == 0 ? coins_.uniform() : 0);
    const double phase = coins_.uniform();
    return {fmt::format("cycle{:.1f}", period), [=](const Moment& now) {
              return 1.4 * std::sin(2 * std::numbers::pi *
                                    (static_cast<double>(now.step) / period + phase));
            }};
  }

  Part calendar() {
    const std::size_t field = coins_.below(3);
    std::vector<double> table(32);
    const auto cut = static_cast<double>(from(5, 27));
    for (double day = 0; double& value : table)
      value = field == 1 ? (day++ > cut ? 1 : -1) : draw_normal(coins_);
    return {std::array{"weekday", "day", "month"}.at(field), [=](const Moment& now) {
              const std::chrono::year_month_day date(now.date);
              return table[std::array{std::chrono::weekday(now.date).c_encoding(),
                                      unsigned{date.day()}, unsigned{date.month()}}
                               .at(field)];
            }};
  }

  RandomStream& coins_;
  bool has_series_;
  bool has_baseline_;
};

/// Draws outcomes as the programs say, and writes the forecasts in one form.
class Teller {
 public:
  Teller(RandomStream& coins, const IgnoranceOptions& options, Programmer& programmer)
      : coins_(coins),
        options_(options),
        first_(programmer.program()),
        second_(programmer.program()),
        strength_(0.5 + coins.uniform()),
        jitter_(coins.below(2) == 0 ? 0 : 0.05 + 0.3 * coins.uniform()),
        uses_second_(options.told == Told::kCategories || (is_amount() && coins.below(3) == 0)) {}

  [[nodiscard]] bool is_amount() const { return options_.told > Told::kCategories; }
  [[nodiscard]] std::string story() const {
    return fmt::format("x{:.1f} jitter {:.2f}:{}{}", strength_, jitter_, first_.name,
                       uses_second_ ? ";" + second_.name : "");
  }

  [[nodiscard]] Form form() const {
    if (options_.told == Told::kEnsemble) return {Form::Type::kEnsemble, 20};
    if (options_.told == Told::kDistribution) return {Form::Type::kNormal, 2};
    if (options_.told == Told::kValueAtRisk) return {Form::Type::kQuantiles, 1, {0.05}};
    return {Form::Type::kQuantiles, 5, {0.05, 0.25, 0.5, 0.75, 0.95}};
  }

  struct Row {
    double outcome;
    double remembered;
    std::vector<double> forecast;
    std::vector<double> baseline;
  };

  Row tell(const Moment& now) {
    const double first = strength_ * first_.value(now) + options_.signal * draw_normal(coins_);
    const double second = uses_second_ ? strength_ * second_.value(now) : 0;
    const double said = first + jitter_ * draw_normal(coins_);
    if (is_amount()) {
      const double spread = std::exp(std::clamp(0.4 * second, -1.5, 1.5));
      const double amount = first + spread * draw_normal(coins_);
      return {amount, 2 * std::tanh(amount / 3), stated(said, spread), stated(now.baseline, 1)};
    }
    const std::vector<double> truth = chances(first, second);
    const auto outcome = static_cast<double>(coins_.draw(truth));
    return {outcome, outcome == 1 ? 1.0 : -1.0, chances(said, second), chances(now.baseline, 0)};
  }

 private:
  [[nodiscard]] std::vector<double> chances(double first, double second) const {
    if (options_.told == Told::kChance) return {1 / (1 + std::exp(-first))};
    const double total = 1 + std::exp(first) + std::exp(second);
    return {1 / total, std::exp(first) / total, std::exp(second) / total};
  }

  std::vector<double> stated(double centre, double spread) {
    if (options_.told == Told::kDistribution) return {centre, spread};
    const Form own = form();
    std::vector<double> numbers(own.width);
    for (std::size_t i = 0; i < numbers.size(); ++i)
      numbers[i] = centre + spread * (own.is_ensemble() ? draw_normal(coins_)
                                                        : normal_quantile(own.levels[i]));
    return numbers;
  }

  RandomStream& coins_;
  IgnoranceOptions options_;
  Part first_;
  Part second_;
  double strength_;
  double jitter_;
  bool uses_second_;
};

/// Moves a column of amounts' forecasts into storage.
std::shared_ptr<AmountForecasts> stored(std::vector<double>& column, const Form& form) {
  return std::make_shared<AmountForecasts>(AmountForecasts{form, std::exchange(column, {})});
}

bool is_in_file(std::chrono::sys_days date, Missing missing, RandomStream& coins) {
  if (missing == Missing::kAThird) return coins.below(3) > 0;
  return missing == Missing::kNone || std::chrono::weekday(date).iso_encoding() <= 5;
}

void append(const Teller::Row& row, bool has_baseline, OwnedRecord& record) {
  if (record.kind.has_classes()) {
    record.outcomes.push_back(static_cast<Outcome>(row.outcome));
  } else {
    record.amounts.outcomes.push_back(row.outcome);
  }
  record.forecasts.insert(record.forecasts.end(), row.forecast.begin(), row.forecast.end());
  if (has_baseline)
    record.baseline.insert(record.baseline.end(), row.baseline.begin(), row.baseline.end());
}

}  // namespace

Simulation random_program(RandomStream& coins, const IgnoranceOptions& options) {
  const std::size_t count = coins.below(4) == 0 ? 2 + coins.below(4) : 1;
  const auto steps =
      options.steps > 0
          ? options.steps
          : static_cast<std::size_t>(100 * std::pow(count > 1 ? 10 : 30, coins.uniform()));
  const bool has_baseline = coins.below(5) == 0;
  Programmer programmer(coins, count > 1, has_baseline);
  Teller teller(coins, options, programmer);
  Simulation made{{.kind = teller.is_amount()              ? Kind::amounts()
                           : options.told == Told::kChance ? Kind::binary()
                                                           : Kind::categories(3)}};
  made.story = fmt::format("{} x {} {}", count, steps, teller.story());
  OwnedRecord& record = made.record;
  std::vector<std::vector<double>> outcomes(count);
  const std::size_t first_day = 15'000 + coins.below(2000);
  for (std::size_t step = 0; step < steps; ++step) {
    const std::chrono::sys_days date{std::chrono::days(first_day + step)};
    const bool is_kept = is_in_file(date, options.missing, coins);
    for (std::size_t series = 0; series < count; ++series) {
      const Teller::Row row = teller.tell({&outcomes, series, step, date, draw_normal(coins)});
      outcomes[series].push_back(row.remembered);
      if (!is_kept) continue;
      append(row, has_baseline, record);
      if (count > 1) record.frame.series.push_back(static_cast<RowIndex>(series));
    }
    if (is_kept) record.frame.days.push_back(static_cast<double>(first_day + step));
  }
  if (count > 1) make_steps(record, count);
  if (!teller.is_amount()) return made;
  record.amounts.forecasts.all = (made.forecasts = stored(record.forecasts, teller.form())).get();
  if (has_baseline)
    record.amounts.baseline.all = (made.baseline = stored(record.baseline, teller.form())).get();
  return made;
}

}  // namespace forecheck
