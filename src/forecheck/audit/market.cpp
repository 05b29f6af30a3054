#include "forecheck/audit/market.hpp"

#include <cmath>

#include "forecheck/audit/edge.hpp"
#include "forecheck/stats/scores/scored_rows.hpp"
#include "forecheck/stats/scores/stakes.hpp"

namespace forecheck {
namespace {

/// As `compare` decides it.
Evidence evidence_for_baseline(const Record& record) {
  const auto priced = rows_where(
      record, [&](std::size_t row) { return !std::isnan(record.baseline[row * record.width()]); });
  if (priced && priced->empty()) return {};
  const OwnedRecord copy = priced ? keep_rows(record, *priced) : OwnedRecord();
  const Record paired = priced ? copy.view() : record;
  return edge_of(paired, Differences(paired), kDefaultLevel).second_better;
}

}  // namespace

Market market_of(const Entry& entry, const Record& record) {
  Market market{evidence_for_baseline(record)};
  const ForecastColumn& column = *entry.column;
  const std::size_t width = record.width();
  const std::size_t classes = record.kind.classes;
  for (std::size_t i = 0; i * width < column.forecasts.size(); ++i) {
    const std::size_t row = column.rows.empty() ? i : column.rows[i];
    if (row < entry.first_row || std::isnan(column.forecasts[i * width])) continue;
    const Returns returns =
        returns_of({&column.forecasts[i * width], width}, {&column.odds[i * classes], classes},
                   entry.panel->outcomes[row]);
    market.bets += returns.bets;
    market.flat_profit += returns.flat_profit;
    market.kelly_log_growth += std::log(returns.kelly_factor);
  }
  return market;
}

void decide_markets(std::span<Findings* const> judged, double level) {
  std::vector<Evidence*> family;
  for (Findings* findings : judged) {
    if (findings->market) family.push_back(&findings->market->market_better);
  }
  set_thresholds(family, level);
}

}  // namespace forecheck
