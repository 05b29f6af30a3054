#include "forecheck/stats/amounts/knowledge.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>

#include "forecheck/stats/amounts/cell_fit.hpp"
#include "forecheck/stats/amounts/trial.hpp"
#include "forecheck/stats/log_sums.hpp"

namespace forecheck::amount {
namespace {

constexpr std::array kSpreads = {1.0, 1.5, 2.25, 3.4, 0.75};
constexpr std::array kSpreadPriors = {8.0, 3.0, 2.0, 1.0, 2.0};
constexpr std::array kShifts = {0.0, 0.5, -0.5, 1.0, -1.0};
constexpr std::array kShiftPriors = {12.0, 1.0, 1.0, 1.0, 1.0};

/// A logarithm for each spread and shift.
struct ByMending : std::array<double, kSpreads.size() * kShifts.size()> {
  void merge(const ByMending& other) { std::ranges::transform(*this, other, begin(), std::plus()); }
};

double mended_log(double from, double to, std::size_t mending) {
  const double spread = kSpreads[mending / kShifts.size()];
  const double shift = kShifts[mending % kShifts.size()];
  return log_chance(Noise::kNormal, from / spread - shift, to / spread - shift);
}

ByMending numerator_terms(std::span<const Bout> bouts) {
  ByMending terms =
      reduce_chunks(bouts.size(), kChunkRows, [&](std::size_t first, std::size_t end) {
        std::map<std::pair<double, double>, double> weights;  // Most forms have only a few cells.
        for (const Bout& bout : bouts.subspan(first, end - first))
          weights[{bout.cell.from, bout.cell.to}] += bout.weight;
        ByMending part{};
        for (const auto& [levels, weight] : weights) {
          const double from = probit(levels.first);
          const double to = probit(levels.second);
          for (std::size_t k = 0; k < part.size(); ++k) part[k] += weight * mended_log(from, to, k);
        }
        return part;
      });
  for (std::size_t k = 0; k < terms.size(); ++k)
    terms[k] +=
        std::log(kSpreadPriors[k / kShifts.size()] * kShiftPriors[k % kShifts.size()] / 256);
  return terms;
}

/// Without their cells.
std::vector<Bout> bouts_of(const Contested& contested, const History& history) {
  const Record& record = contested.record();
  std::vector<Bout> bouts;
  bouts.reserve(contested.totals().rows);
  RowIndex step = 0;
  contested.for_each_run([&](const Run& run) {
    while (record.step_begin(step + 1) <= run.begin) ++step;
    for (RowIndex row = run.begin; row < run.end; ++row) {
      const RowIndex series = record.frame.series.empty() ? 0 : record.frame.series[row];
      const RowIndex end = history.end(series, run.known);
      if (record.frame.timing.ordered && end < history.start(series) + kWarmUp) continue;
      bouts.push_back({row,
                       run.time,
                       static_cast<RowIndex>(contested.panel_step(step)),
                       series,
                       end - 1,
                       run.weight,
                       {}});
    }
  });
  return bouts;
}

void cut_at_own_quantiles(const Record& record, std::vector<Bout>& bouts) {
  constexpr std::size_t kBoutsATask = 4096;
  parallel_for((bouts.size() + kBoutsATask - 1) / kBoutsATask, [&](std::size_t task) {
    Forecast forecast(*record.stated);
    const std::size_t end = std::min(bouts.size(), (task + 1) * kBoutsATask);
    for (std::size_t i = task * kBoutsATask; i < end; ++i)
      bouts[i].cell =
          forecast.at(record.forecasts[bouts[i].row]).cell(record.amounts[bouts[i].row]);
  });
}

/// The ranks of a few members are a noisy guide to their cells' chances. These are the same cells,
/// with the levels of a normal distribution that is fitted to the members.
std::vector<Bout> with_smooth_levels(const Record& record, std::span<const Bout> ranked) {
  std::vector<Bout> bouts(ranked.begin(), ranked.end());
  for (Bout& bout : bouts) {
    double count = 0;
    double mean = 0;
    double squares = 0;
    for (const double member : record.stated->at(record.forecasts[bout.row])) {
      if (std::isnan(member)) continue;
      const double surprise = member - mean;
      mean += surprise / ++count;
      squares += surprise * (member - mean);
    }
    if (count < 3 || squares == 0) continue;
    const double sd = std::sqrt(squares / (count - 2) * (1 + 1 / count));
    // Mixed with a little of the ranks' levels, so that no cell's chance is lost in rounding.
    constexpr double kRanked = 0.02;
    bout.cell.from = std::lerp(normal_cdf((bout.cell.lower - mean) / sd), bout.cell.from, kRanked);
    bout.cell.to = std::lerp(normal_cdf((bout.cell.upper - mean) / sd), bout.cell.to, kRanked);
  }
  return bouts;
}

/// A lone quantile makes two cells, and a rival with a vast spread gives those any fixed chances:
/// it could never be beaten. So the quantile is completed to a normal forecast, from what was known
/// at the time. It moves either that forecast's centre or, around the running mean, its spread.
void cut_around_lone_quantile(const Record& record, bool moves_spread, std::vector<Bout>& bouts) {
  struct Errors {
    double count = 0;
    double mean_outcome = 0;
    double mean = 0;
    double squares = 0;
  };
  const std::vector<RowIndex> last_known = last_known_rows(record);
  const auto quantile = [&](std::size_t row) {
    return record.stated->at(record.forecasts[row])[0];
  };
  std::vector<Errors> errors(record.rows());
  std::vector<Errors> by_series;
  for (std::size_t row = 0; row < record.rows(); ++row) {
    const std::size_t series = record.frame.series.empty() ? 0 : record.frame.series[row];
    by_series.resize(std::max(by_series.size(), series + 1));
    Errors& own = by_series[series];
    const double surprise = record.amounts[row] - quantile(row) - own.mean;
    own.mean += surprise / ++own.count;
    own.squares += surprise * surprise * (1 - 1 / own.count);
    own.mean_outcome += (record.amounts[row] - own.mean_outcome) / own.count;
    errors[row] = own;
  }
  const Form normal{Form::Type::kNormal, 2};
  const double z = probit(record.stated->form.levels[0]);
  for (Bout& bout : bouts) {
    const Errors known = last_known[bout.row] == kNoRow ? Errors() : errors[last_known[bout.row]];
    const double sd = moves_spread ? (quantile(bout.row) - known.mean_outcome) / z
                                   : std::sqrt(known.squares / (known.count - 1));
    if (known.count < kWarmUp || !(sd > 0)) continue;
    const std::array parameters = {quantile(bout.row) - z * sd, sd};
    const Stated stated{normal, {parameters, nullptr}};
    bout.cell = Forecast(stated).at(0).cell(record.amounts[bout.row]);
  }
}

Knowledge knowledge_in(const Trial& trial, Rung rung, double floor) {
  std::span<const Bout> said = trial.bouts;
  ByMending terms = numerator_terms(said);
  double numerator = log_sum_exp(terms);
  std::vector<Bout> smoothed;
  if (trial.record().stated->form.is_ensemble()) {
    smoothed = with_smooth_levels(trial.record(), said);
    const ByMending smooth_terms = numerator_terms(smoothed);
    if (log_sum_exp(smooth_terms) > numerator) {
      said = smoothed;
      terms = smooth_terms;
    }
    numerator = log_mean_exp(std::array{numerator, log_sum_exp(smooth_terms)});
  }
  numerator -= trial.contested.bundles().log_penalty();
  const std::size_t mending = std::ranges::max_element(terms) - terms.begin();
  Knowledge found{.rows = trial.bouts.size(),
                  .tried = {Rival::kBaseRate},
                  .spread = kSpreads[mending / kShifts.size()],
                  .shift = kShifts[mending % kShifts.size()]};
  const Showing rival = rung == Rung::kBaseRate
                            ? climatology(trial)
                            : strongest_rival(trial, numerator - floor, found.tried);
  found.log_e = numerator - rival.log_likelihood;
  found.rival = rival.rival;
  std::ranges::sort(found.tried);
  found.tried.erase(std::ranges::unique(found.tried).begin(), found.tried.end());
  for (std::size_t i = 0; i < trial.bouts.size(); ++i) {
    const Bout& bout = said[i];
    if (i == 0 || bout.time != trial.bouts[i - 1].time) found.gains.push_back(0);
    const double own = mended_log(probit(bout.cell.from), probit(bout.cell.to), mending);
    found.gains.back() += bout.weight * (own - rival.logs[i]);
  }
  return found;
}

}  // namespace

Knowledge knowledge(const Contested& contested, Rung rung, double floor) {
  const Record& record = contested.record();
  const Record& events = contested.past().events();
  if (record.rows() == 0) return {};
  const History history(events);
  std::vector<Bout> bouts = bouts_of(contested, history);
  if (bouts.empty()) return {};
  const Support support(events.amounts);
  const Trial trial{contested, history, support, bouts};
  const Form& form = record.stated->form;
  cut_at_own_quantiles(record, bouts);
  if (form.levels.size() != 1) return knowledge_in(trial, rung, floor);

  cut_around_lone_quantile(record, false, bouts);
  Knowledge of_centre = knowledge_in(trial, rung, floor);
  if (std::abs(form.levels[0] - 0.5) < 0.2) return of_centre;
  cut_at_own_quantiles(record, bouts);
  cut_around_lone_quantile(record, true, bouts);
  Knowledge of_spread = knowledge_in(trial, rung, floor);
  const double log_e = log_mean_exp(std::array{of_centre.log_e, of_spread.log_e});
  Knowledge best = std::move(of_spread.log_e > of_centre.log_e ? of_spread : of_centre);
  best.log_e = log_e;
  return best;
}

}  // namespace forecheck::amount
