#include "forecheck/compare/leaderboard.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "forecheck/audit/entries.hpp"
#include "forecheck/core/crowd.hpp"
#include "forecheck/core/random.hpp"
#include "forecheck/stats/rounds/step_weights.hpp"

namespace forecheck {
namespace {

class BotMaker {
 public:
  BotMaker(const Panel& panel, Kind kind, std::size_t min_rows)
      : events_(panel.events(kind)), min_rows_(min_rows), medians_(crowd_medians(panel, kind)) {
    for (RowIndex event = 0; event < events_.rows(); ++event) {
      if (!std::isnan(medians_[event * kind.width()])) answered_.push_back(event);
    }
    const auto has_leads = [](const ForecastColumn& column) { return !column.known_steps.empty(); };
    if (std::ranges::none_of(panel.forecasters, has_leads)) return;
    known_steps_.resize(events_.rows());
    for (const ForecastColumn& column : panel.forecasters) {
      if (column.only_baseline) continue;
      const Answers answers = Answers::in(column, kind);
      for (std::size_t i = 0; i < answers.rows.size(); ++i) {
        const RowIndex event = answers.rows[i];
        const std::size_t known = known_at(events_.step_of(event), events_.frame.timing,
                                           has_leads(column) ? answers.known_steps[i] : SIZE_MAX);
        known_steps_[event] = std::max(known_steps_[event], static_cast<RowIndex>(known));
      }
    }
  }

  [[nodiscard]] std::vector<ForecastColumn> accounts_of(Bot bot, std::uint64_t seed) const {
    if (bot == Bot::kLottery) return lottery_accounts(seed);
    if (bot == Bot::kDummies) return owner_and_dummies(seed);
    if (bot == Bot::kBaseRate) return {base_rate_account()};
    std::vector<RowIndex> events = bot == Bot::kPicker ? easy_events() : answered_;
    const double boldness = bot == Bot::kExtremiser ? 1.5 : 1;  // It multiplies the log odds.
    return {account(std::move(events), [&](RowIndex event) {
      Forecast forecast = crowd_on(event);
      for (double& p : forecast) p = std::pow(p, boldness);
      return forecast;
    })};
  }

 private:
  using Forecast = std::vector<double>;  ///< A probability for every class, even of two.

  [[nodiscard]] Forecast crowd_on(RowIndex event) const {
    const auto median = std::span(medians_).subspan(event * events_.width(), events_.width());
    if (median.size() == 1) return {1 - median[0], median[0]};
    return {median.begin(), median.end()};
  }

  [[nodiscard]] bool is_nearly_certain(RowIndex event) const {
    constexpr double kNearlyCertain = 0.97 - 1e-12;
    return std::ranges::max(crowd_on(event)) >= kNearlyCertain;
  }

  /// say(event) gives a weight to each class.
  template <class Say>
  [[nodiscard]] ForecastColumn account(std::vector<RowIndex> events, const Say& say) const {
    const std::size_t width = events_.width();
    ForecastColumn column;
    std::vector<double> forecasts;
    std::vector<double> crowd;
    for (const RowIndex event : events) {
      Forecast weights = say(event);
      if (!events_.frame.runners.empty())
        std::fill(weights.begin() + events_.frame.runners[event], weights.end(), 0);
      const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
      for (const double weight : std::span(weights).last(width)) forecasts.push_back(weight / sum);
      crowd.insert(crowd.end(), &medians_[event * width], &medians_[event * width] + width);
      if (!known_steps_.empty()) column.known_steps.push_back(known_steps_[event]);
    }
    column.forecasts = std::move(forecasts);
    column.baseline = std::move(crowd);
    column.without_forecast = events_.rows() - events.size();
    column.rows = std::move(events);
    return column;
  }

  [[nodiscard]] std::vector<RowIndex> easy_events() const {
    std::vector<std::pair<double, RowIndex>> surest_first;
    surest_first.reserve(answered_.size());
    for (const RowIndex event : answered_)
      surest_first.emplace_back(-std::ranges::max(crowd_on(event)), event);
    std::ranges::sort(surest_first);
    std::vector<RowIndex> events;
    for (const auto& [doubt, event] : surest_first) {
      if (events.size() < min_rows_ || is_nearly_certain(event)) events.push_back(event);
    }
    std::ranges::sort(events);
    return events;
  }

