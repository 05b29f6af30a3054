#include "forecheck/checks/findings.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/checks/kind.hpp"

namespace forecheck {

Scores Scores::of(Figures& figures) {
  Scores scores{figures.record().kind, {}, figures.own().score_details()};
  for (const FigureInfo& score : kind_of(scores.kind).info().scores)
    scores.values.push_back(score.of(figures));
  return scores;
}

std::optional<double> Scores::operator[](std::string_view name) const {
  const std::span<const FigureInfo> table = kind_of(kind).info().scores;
  const auto found = std::ranges::find(table, name, &FigureInfo::name);
  return found == table.end() ? std::nullopt : values[found - table.begin()];
}

bool Findings::goes_by_usual_test(double level) const {
  const Evidence& fault = claims.miscalibration;
  return fault.log_e < -std::log(level) && fault.p_value && *fault.p_value <= level;
}

}  // namespace forecheck
