#include "forecheck/core/panel.hpp"

namespace forecheck {

OwnedRecord record_of_updates(const Record& events, const ForecastColumn& column) {
  const Updates& updates = column.updates;
  OwnedRecord record = gather_rows(events, updates.rows);
  record.forecasts = updates.forecasts;
  record.baseline = updates.baseline;
  std::vector<double>& weights = record.frame.weights;
  weights.resize(updates.shares.size(), 1);
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] *= updates.shares[i];
  return record;
}

}  // namespace forecheck
