#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/report/audit/parts.hpp"

namespace forecheck::report {
namespace {

std::string kelly_words(double log_growth) {
  constexpr double kPlain = 9;
  if (std::isinf(log_growth)) return "would have lost the whole bankroll";
  if (std::abs(log_growth) > kPlain) {
    return fmt::format("would have multiplied a bankroll by about 10^{:.0f}",
                       log_growth / std::numbers::ln10);
  }
  const double factor = std::exp(log_growth);
  return "would have multiplied a bankroll by " + decimals(factor, places_for(factor, 0));
}

}  // namespace

std::vector<std::string> market_sentences(const ForecasterResult& forecaster) {
  const std::optional<Market>& market = forecaster.findings->market;
  if (!market) return {};
  const Evidence& better = market->market_better;
  std::vector<std::string> sentences = {
      fmt::format("The market is {}better by the Brier score ({}).",
                  better.suffices() ? "" : "not shown to be ", graded_words(better))};
  if (better.stands_out() && !better.suffices()) {
    sentences = {
        fmt::format("The market is ahead in Brier score by the usual test ({}), for one look.",
                    p_value_words(*better.p_value))};
  }
  if (market->bets == 0) {
    sentences.emplace_back(
        "No forecast was above the chance that its odds imply, so there was no bet.");
    return sentences;
  }
  sentences.push_back(fmt::format(
      "At the odds offered, margin included, it saw value in {}. Staking 1 on each would have {} "
      "{:.1f} ({:+.1f}%); Kelly stakes {}.",
      count_of(market->bets, "bet"), market->flat_profit < 0 ? "lost" : "won",
      std::abs(market->flat_profit), 100 * market->flat_profit / static_cast<double>(market->bets),
      kelly_words(market->kelly_log_growth)));
  if (market->flat_profit > 0 && !forecaster.knows())
    sentences.back() += " That profit may be luck.";
  return sentences;
}

}  // namespace forecheck::report
