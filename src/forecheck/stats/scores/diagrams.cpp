#include "forecheck/stats/scores/diagrams.hpp"

#include <limits>

namespace forecheck {

std::vector<RocPoint> roc_curve(std::span<const IsotonicBlock> fit) {
  std::vector<RocPoint> curve = {{std::numeric_limits<double>::infinity(), 0, 0}};
  for (std::size_t i = fit.size(); i-- > 0;) {
    const RocPoint last = curve.back();
    curve.push_back({fit[i].lowest, last.false_alarm_rate + fit[i].rows - fit[i].events,
                     last.hit_rate + fit[i].events});
  }
  const RocPoint all = curve.back();
  if (all.false_alarm_rate == 0 || all.hit_rate == 0) return {};
  for (RocPoint& point : curve) {
    point.false_alarm_rate /= all.false_alarm_rate;
    point.hit_rate /= all.hit_rate;
  }
  return curve;
}

double elementary_score(std::span<const BandPoint> cells, double threshold) {
  double cost = 0;
  double rows = 0;
  for (const BandPoint& cell : cells) {
    rows += cell.rows;
    if (cell.forecast > threshold) {
      cost += threshold * (cell.rows - cell.events);
    } else if (cell.forecast < threshold) {
      cost += (1 - threshold) * cell.events;
    } else {
      cost += threshold * (1 - threshold) * cell.rows;
    }
  }
  return 2 * cost / rows;
}

}  // namespace forecheck
