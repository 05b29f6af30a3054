#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "forecheck/audit/other_entrants.hpp"
#include "forecheck/checks/evidence.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/options/compare.hpp"
#include "forecheck/stats/knowledge/past.hpp"

namespace forecheck {

/// The audit's test of knowledge, with the crowd as the baseline. The panel must outlive it.
class CrowdTest {
 public:
  CrowdTest(const Panel& panel, Kind kind, const CompareOptions& options);

  /// The column's own baseline must be the crowd. Evidence that could never suffice is not worked
  /// out exactly, and what it needs is left for set_thresholds().
  [[nodiscard]] Evidence evidence_of(const ForecastColumn& column) const;

  /// For a bot's accounts. With `join_crowd`, all but the first are dummies that are part of it.
  [[nodiscard]] std::vector<Evidence> evidence_of(std::span<const ForecastColumn> accounts,
                                                  bool join_crowd) const;

  /// For each of the panel's forecasters. `has_crowds` says that their baselines are the crowd.
  [[nodiscard]] std::vector<Evidence> evidence_of_all(bool has_crowds,
                                                      const std::function<void()>& on_each) const;

 private:
  const Panel* panel_;
  Kind kind_;
  const CompareOptions* options_;
  std::shared_ptr<const Past> past_;
  OtherEntrants entrants_;
};

/// Adds those who met the crowd on any event to a family of claims.
void add_crowd_claims(std::vector<Evidence>& all, std::vector<Evidence*>& family);

}  // namespace forecheck
