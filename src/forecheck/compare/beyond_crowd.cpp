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
      past_(std::make_shared<Past>(panel.events(kind))),
      entrants_(panel, kind) {}

Evidence CrowdTest::evidence_of(const ForecastColumn& column) const {
  const auto is_said = [](double p) { return !std::isnan(p); };
  if (std::ranges::none_of(column.baseline, is_said)) return {.contradicted = true};
  const EntryRecord entry({panel_, &column}, kind_);
  Placement placement = entry.placed_in(past_);
  entrants_.show_to(column, placement);
  Figures in_order(entry.view(), std::move(placement));
  Evidence evidence;
  in_judging_order(in_order, options_->seed, [&](Figures& figures) {
    evidence = options_->final
                   ? Evidence{.log_e = figures.knowledge_log_e(Rung::kHeadline),
                              .p_value = figures.knowledge_p_value(Rung::kHeadline),
                              .is_final = true}
                   : Evidence{figures.knowledge_log_e(Rung::kHeadline, -std::log(options_->level))};
  });
  return evidence;
}

std::vector<Evidence> CrowdTest::evidence_of(std::span<const ForecastColumn> accounts,
                                             bool join_crowd) const {
  std::vector<Evidence> all(accounts.size(), {.contradicted = true});
  if (!join_crowd) {
    std::ranges::transform(accounts, all.begin(),
                           [&](const ForecastColumn& one) { return evidence_of(one); });
    return all;
  }
  Panel joined = *panel_;
  joined.forecasters.insert(joined.forecasters.end(), accounts.begin() + 1, accounts.end());
  ForecastColumn owner = accounts.front();
  owner.baseline = gather_forecasts(crowd_medians(joined, kind_), owner.rows, kind_.width());
  all.front() = CrowdTest(joined, kind_, *options_).evidence_of(owner);
  return all;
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
