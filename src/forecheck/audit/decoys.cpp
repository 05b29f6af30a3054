#include "forecheck/audit/decoys.hpp"

#include <algorithm>
#include <memory>
#include <string_view>

#include "forecheck/audit/amounts/decoys.hpp"
#include "forecheck/audit/battery.hpp"
#include "forecheck/forecasters/base_rate.hpp"
#include "forecheck/forecasters/climatology.hpp"
#include "forecheck/forecasters/defensive.hpp"
#include "forecheck/forecasters/foster_vohra.hpp"
#include "forecheck/forecasters/majority.hpp"
#include "forecheck/forecasters/persistence.hpp"
#include "forecheck/forecasters/tricks/bisector.hpp"
#include "forecheck/game/play.hpp"

namespace forecheck {
namespace {

struct Decoy {
  std::string_view name;
  std::unique_ptr<Forecaster> (*make)(const Record&);
  bool by_series = false;  ///< Each series gets one of its own.
};

template <class Made>
std::unique_ptr<Forecaster> fresh(const Record& /*record*/) {
  return std::make_unique<Made>();
}

std::vector<Decoy> decoys_for(const Record& record) {
  std::vector<Decoy> decoys = {{"majority", fresh<Majority>},
                               {"base_rate", fresh<BaseRate>},
                               {"persistence", fresh<Persistence>}};
  if (record.kind.is_one_event()) {
    decoys.push_back({"foster_vohra", fresh<FosterVohra>});
    decoys.push_back({"defensive", fresh<Defensive>});
    decoys.push_back({"bisector", fresh<BisectorDecoy>});
  }
  const bool has_series = !record.frame.series.empty();
  constexpr double kMostOfAYear = 299;
  if (const auto days = record.frame.days;
      !days.empty() && days.back() - days.front() >= kMostOfAYear) {
    const auto make = [](const Record& dated) -> std::unique_ptr<Forecaster> {
      return std::make_unique<Climatology>(dated.frame.days);
    };
    decoys.push_back({"climatology", make, has_series});
  }
  if (has_series) {
    decoys.push_back({"series_rate", fresh<BaseRate>, true});
    decoys.push_back({"series_persistence", fresh<Persistence>, true});
  }
  return decoys;
}

std::vector<double> forecasts_of(const Decoy& decoy, const Record& record, RandomStream coins) {
  if (!decoy.by_series) return stand_in(*decoy.make(record), record, coins);
  std::vector<double> forecasts(record.forecasts.size());
  const auto series = record.frame.series;
  const std::vector<RowIndex> order = order_by(series);
  for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    while (end < order.size() && series[order[end]] == series[order[begin]]) ++end;
    const OwnedRecord own = keep_rows(record, std::span(order).subspan(begin, end - begin));
    const std::vector<double> part = stand_in(*decoy.make(own.view()), own.view(), coins);
    for (std::size_t i = begin; i < end; ++i) {
      std::copy_n(&part[(i - begin) * record.width()], record.width(),
                  &forecasts[order[i] * record.width()]);
    }
  }
  return forecasts;
}

}  // namespace

DecoyRun run_decoys(const Record& record, const Placement& placement, const AuditOptions& options) {
  DecoyRun run;
  constexpr std::size_t kMostNumbers = 1'000'000;  // With many classes, each row costs more.
  const std::size_t end = run.rows =
      std::min({record.rows(), record.kind.is_amount() ? kAmountDecoyRows : kDecoyRows,
                kMostNumbers / record.width()});
  // The cut may fall inside a step, which then ends there.
  std::vector<RowIndex> step_ends(record.frame.step_ends.begin(),
                                  std::ranges::lower_bound(record.frame.step_ends, end));
  if (!record.frame.step_ends.empty()) step_ends.push_back(static_cast<RowIndex>(end));
  Record cut = record;
  cut.frame.step_ends = step_ends;
  const Record own = cut.first_steps(step_ends.empty() ? end : step_ends.size());
  const auto judge = [&](std::string_view name, Figures& figures) {
    run.names.emplace_back(name);
    const std::vector<CheckResult> results = run_battery(figures, options);
    run.passers.resize(results.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (results[i].passed().value_or(false)) run.passers[i].emplace_back(name);
    }
  };
  if (record.kind.is_amount()) {
    for (const AmountDecoy& decoy : amount_decoys(own, options.seed)) {
      Record played = own;
      played.forecasts = decoy.places;
      played.stated = &decoy.stated;
      Figures figures(played, placement);
      judge(decoy.name, figures);
      if (const auto rate = find_figure("miss_rate")->of(figures)) run.miss_rates.push_back(*rate);
    }
    return run;
  }
  for (const Decoy& decoy : decoys_for(own)) {
    const std::vector<double> forecasts =
        forecasts_of(decoy, own, {options.seed, Purpose::kForecaster});
    Record played = own;
    played.forecasts = forecasts;
    Figures figures(played, placement);
    judge(decoy.name, figures);
  }
  return run;
}

}  // namespace forecheck
