#include "forecheck/attack/likeness.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "forecheck/forecasters/class_counts.hpp"
#include "forecheck/natures/parameter_stream.hpp"

namespace forecheck {
namespace {

constexpr double kYear = 365.25;
constexpr double kTurn = 2 * std::numbers::pi;

std::size_t classes_of(const Likeness& likeness) {
  return std::max<std::size_t>(2, likeness.rates.size());
}

double amplitude_of(const Likeness& likeness) { return std::hypot(likeness.sine, likeness.cosine); }

double season_on(const Likeness& likeness, std::size_t row) {
  if (likeness.period == 0) return 0;
  const double angle = kTurn * static_cast<double>(row) / likeness.period;
  return likeness.sine * std::sin(angle) + likeness.cosine * std::cos(angle);
}

/// Keeps every probability a little inside 0 and 1.
void make_possible(Likeness& likeness) {
  constexpr double kInside = 0.98;
  double rarest = 1;
  for (std::size_t k = 0; k < classes_of(likeness); ++k) {
    rarest = std::min(rarest, probability_of(likeness.rates, k));
  }
  const double least = amplitude_of(likeness) > 0 ? 0 : -kInside * rarest / (1 - rarest);
  likeness.persistence = std::clamp(likeness.persistence, least, kInside);
  const double shrink = std::min(1.0, kInside * rarest / amplitude_of(likeness));
  likeness.sine *= shrink;
  likeness.cosine *= shrink;
}

/// By the method of moments. Persistence is Cohen's kappa between each outcome and the one before.
Likeness fit(std::span<const Outcome> outcomes, std::size_t classes, double period) {
  Likeness likeness{outcomes.size(), std::vector<double>(forecast_width(classes)), 0, period};
  const auto rows = static_cast<double>(outcomes.size());
  ClassCounts counts(classes);
  counts.add(outcomes);
  counts.write_frequencies(likeness.rates);
  for (std::size_t row = 0; period > 0 && row < outcomes.size(); ++row) {
    const double angle = kTurn * static_cast<double>(row) / period;
    likeness.sine += 2 * (outcomes[row] - likeness.rates[0]) * std::sin(angle) / rows;
    likeness.cosine += 2 * (outcomes[row] - likeness.rates[0]) * std::cos(angle) / rows;
  }

  double by_chance = amplitude_of(likeness) * amplitude_of(likeness);
  for (std::size_t k = 0; k < classes; ++k) {
    by_chance += std::pow(probability_of(likeness.rates, k), 2);
  }
  double repeats = by_chance;  // One imaginary row, as in the rates.
  for (std::size_t row = 1; row < outcomes.size(); ++row) {
    repeats += outcomes[row] == outcomes[row - 1] ? 1 : 0;
  }
  likeness.persistence = by_chance < 1 ? (repeats / rows - by_chance) / (1 - by_chance) : 0;
  return likeness;
}

/// The distribution of a row, laid out as a forecast.
std::vector<double> chances_after(const Likeness& likeness, std::size_t last, double season) {
  std::vector<double> chances = likeness.rates;
  const std::size_t first = classes_of(likeness) - chances.size();
  for (std::size_t k = 0; k < chances.size(); ++k) {
    chances[k] = (1 - likeness.persistence) * (chances[k] + season) +
                 (first + k == last ? likeness.persistence : 0);
  }
  return chances;
}

std::string spec_of(const Likeness& likeness) {
  if (amplitude_of(likeness) > 0) {
    return fmt::format(
        "seasonal(mean={:.6g}, amplitude={:.3g}, period={:.6g}, phase={:.3f}, persistence={:.3f})",
        likeness.rates[0], amplitude_of(likeness), likeness.period,
        std::atan2(likeness.cosine, likeness.sine) / kTurn, likeness.persistence);
  }
  const auto written = [&](std::size_t last) {
    const std::vector<double> chances = chances_after(likeness, last, 0);
    return chances.size() == 1 ? fmt::format("{:.6f}", chances[0])
                               : fmt::format("[{}]", fmt::join(chances, ", "));
  };
  if (likeness.persistence == 0) return fmt::format("iid(p={})", written(0));
  std::vector<std::string> rows(classes_of(likeness));
  for (std::size_t last = 0; last < rows.size(); ++last) rows[last] = written(last);
  return fmt::format("markov(p=[{}])", fmt::join(rows, ", "));
}

}  // namespace

Likeness likeness_of(const Record& events) {
  constexpr double kLeastDaysForSeason = 300;
  const auto rows = static_cast<double>(events.rows());
  const std::span<const double> days = events.frame.days;
  const double span = days.empty() ? 0 : days.back() - days.front() + 1;
  const double period = rows * kYear / span;
  const bool has_year = events.kind.is_one_event() && span >= kLeastDaysForSeason && period >= 4;
  Likeness likeness = fit(events.outcomes, events.kind.classes, has_year ? period : 0);

  // Each bar is about the 95th percentile of chance. Spells make a season harder to tell.
  const double spells = std::clamp(likeness.persistence, 0.0, 0.98);
  const double noise =
      2 * likeness.rates[0] * (1 - likeness.rates[0]) * (1 + spells) / (1 - spells) / rows;
  if (std::pow(amplitude_of(likeness), 2) < 6 * noise) {
    likeness = fit(events.outcomes, events.kind.classes, 0);
  }
  if (!events.frame.timing.ordered || std::pow(likeness.persistence, 2) * rows < 4) {
    likeness.persistence = 0;
  }
  make_possible(likeness);
  return likeness;
}

std::vector<std::string> natures_like(const Likeness& likeness, std::uint64_t seed) {
  constexpr std::size_t kNatures = 32;
  std::vector<std::string> specs = {spec_of(likeness)};
  std::vector<Outcome> outcomes(likeness.rows);
  for (std::size_t draw = 1; draw < kNatures; ++draw) {
    RandomStream coins = parameter_stream(seed, draw);
    Outcome last = coins.draw(likeness.rates);
    for (std::size_t row = 0; row < outcomes.size(); ++row) {
      outcomes[row] = last = coins.draw(chances_after(likeness, last, season_on(likeness, row)));
    }
    Likeness refitted = fit(outcomes, classes_of(likeness), likeness.period);
    make_possible(refitted);
    const std::string spec = spec_of(refitted);
    if (std::ranges::count(specs, spec) == 0) specs.push_back(spec);
  }
  return specs;
}

}  // namespace forecheck
