#include "forecheck/stats/knowledge/calendar.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

namespace forecheck {
namespace {

constexpr double kYear = 365.25;

/// Whether the dates cover `days`, and some are less than `spacing` apart.
bool spans(const Contested& rows, double days, double spacing) {
  if (!rows.past().has_dates() || rows.day(rows.times() - 1) - rows.first_day() + 1 < days)
    return false;
  for (std::size_t time = 1; time < rows.times(); ++time) {
    if (rows.day(time) - rows.day(time - 1) < spacing) return true;
  }
  return false;
}

/// Leaves out one that never varies, which would only add to the count of parameters.
template <class Value>
void add_by_time(const Contested& rows, const Value& value, Features& features) {
  Feature feature{std::vector<double>(rows.times()), true};
  for (std::size_t time = 0; time < rows.times(); ++time) feature.values[time] = value(time);
  const auto [lowest, highest] = std::ranges::minmax(feature.values);
  if (highest - lowest > 1e-3) features.push_back(std::make_shared<Feature>(std::move(feature)));
}

Features harmonics_of(const Contested& rows, double period, std::size_t harmonics) {
  std::vector<std::complex<double>> turns(rows.times());
  for (std::size_t time = 0; time < turns.size(); ++time) {
    const double cycles = rows.day(time) / period;
    turns[time] = std::polar(1.0, 2 * std::numbers::pi * (cycles - std::floor(cycles)));
  }
  std::vector<std::complex<double>> powers = turns;
  Features features;
  for (std::size_t harmonic = 0; harmonic < harmonics; ++harmonic) {
    add_by_time(rows, [&](std::size_t time) { return powers[time].real(); }, features);
    add_by_time(rows, [&](std::size_t time) { return powers[time].imag(); }, features);
    for (std::size_t time = 0; time < turns.size(); ++time) powers[time] *= turns[time];
  }
  return features;
}

/// For each time and class, the weight that was seen and the weight that was expected, cumulated.
struct RunningCounts {
  std::vector<double> seen;
  std::vector<double> expected;
};

RunningCounts running_counts(const Cells& cells, bool from_baseline) {
  const Record& record = cells.rows().record();
  const std::size_t classes = record.kind.classes;
  const std::size_t size = cells.rows().times() * classes;
  RunningCounts counts{std::vector<double>(size), std::vector<double>(size)};
  for (const Run& cell : cells.all()) {
    counts.seen[cell.time * classes + cells.outcome(cell)] += cell.weight;
    for (std::size_t k = 0; k < classes; ++k) {
      const auto baseline = [&] {
        return probability_of(record.baseline.subspan(cell.begin * record.width(), record.width()),
                              k);
      };
      counts.expected[cell.time * classes + k] +=
          cell.weight * (from_baseline ? std::max(baseline(), 1e-6) : 1);
    }
  }
  for (std::size_t i = classes; i < size; ++i) {
    counts.seen[i] += counts.seen[i - classes];
    counts.expected[i] += counts.expected[i - classes];
  }
  return counts;
}

}  // namespace

Features season_features(const Contested& rows, std::size_t harmonics) {
  if (!spans(rows, harmonics > 4 ? 3 * kYear - 30 : 300, kYear / 2)) return {};
  return harmonics_of(rows, kYear, harmonics);
}

Features weekday_features(const Contested& rows) {
  constexpr int kWeek = 7;
  Features features;
  if (!spans(rows, 56, kWeek - 0.5)) return features;
  for (int weekday = 0; weekday < kWeek; ++weekday) {
    const auto is_that_day = [&](std::size_t time) {
      return (static_cast<long>(std::floor(rows.day(time))) - weekday) % kWeek == 0 ? 1.0 : 0.0;
    };
    add_by_time(rows, is_that_day, features);
  }
  if (!features.empty()) features.pop_back();  // The constant stands for it.
  return features;
}

Features hour_features(const Contested& rows, std::size_t harmonics) {
  return spans(rows, 4, 0.9) ? harmonics_of(rows, 1, harmonics) : Features();
}

Features jump_features(const Cells& cells, bool from_baseline) {
  const std::size_t classes = cells.rows().record().kind.classes;
  const auto [seen, expected] = running_counts(cells, from_baseline);
  const auto gain = [](double count, double mean) {
    return count > 1e-9 && mean > 0 ? count * std::log(count / mean) : 0;
  };
  const std::size_t last = seen.size() - classes;
  std::size_t best = 0;
  double most = -std::numeric_limits<double>::infinity();
  for (std::size_t first = 0; first < last; first += classes) {
    double sum = 0;
    for (std::size_t i = first, k = last; k < seen.size(); ++i, ++k) {
      sum += gain(seen[i], expected[i]) + gain(seen[k] - seen[i], expected[k] - expected[i]);
    }
    if (sum <= most) continue;
    most = sum;
    best = first / classes;
  }
  Features features;
  add_by_time(cells.rows(), [&](std::size_t time) { return time > best ? 1.0 : 0.0; }, features);
  return features;
}

Features trend_features(const Contested& rows) {
  Features features;
  const double length = rows.day(rows.times() - 1) - rows.day(0);
  if (length <= 0) return features;
  add_by_time(
      rows, [&](std::size_t time) { return (rows.day(time) - rows.day(0)) / length; }, features);
  return features;
}

}  // namespace forecheck
