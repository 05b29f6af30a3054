#pragma once

#include <cstdint>
#include <vector>

#include "forecheck/compare/rules.hpp"
#include "forecheck/core/panel.hpp"

namespace forecheck {

/// Makes the forecasts of entrants who know nothing, for a panel of probabilities that must outlive
/// it. A bot answers each event just after the last entrant did. It sees their forecasts, and the
/// outcomes that they could have seen.
class BotMaker {
 public:
  /// Each account answers at least `min_rows` events, so as to qualify.
  BotMaker(const Panel& panel, Kind kind, std::size_t min_rows);

  /// A column for each of the bot's accounts, with the crowd as its baseline.
  [[nodiscard]] std::vector<ForecastColumn> accounts_of(Bot bot, std::uint64_t seed) const;

 private:
  using Forecast = std::vector<double>;  ///< A probability for every class, even of two.

  [[nodiscard]] Forecast crowd_on(RowIndex event) const;
  [[nodiscard]] bool is_nearly_certain(RowIndex event) const;
  template <class Say>
  [[nodiscard]] ForecastColumn account(std::vector<RowIndex> events, const Say& say) const;
  [[nodiscard]] std::vector<RowIndex> easy_events() const;
  [[nodiscard]] ForecastColumn base_rate_account() const;
  [[nodiscard]] std::vector<ForecastColumn> lottery_accounts(std::uint64_t seed) const;
  [[nodiscard]] std::vector<ForecastColumn> owner_and_dummies(std::uint64_t seed) const;

  Record events_;
  std::size_t min_rows_;
  std::vector<double> medians_;
  std::vector<RowIndex> answered_;     ///< The events on which there is a crowd.
  std::vector<RowIndex> known_steps_;  ///< For each event. Empty if the lead tells.
};

}  // namespace forecheck
