#include "forecheck/audit/decoys.hpp"

#include <algorithm>
#include <memory>
#include <string_view>

#include "forecheck/audit/battery.hpp"
#include "forecheck/forecasters/base_rate.hpp"
#include "forecheck/forecasters/defensive.hpp"
#include "forecheck/forecasters/foster_vohra.hpp"
#include "forecheck/forecasters/majority.hpp"
#include "forecheck/forecasters/persistence.hpp"
#include "forecheck/game/play.hpp"

namespace forecheck {
namespace {

struct Decoy {
  std::string_view name;
  std::shared_ptr<Forecaster> forecaster;
};

std::vector<Decoy> decoys_for(std::size_t classes) {
  std::vector<Decoy> decoys = {{"majority", std::make_shared<Majority>()},
                               {"base_rate", std::make_shared<BaseRate>()},
                               {"persistence", std::make_shared<Persistence>()}};
  if (classes == 2) {
    decoys.push_back({"foster_vohra", std::make_shared<FosterVohra>()});
    decoys.push_back({"defensive", std::make_shared<Defensive>()});
  }
  return decoys;
}

}  // namespace

std::vector<std::string> decoy_names(std::size_t classes) {
  std::vector<std::string> names;
  for (const Decoy& decoy : decoys_for(classes)) names.emplace_back(decoy.name);
  return names;
}

DecoyRun run_decoys(const Record& record, const AuditOptions& options) {
  DecoyRun run;
  std::size_t end = 0;
  for (; end < record.rows() && run.rows < kDecoyRows; ++end) {
    run.rows += record.has_forecast(end) ? 1 : 0;
  }
  // The cut may fall inside a step, which then ends there.
  std::vector<RowIndex> step_ends(record.frame.step_ends.begin(),
                                  std::ranges::lower_bound(record.frame.step_ends, end));
  if (!record.frame.step_ends.empty()) step_ends.push_back(static_cast<RowIndex>(end));
  Record cut = record;
  cut.frame.step_ends = step_ends;
  Figures own(cut.first_steps(step_ends.empty() ? end : step_ends.size()));

  for (const Decoy& decoy : decoys_for(record.kind.classes)) {
    const std::vector<double> forecasts =
        stand_in(*decoy.forecaster, own.record(), {options.seed, Purpose::kForecaster});
    Figures figures(own, forecasts);
    const std::vector<CheckResult> results = run_battery(figures, options);
    run.passers.resize(results.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (results[i].passed().value_or(false)) run.passers[i].emplace_back(decoy.name);
    }
  }
  return run;
}

}  // namespace forecheck