  [[nodiscard]] ForecastColumn base_rate_account() const {
    const std::size_t classes = events_.kind.classes;
    if (!events_.frame.timing.ordered) {
      // No outcome is known to be past, so the crowd's average stands for the base rate.
      Forecast average(classes);
      for (const RowIndex event : answered_)
        std::ranges::transform(crowd_on(event), average, average.begin(), std::plus());
      return account(answered_, [&](RowIndex /*event*/) { return average; });
    }
    std::vector<std::vector<RowIndex>> happened(classes);
    for (RowIndex event = 0; event < events_.rows(); ++event)
      happened[events_.outcomes[event]].push_back(event);
    return account(answered_, [&](RowIndex event) {
      const std::size_t known =
          events_.step_begin(known_at(events_.step_of(event), events_.frame.timing,
                                      known_steps_.empty() ? SIZE_MAX : known_steps_[event]));
      Forecast counts;  // With one more of each: Laplace's rule.
      for (const std::vector<RowIndex>& rows : happened)
        counts.push_back(1 +
                         static_cast<double>(std::ranges::lower_bound(rows, known) - rows.begin()));
      return counts;
    });
  }

  [[nodiscard]] std::vector<ForecastColumn> lottery_accounts(std::uint64_t seed) const {
    constexpr std::size_t kAccounts = 20;
    const std::size_t gambles = std::max<std::size_t>(5, min_rows_);
    std::vector<RowIndex> open = answered_;
    std::erase_if(open, [&](RowIndex event) { return is_nearly_certain(event); });
    if (open.size() < gambles) open = answered_;
    std::vector<ForecastColumn> accounts;
    for (std::size_t number = 0; number < kAccounts; ++number) {
      RandomStream coins(seed, Purpose::kForecaster, number);
      std::vector<RowIndex> picked;
      for (std::size_t i = 0; i < std::min(gambles, open.size()); ++i) {
        std::swap(open[i], open[i + coins.below(open.size() - i)]);
        picked.push_back(open[i]);
      }
      std::ranges::sort(picked);
      accounts.push_back(account(std::move(picked), [&](RowIndex event) {
        Forecast certainty(events_.kind.classes);
        certainty[coins.draw(
            std::span(medians_).subspan(event * events_.width(), events_.width()))] = 1;
        return certainty;
      }));
    }
    return accounts;
  }

  /// The dummies give even chances, or random ones.
  [[nodiscard]] std::vector<ForecastColumn> owner_and_dummies(std::uint64_t seed) const {
    constexpr std::size_t kDummies = 20;
    std::vector accounts = {account(answered_, [&](RowIndex event) { return crowd_on(event); })};
    for (std::size_t number = 0; number < kDummies; ++number) {
      RandomStream coins(seed, Purpose::kForecaster, number);
      ForecastColumn& dummy = accounts.emplace_back(account(answered_, [&](RowIndex /*event*/) {
        Forecast weights(events_.kind.classes, 1);
        for (double& weight : weights) weight -= number % 2 == 0 ? 0 : coins.uniform();
        return weights;
      }));
      dummy.name = "dummy";
    }
    return accounts;
  }

  Record events_;
  std::size_t min_rows_;
  std::vector<double> medians_;
  std::vector<RowIndex> answered_;     ///< The events on which there is a crowd.
  std::vector<RowIndex> known_steps_;  ///< For each event. Empty if the lead tells.
};

}  // namespace

void for_each_bot(const Panel& panel, Kind kind, std::size_t min_rows, std::uint64_t seed,
                  const std::function<void(Bot, const std::vector<ForecastColumn>&)>& enter) {
  const BotMaker maker(panel, kind, min_rows);
  for (const BotInfo& bot : kBots) enter(bot.bot, maker.accounts_of(bot.bot, seed));
}

}  // namespace forecheck
