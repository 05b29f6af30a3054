#include "forecheck/stats/amounts/designs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace forecheck::amount {
namespace {

constexpr double kDaysAYear = 365.2425;
constexpr double kDaysForSeasons = 300;
constexpr double kDaysForWeeks = 28;
constexpr double kDaysForHours = 3;

Column<double> logarithms(const Column<double>& values) {
  std::vector<double> logs(values.size());
  std::ranges::transform(values, logs.begin(), [](double value) { return std::log(value); });
  return logs;
}

/// Less its mean, so that it does not stand in for the precision.
Column<double> centred(const Column<double>& values) {
  const double mean =
      std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  std::vector<double> less(values.size());
  std::ranges::transform(values, less.begin(), [mean](double value) { return value - mean; });
  return less;
}

}  // namespace

std::vector<Scale> scales_for(const Trial& trial) {
  constexpr double kWhereOneIsLittle = 20;
  const double least = trial.support.least();
  std::vector<Scale> scales;
  if (!trial.record().baseline.empty()) scales.push_back(Scale::kBaseline);
  scales.push_back(Scale::kPlain);
  if (least > 0) scales.push_back(Scale::kLog);
  if (least >= 0) scales.push_back(Scale::kRoot);
  if (least >= 0 && least < kWhereOneIsLittle) scales.push_back(Scale::kLog1p);
  scales.push_back(Scale::kNormalScores);
  return scales;
}

Designs::Designs(const Trial& trial, Scale scale) : trial_(trial), scale_(scale) {
  if (scale == Scale::kNormalScores) {
    const auto outcomes = static_cast<double>(trial.contested.past().events().rows());
    scores_.emplace(trial.support, 1 + static_cast<std::size_t>(std::sqrt(outcomes)));
  }
  if (const auto days = trial.days(); days.size() > 1 && trial.is_ordered()) {
    span_ = days[trial.bouts.back().step] - days[trial.bouts.front().step];
    gap_ = (days.back() - days.front()) / static_cast<double>(days.size() - 1);
  }
  if (trial.is_ordered()) {
    values_ = trial.history.values([this](double amount) { return scaled(amount); });
    std::vector<RowIndex> entries(trial.bouts.size());
    std::ranges::transform(trial.bouts, entries.begin(), &Bout::last);
    memories_ = memories(trial.history, values_, entries);
  }
  origins_ = column([&](const Bout& bout, std::size_t) {
    return values_.empty() ? scaled(trial.record().amounts[0]) : values_[bout.last];
  });
  basic_.weights = column([](const Bout& bout, std::size_t) { return bout.weight; });
  units_ = basic_.x = {column([](const Bout&, std::size_t) { return 1.0; })};
  set_cells();
  if (trial.is_ordered()) add_past();
  if (!trial.record().baseline.empty()) add_baseline();
}

Column<double> Designs::column(const OfBout& value) const {
  std::vector<double> values(trial_.bouts.size());
  parallel_for((values.size() + kChunkRows - 1) / kChunkRows, [&](std::size_t chunk) {
    const std::size_t end = std::min(values.size(), (chunk + 1) * kChunkRows);
    for (std::size_t i = chunk * kChunkRows; i < end; ++i) values[i] = value(trial_.bouts[i], i);
  });
  return values;
}

double Designs::scaled(double amount) const {
  if (scores_) return (*scores_)(amount);
  if (scale_ == Scale::kPlain || scale_ == Scale::kBaseline) return amount;
  if (amount < 0) return -std::numeric_limits<double>::infinity();
  if (scale_ == Scale::kRoot) return std::sqrt(amount);
  return scale_ == Scale::kLog ? std::log(amount) : std::log1p(amount);
}

void Designs::set_cells() {
  basic_.values = column([&](const Bout& bout, std::size_t i) {
    return scaled(trial_.record().amounts[bout.row]) - origins_[i];
  });
  // A cell is never so narrow that its chance is lost in rounding. A wider one favours the rivals.
  const auto margin = [&](std::size_t i) {
    return 1e-5 * (memories_.empty() ? std::abs(basic_.values[i]) : memories_[i].changes[0]);
  };
  const auto cut_at = [&](double cut, std::size_t i) {
    return scaled(trial_.support.between_values(cut)) - origins_[i];
  };
  basic_.lower = column([&](const Bout& bout, std::size_t i) {
    return std::min(cut_at(bout.cell.lower, i), basic_.values[i] - margin(i));
  });
  basic_.upper = column([&](const Bout& bout, std::size_t i) {
    return std::max(cut_at(bout.cell.upper, i), basic_.values[i] + margin(i));
  });
}

