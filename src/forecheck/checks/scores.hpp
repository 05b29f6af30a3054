#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "forecheck/stats/corp.hpp"
#include "forecheck/stats/mean_scores.hpp"

namespace forecheck {

/// A record's scores. With more than two classes, mcb, dsc and unc sum over them, as brier does.
struct Scores {
  MeanScores mean;
  double mcb = 0;
  double dsc = 0;
  double unc = 0;
  std::optional<double> auc;    ///< Binary only; each class has its own in `events`.
  std::optional<double> skill;  ///< 1 - brier / unc. Empty if only one class happened.
  std::optional<double> baseline_skill;
  std::vector<Corp> events;  ///< The record's event, or each class against the rest.
};

}  // namespace forecheck
