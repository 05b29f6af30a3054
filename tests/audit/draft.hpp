#pragma once

#include <optional>
#include <string>
#include <vector>

#include "forecheck/core/panel.hpp"

namespace forecheck {

// A dataset whose columns a test can still change.

struct DraftColumn {
  std::string name;
  std::vector<double> forecasts;
  std::vector<RowIndex> rows;
  std::size_t without_forecast = 0;
};

struct DraftPanel {
  std::optional<std::string> group;
  std::vector<Outcome> outcomes;
  OwnedFrame frame;
  std::vector<DraftColumn> forecasters;
};

struct Draft {
  std::vector<DraftPanel> panels;

  operator Dataset() const {
    Dataset dataset;
    dataset.labels = {"0", "1"};
    for (const DraftPanel& draft : panels) {
      Panel& panel = dataset.panels.emplace_back();
      panel.group = draft.group;
      panel.outcomes = draft.outcomes;
      panel.frame = draft.frame;
      for (const DraftColumn& column : draft.forecasters) {
        panel.forecasters.push_back({.name = column.name,
                                     .forecasts = column.forecasts,
                                     .rows = column.rows,
                                     .without_forecast = column.without_forecast});
      }
    }
    return dataset;
  }
};

}  // namespace forecheck