Column<double> Designs::lag(std::size_t entries) const {
  return column([&](const Bout& bout, std::size_t i) {
    const std::size_t known = bout.last - trial_.history.start(bout.series);
    return values_[bout.last - std::min(known, entries)] - origins_[i];
  });
}

/// The latest known value that is a whole number of periods old, or else the last.
Column<double> Designs::period_ago(double days) const {
  const std::span<const double> dates = trial_.days();
  return column([&](const Bout& bout, std::size_t i) {
    const double age = dates[bout.step] - dates[trial_.history.step(bout.last)];
    const double wanted = dates[bout.step] - days * std::ceil(age / days - 1e-6) + 1e-6;
    const RowIndex end =
        trial_.history.end(bout.series, std::ranges::upper_bound(dates, wanted) - dates.begin());
    return end > trial_.history.start(bout.series) ? values_[end - 1] - origins_[i] : 0;
  });
}

void Designs::add_harmonics(double period, int first, int last,
                            std::vector<Column<double>>& to) const {
  const double turn_a_day = 2 * std::numbers::pi / period;
  for (int k = 2 * first; k < 2 * last + 2; ++k) {
    to.push_back(column([&](const Bout& bout, std::size_t) {
      const int harmonic = k / 2;
      return std::cos(harmonic * turn_a_day * trial_.days()[bout.step] +
                      k % 2 * std::numbers::pi / 2);
    }));
  }
}

void Designs::add_past() {
  std::vector<Column<double>>& x = basic_.x;
  kinds_.push_back(Rival::kPersistence);
  x.insert(x.end(), {centred(origins_), lag(1)});
  x.push_back(
      column([&](const Bout&, std::size_t i) { return memories_[i].averages[0] - origins_[i]; }));
  x.push_back(column([&](const Bout&, std::size_t i) { return memories_[i].mean - origins_[i]; }));
  if (span_ >= kDaysForSeasons) {
    add_harmonics(kDaysAYear, 1, 2, x);
    kinds_.push_back(Rival::kSeason);
  }
  if (span_ >= kDaysForWeeks && gap_ < 2) x.push_back(period_ago(7));
  if (span_ >= kDaysForHours && gap_ < 0.6) x.push_back(period_ago(1));
  units_.push_back(column([&](const Bout&, std::size_t i) { return memories_[i].changes[0]; }));
  units_.push_back(column([&](const Bout&, std::size_t i) { return memories_[i].deviations[0]; }));
  if (gap_ == 0) return;
  // Where steps are uneven, a series drifts and spreads with the time since its last known value.
  const Column<double> elapsed = column([&](const Bout& bout, std::size_t) {
    const double days = trial_.days()[bout.step] - trial_.days()[trial_.history.step(bout.last)];
    return std::max(days / gap_, 1e-6);
  });
  const auto [least, most] = std::ranges::minmax(elapsed);
  if (most < 1.2 * least) return;
  x.push_back(centred(elapsed));
  units_.push_back(column([&](const Bout&, std::size_t i) { return std::sqrt(elapsed[i]); }));
}

void Designs::add_baseline() {
  kinds_.push_back(Rival::kBaseline);
  const Record& record = trial_.record();
  Forecast baseline(*record.baseline_stated);
  const double least = scale_ == Scale::kPlain || scale_ == Scale::kBaseline
                           ? -std::numeric_limits<double>::infinity()
                           : trial_.support.least();
  std::vector<double> medians;
  std::vector<double> widths;
  for (std::size_t i = 0; const Bout& bout : trial_.bouts) {
    baseline.at(record.baseline[bout.row]);
    const auto at = [&](double level) { return scaled(std::max(least, baseline.quantile(level))); };
    medians.push_back(at(0.5) - origins_[i++]);
    widths.push_back(at(0.9) - at(0.1));
  }
  double usual = std::reduce(widths.begin(), widths.end()) / static_cast<double>(widths.size());
  if (usual == 0) usual = 1;
  for (double& width : widths) width = width > 0 ? width : usual / 10;
  units_.emplace_back(std::move(widths));
  if (scale_ == Scale::kBaseline) {
    set_baseline_cells();
    return;
  }
  basic_.x.insert(basic_.x.end(), {std::move(medians), units_.back()});
}

