#include "forecheck/stats/knowledge/recalibration.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/stats/logistic.hpp"

namespace forecheck {

Recalibration::Recalibration(const Contested& rows, const Record& record, bool with_baseline)
    : record_(record), with_baseline_(with_baseline), known_by_fit_{0}, fits_(record.width()) {
  std::vector<RowIndex> ends;
  for (std::size_t step = 0; step + 1 < record.steps();) {
    const std::size_t end = record.step_begin(step + 1);
    ends.push_back(static_cast<RowIndex>(end));
    known_by_fit_.push_back(static_cast<RowIndex>(rows.panel_step(step) + 1));
    step = record.step_of(end + end / 8);
  }

  for (std::size_t event = 0; event < fits_.size(); ++event) {
    // The fit need not be exact, since any forecast that is made in time is a fair bet.
    constexpr double kRough = 0.5;
    constexpr std::size_t kMostRowsReread = 2048;
    Logistic model({0}, with_baseline ? std::vector{1.0, 0.25} : std::vector{1.0});
    model.set_prior(0.25, 4);
    LogisticRows known{0, {}, [&](std::size_t begin, std::size_t end, const Tile& tile) {
                         const std::size_t happened = fits_.size() == 1 ? 1 : event;
                         for (std::size_t row = begin; row < end; ++row) {
                           tile.events()[row - begin] = record.outcomes[row] == happened ? 1 : 0;
                         }
                         write_features(event, begin, end - begin, tile.x(1),
                                        tile.x(with_baseline ? 2 : 1));
                       }};
    const auto keep_fit = [&] {
      fits_[event].push_back({model.constants[0], model.slopes.front(), model.slopes.back()});
    };
    keep_fit();
    for (const RowIndex& end : ends) {
      known.group_ends = {&end, 1};
      model.fit(known, std::max(kRough, (end - static_cast<double>(known.first)) / 1e3));
      keep_fit();
      if (end < kMostRowsReread) continue;
      model.absorb();
      known.first = end;
    }
  }
}

void Recalibration::write_features(std::size_t event, std::size_t first, std::size_t size,
                                   double* x1, double* x2) const {
  const auto write = [&](std::span<const double> column, double* x) {
    const std::size_t width = record_.width();
    for (std::size_t i = 0; i < size; ++i) x[i] = column[(first + i) * width + event];
    to_log_odds({x, size});
  };
  write(with_baseline_ ? record_.baseline : record_.forecasts, x1);
  if (!with_baseline_) return;
  write(record_.forecasts, x2);
  for (std::size_t i = 0; i < size; ++i) x2[i] -= x1[i];
}

void Recalibration::write_log_odds(std::size_t event, std::size_t first,
                                   std::span<const RowIndex> known,
                                   std::span<double> log_odds) const {
  std::array<double, Tile::kRows> x2{};
  write_features(event, first, known.size(), log_odds.data(), x2.data());
  std::size_t fit = std::ranges::upper_bound(known_by_fit_, known[0]) - known_by_fit_.begin() - 1;
  for (std::size_t i = 0; i < known.size(); ++i) {
    while (known_by_fit_[fit] > known[i]) --fit;
    while (fit + 1 < known_by_fit_.size() && known_by_fit_[fit + 1] <= known[i]) ++fit;
    const auto [constant, slope1, slope2] = fits_[event][fit];
    log_odds[i] = constant + slope1 * log_odds[i] + slope2 * x2[i];
  }
}

void Recalibration::write_logs(std::size_t first, std::span<const RowIndex> known,
                               std::span<double> logs) const {
  const auto outcomes = record_.outcomes.subspan(first, known.size());
  if (fits_.size() == 1) {
    write_log_odds(0, first, known, logs);
    for (std::size_t i = 0; i < logs.size(); ++i) logs[i] *= 2 * outcomes[i] - 1;
    to_log_chances(logs);
    return;
  }
  std::array<double, Tile::kRows> totals{};
  std::array<double, Tile::kRows> buffer{};
  const auto of_class = std::span(buffer).first(logs.size());
  for (std::size_t k = 0; k < fits_.size(); ++k) {
    write_log_odds(k, first, known, of_class);
    to_log_chances(of_class);
    for (std::size_t i = 0; i < logs.size(); ++i) {
      totals[i] += std::exp(of_class[i]) + 1e-300;
      if (outcomes[i] == k) logs[i] = of_class[i];
    }
  }
  for (std::size_t i = 0; i < logs.size(); ++i) logs[i] -= std::log(totals[i]);
}

bool Recalibration::is_backwards() const {
  return std::ranges::all_of(fits_, [](const auto& fits) { return fits.back()[2] < 0; });
}

}  // namespace forecheck
