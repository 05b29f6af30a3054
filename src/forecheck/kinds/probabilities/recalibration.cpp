#include "forecheck/kinds/probabilities/recalibration.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/stats/numerics/logistic.hpp"

namespace forecheck {

Recalibration::Recalibration(const Record& scored)
    : record_(scored), fits_(scored.kind.classes <= kMostClasses ? scored.width() : 0) {
  std::vector<double> counts(scored.kind.classes, 1 / static_cast<double>(scored.kind.classes));
  rates_ = counts;
  std::vector<RowIndex> ends;
  for (std::size_t step = 0, row = 0; step + 1 < scored.steps();) {
    const std::size_t end = ends.emplace_back(static_cast<RowIndex>(scored.step_begin(step + 1)));
    steps_needed_.push_back(static_cast<RowIndex>(step + 1));
    for (; row < end; ++row) counts[scored.outcomes[row]] += 1;
    for (const double count : counts) rates_.push_back(count / static_cast<double>(end + 1));
    step = scored.step_of(end + end / 8);
  }
  for (std::size_t event = 0; event < fits_.size(); ++event) fit_event(event, ends);
}

void Recalibration::fit_event(std::size_t event, std::span<const RowIndex> ends) {
  // The fit need not be exact, since any forecast that is made in time is a fair bet.
  constexpr double kRough = 0.5;
  constexpr std::size_t kMostRowsReread = 2048;
  Logistic model(0, {1});
  model.set_prior(0.25, 4);
  LogisticRows known{0, {}, [&](std::size_t begin, std::size_t end, const Tile& tile) {
                       const std::size_t happened = fits_.size() == 1 ? 1 : event;
                       for (std::size_t row = begin; row < end; ++row)
                         tile.events()[row - begin] = record_.outcomes[row] == happened ? 1 : 0;
                       write_log_odds(event, begin, {tile.x(1), end - begin});
                     }};
  fits_[event] = {{0, 1}};
  for (const RowIndex& end : ends) {
    known.end = end;
    model.fit(known, std::max(kRough, (end - static_cast<double>(known.first)) / 1e3));
    fits_[event].push_back({model.constant, model.slopes[0]});
    if (end < kMostRowsReread) continue;
    model.absorb();
    known.first = end;
  }
}

void Recalibration::write_log_odds(std::size_t event, std::size_t first,
                                   std::span<double> log_odds) const {
  for (std::size_t i = 0; i < log_odds.size(); ++i)
    log_odds[i] = record_.forecasts[(first + i) * record_.width() + event];
  to_log_odds(log_odds);
}

void Recalibration::write_logs(std::size_t first, std::span<const RowIndex> stages,
                               std::span<double> logs) const {
  const auto outcomes = record_.outcomes.subspan(first, stages.size());
  const auto recalibrate = [&](std::size_t event, std::span<double> log_odds) {
    write_log_odds(event, first, log_odds);
    for (std::size_t i = 0; i < log_odds.size(); ++i) {
      const auto [constant, slope] = fits_[event][stages[i]];
      log_odds[i] = constant + slope * log_odds[i];
    }
  };
  if (fits_.empty()) {
    for (std::size_t i = 0; i < logs.size(); ++i)
      logs[i] = std::log(base_rate(stages[i], outcomes[i]));
    return;
  }
  if (fits_.size() == 1) {
    recalibrate(0, logs);
    for (std::size_t i = 0; i < logs.size(); ++i) logs[i] *= 2 * outcomes[i] - 1;
    to_log_chances(logs);
    return;
  }
  std::array<double, Tile::kRows> totals{};
  std::array<double, Tile::kRows> buffer{};
  const auto of_class = std::span(buffer).first(logs.size());
  for (std::size_t k = 0; k < fits_.size(); ++k) {
    recalibrate(k, of_class);
    to_log_chances(of_class);
    for (std::size_t i = 0; i < logs.size(); ++i) {
      totals[i] += std::exp(of_class[i]) + 1e-300;
      if (outcomes[i] == k) logs[i] = of_class[i];
    }
  }
  for (std::size_t i = 0; i < logs.size(); ++i) logs[i] -= std::log(totals[i]);
}

bool Recalibration::is_backwards() const {
  return !fits_.empty() &&
         std::ranges::all_of(fits_, [](const auto& fits) { return fits.back()[1] < 0; });
}

}  // namespace forecheck