/// With a precision of 1 and no location, this rival is the baseline itself.
void Designs::set_baseline_cells() {
  const Record& record = trial_.record();
  Forecast baseline(*record.baseline_stated);
  const bool has_past = !memories_.empty();
  std::array<std::vector<double>, 5> scores;
  for (std::size_t i = 0; const Bout& bout : trial_.bouts) {
    baseline.at(record.baseline[bout.row]);
    const auto score = [&](double y) { return baseline.normal_score(y, units_.back()[i]); };
    const double outcome = score(record.amounts[bout.row]);
    scores[0].push_back(std::min(score(bout.cell.lower), outcome - 1e-5));
    scores[1].push_back(std::max(score(bout.cell.upper), outcome + 1e-5));
    scores[2].push_back(outcome);
    scores[3].push_back(has_past ? score(origins_[i]) : 0);
    scores[4].push_back(has_past ? score(memories_[i].averages[0]) : 0);
    ++i;
  }
  units_.resize(1);
  basic_ = {basic_.weights, scores[0], scores[1], scores[2], {}, {units_[0], scores[3], scores[4]}};
}

CellDesign Designs::basic(std::size_t unit) const {
  CellDesign design = basic_;
  design.unit = units_[unit];
  return design;
}

Extension Designs::longer_memory() const {
  Extension more{Rival::kPersistence, {lag(2), lag(3)}};
  for (std::size_t j = 1; j < 3; ++j) {
    more.x.push_back(
        column([&](const Bout&, std::size_t i) { return memories_[i].averages[j] - origins_[i]; }));
  }
  more.x.push_back(centred(column([](const Bout& bout, std::size_t) { return bout.step; })));
  return more;
}

/// The side of the one change of level that would explain most of the outcomes' variance.
std::vector<RowIndex> Designs::best_split(const CellDesign& design) const {
  const std::size_t rows = design.rows();
  std::vector<double> sums(rows + 1);
  for (std::size_t i = 0; i < rows; ++i) sums[i + 1] = sums[i] + design.values[i] + origins_[i];
  std::size_t split = 0;
  double most = 0;
  for (std::size_t i = 1; i < rows; ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(rows);
    const double explained = std::pow(sums[i] - share * sums.back(), 2) / (share * (1 - share));
    if (explained <= most || trial_.bouts[i].step == trial_.bouts[i - 1].step) continue;
    most = explained;
    split = i;
  }
  std::vector<RowIndex> sides(rows, 1);
  std::fill_n(sides.begin(), split, 0);
  return sides;
}

/// A level and a spread for each group, as a few features made in hindsight: the group's means of
/// the outcome and of the last value, and the sizes of its errors, its unit and its deviations.
std::optional<Extension> Designs::grouped(Rival rival, const std::vector<RowIndex>& groups,
                                          const CellDesign& design, const CellFit& fit) const {
  struct Group {
    double rows = 0;
    double change = 0;
    double last = 0;
    double error = 0;
    double squared_error = 0;
    double log_unit = 0;
    double squared_deviation = 0;
  };
  std::vector<Group> all(std::ranges::max(groups) + 1);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    Group& group = all[groups[i]];
    const double error = fit.standardised(design, i, design.values[i]);
    group.rows += 1;
    group.change += design.values[i];
    group.last += origins_[i];
    group.error += error;
    group.squared_error += error * error;
    group.log_unit += std::log(design.unit[i]);
  }
  double usual_square = 0;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    Group& group = all[groups[i]];
    const double square =
        std::pow(design.values[i] + origins_[i] - (group.change + group.last) / group.rows, 2);
    group.squared_deviation += square;
    usual_square += square / static_cast<double>(groups.size());
  }
  if (usual_square == 0) return std::nullopt;
  const auto count = std::ranges::count_if(all, [](const Group& group) { return group.rows > 0; });
  // With only a few rows each, groups would remember their outcomes.
  if (count < 2 || std::ssize(groups) < 4 * count) return std::nullopt;
  const auto by_group = [&](const auto& value) {
    return centred(column([&](const Bout&, std::size_t i) { return value(all[groups[i]]); }));
  };
  return Extension{rival,
                   {by_group([](const Group& of) { return of.change / of.rows; }),
                    by_group([](const Group& of) { return of.last / of.rows; })},
                   {by_group([](const Group& of) {
                      const double squares = of.squared_error - of.error * of.error / of.rows;
                      return std::log((std::max(0.0, squares) + 1) / of.rows) / 2;
                    }),
                    by_group([](const Group& of) { return of.log_unit / of.rows; }),
                    by_group([&](const Group& of) {
                      return std::log(of.squared_deviation > 0 ? of.squared_deviation / of.rows
                                                               : 1e-4 * usual_square) /
                             2;
                    })},
                   std::max(0.0, 2 * static_cast<double>(count - 1) - 5)};
}

