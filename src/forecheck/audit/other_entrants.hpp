#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "forecheck/core/panel.hpp"
#include "forecheck/stats/knowledge/past.hpp"

namespace forecheck {

/// What an entrant could have made of the forecasts that it could see. Dummy accounts can spoil the
/// crowd's median, so its copy also gets pools that go by each account's record, and the accounts
/// that are most like it.
class OtherEntrants {
 public:
  /// The panel is of probabilities, and must outlive it.
  OtherEntrants(const Panel& panel, Kind kind);

  /// The column need not be one of the panel's. It and this must outlive the placement.
  void show_to(const ForecastColumn& own, Placement& placement) const;

 private:
  static constexpr std::size_t kPools = 4;  ///< Of classes, as in the test of knowledge.
  using Chances = std::array<double, kPools>;

  struct Answer {
    RowIndex who;
    RowIndex issued;
    Chances chances;
    double excess = 0;  ///< Its loss, less the mean loss on the event.
    // A twin has neither.
    double by_record = 0;  ///< Its weight, by its account's losses on the other events.
    bool is_credible = false;
  };
  struct Account {
    double answers = 0;
    double excess = 0;
    bool is_twin = false;      ///< Of an earlier account, which stands for both.
    bool is_credible = false;  ///< Its forecasts go with the outcomes.
  };
  /// One of an entrant's own answers, and the others that it could see.
  struct View {
    RowIndex event;
    Chances own;
    std::vector<const Answer*> seen;
  };

  [[nodiscard]] Chances chances_of(const ForecastColumn& column, std::size_t entry) const;
  [[nodiscard]] Chances happened(RowIndex event) const;
  [[nodiscard]] bool goes_with_outcomes(const ForecastColumn& column) const;
  /// Not where it came before every credible account: dummies could have made up that crowd.
  [[nodiscard]] std::vector<View> views_of(const ForecastColumn& own) const;
  /// Each account's place in order of likeness, or kNoRow if it was never seen.
  [[nodiscard]] std::vector<RowIndex> places_by_likeness(std::span<const View> views) const;
  /// How many of the likest accounts give the median that is nearest to the entrant's forecasts.
  [[nodiscard]] std::size_t best_circle(std::span<const View> views,
                                        std::span<const RowIndex> places) const;
  [[nodiscard]] std::vector<std::vector<double>> columns_for(const ForecastColumn& own) const;

  const Panel* panel_;
  Kind kind_;
  std::size_t pools_;
  std::vector<std::vector<Answer>> answers_;  ///< By event, and then by the first chance.
  std::vector<Account> accounts_;
  std::unordered_map<std::string_view, RowIndex> by_name_;
};

}  // namespace forecheck
