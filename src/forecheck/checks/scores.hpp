#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "forecheck/checks/figure_table.hpp"
#include "forecheck/stats/amounts/scores.hpp"
#include "forecheck/stats/corp.hpp"

namespace forecheck {

struct AmountScores {
  Form form;
  amount::Ranks ranks;
};

/// A record's scores, kept after its figures are gone.
struct Scores {
  std::vector<std::optional<double>> values;  ///< One for each row of score_table().
  std::size_t impossible = 0;                 ///< Rows whose outcome was given probability 0.
  std::vector<Corp> events;  ///< The record's event, or each class against the rest.
  std::optional<AmountScores> of_amounts = {};

  [[nodiscard]] std::optional<double> operator[](const FigureInfo& score) const {
    return values[&score - score_table().data()];
  }
  [[nodiscard]] std::optional<double> operator[](std::string_view name) const {
    return (*this)[*find_figure(name)];
  }
};

}  // namespace forecheck