std::optional<Extension> Designs::extension(std::size_t index, const CellDesign& design,
                                            const CellFit& fit) const {
  if (memories_.empty() || scale_ == Scale::kBaseline) return std::nullopt;
  const auto by = [&](Rival rival, const OfBout& group_of) {
    const Column<double> numbers = column(group_of);
    std::optional<Extension> more = grouped(rival, {numbers.begin(), numbers.end()}, design, fit);
    // So that the groups' spreads can take the place of a moving one.
    if (more) more->w.push_back(centred(logarithms(design.unit)));
    return more;
  };
  const auto phase = [&](const Bout& bout, double period, double parts) {
    const double turns = trial_.days()[bout.step] / period + 1e-9;
    return std::floor(parts * (turns - std::floor(turns)));
  };
  const auto cycle = [&](Rival rival, double period, int first_harmonic) {
    Extension more{rival, {}, {centred(logarithms(design.unit))}};
    add_harmonics(period, first_harmonic, first_harmonic + 1, more.x);
    add_harmonics(period, 1, 2, more.w);
    return more;
  };
  const bool has_hours = span_ >= kDaysForHours && gap_ < 0.6;
  if (index == 0)
    return by(Rival::kSeries, [](const Bout& bout, std::size_t) { return bout.series; });
  if (index == 1 && has_hours) return cycle(Rival::kHour, 1, 1);
  if (index == 2 && has_hours)
    return by(Rival::kHour, [&](const Bout& bout, std::size_t) { return phase(bout, 1, 24); });
  if (index == 3 && span_ >= kDaysForWeeks)
    return by(Rival::kWeekday, [&](const Bout& bout, std::size_t) { return phase(bout, 7, 7); });
  if (index == 4 && span_ >= kDaysForSeasons) return cycle(Rival::kSeason, kDaysAYear, 3);
  if (index == 5) return longer_memory();
  if (index == 6) return volatility();
  if (index != 7) return std::nullopt;
  std::optional<Extension> more = grouped(Rival::kJump, best_split(design), design, fit);
  if (more) more->parameters = 3;  // For having picked the step.
  return more;
}

/// A spread that follows the recent past in its own way, and grows with the age of the last value.
Extension Designs::volatility() const {
  Extension more{Rival::kPersistence};
  const auto add_log = [&](const OfBout& value) {
    more.w.push_back(centred(logarithms(column(value))));
  };
  for (std::size_t j = 0; j < 2; ++j)
    add_log([&](const Bout&, std::size_t i) { return memories_[i].changes[j]; });
  for (std::size_t j = 0; j < 4; ++j)
    add_log([&](const Bout&, std::size_t i) { return memories_[i].deviations[j]; });
  add_log(
      [&](const Bout& bout, std::size_t) { return bout.step - trial_.history.step(bout.last); });
  more.w.push_back(centred(column([&](const Bout&, std::size_t i) {
    return std::tanh((origins_[i] - memories_[i].mean) / memories_[i].deviations.back());
  })));
  return more;
}

}  // namespace forecheck::amount
