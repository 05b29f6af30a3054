#include "forecheck/compare/beyond_crowd.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/audit/entries.hpp"
#include "forecheck/audit/examine.hpp"
#include "forecheck/checks/figures.hpp"
#include "forecheck/core/crowd.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/scores/shuffle.hpp"

namespace forecheck {

CrowdTest::CrowdTest(const Panel& panel, Kind kind, const CompareOptions& options)
    : panel_(&panel),
      kind_(kind),
      options_(&options),
      past_(std::make_shared<Past>(panel.events(kind))) {}

Evidence CrowdTest::evidence_of(const ForecastColumn& column) const {
  const auto is_said = [](double p) { return !std::isnan(p); };
  if (std::ranges::none_of(column.baseline, is_said)) return {.contradicted = true};
  const auto weigh = [&](Figures figures) {
    if (!options_->final)
      return Evidence{figures.knowledge_log_e(Rung::kHeadline, -std::log(options_->level))};
    return Evidence{.log_e = figures.knowledge_log_e(Rung::kHeadline),
                    .p_value = figures.knowledge_p_value(Rung::kHeadline),
                    .is_final = true};
  };
  const EntryRecord entry({panel_, &column}, kind_);
  const Record& record = entry.view();
  if (!is_shuffled(record.frame.timing, record.steps()))
    return weigh(Figures(record, entry.placed_in(past_)));
  const OwnedRecord copy = shuffled(record, options_->seed);
  return weigh(Figures(copy.view()));
}

std::vector<Evidence> CrowdTest::evidence_of_all(bool has_crowds,
                                                 const std::function<void()>& on_each) const {
  std::vector<std::vector<double>> crowds;
  if (!has_crowds) crowds = medians_of_others(*panel_, kind_);
  std::vector<Evidence> all(panel_->forecasters.size());
  parallel_for(all.size(), [&](std::size_t who) {
    on_each();
    ForecastColumn column = panel_->forecasters[who];
    if (!has_crowds) column.baseline = std::move(crowds[who]);
    all[who] = evidence_of(column);
  });
  return all;
}

void add_crowd_claims(std::vector<Evidence>& all, std::vector<Evidence*>& family) {
  for (Evidence& evidence : all) {
    if (!evidence.contradicted) family.push_back(&evidence);
  }
}

}  // namespace forecheck
