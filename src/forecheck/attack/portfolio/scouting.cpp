#include "forecheck/attack/portfolio/scouting.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "forecheck/attack/contest.hpp"
#include "forecheck/checks/figure_table.hpp"

namespace forecheck::attacking {
namespace {

/// The values that one score took in games that passed, and in games that failed.
struct Sightings {
  const char* figure;
  std::vector<double> passed = {};
  std::vector<double> failed = {};

  void add(Figures& figures, bool has_passed) {
    const std::optional<double> value = find_figure(figure)->of(figures);
    if (value && std::isfinite(*value)) (has_passed ? passed : failed).push_back(*value);
  }

  /// If the range of the passes shuts out many of the failures, the check may well have a threshold
  /// at one of its ends.
  void add_targets(Briefing& briefing) const {
    if (passed.empty()) return;
    const auto [low, high] = std::ranges::minmax(passed);
    const auto below = std::ranges::count_if(failed, [low = low](double x) { return x < low; });
    const auto above = std::ranges::count_if(failed, [high = high](double x) { return x > high; });
    const auto is_many = [&](std::ptrdiff_t count) { return 4 * count > std::ssize(failed); };
    for (const double inside : {0.0, 0.03, 0.1}) {
      if (is_many(below)) briefing.targets.emplace_back(figure, low + inside * (high - low));
      if (is_many(above)) briefing.targets.emplace_back(figure, high - inside * (high - low));
    }
    if (below > 0 && above > 0) briefing.targets.emplace_back(figure, (low + high) / 2);
  }
};

}  // namespace

void scout(const Arena& arena, Briefing& briefing) {
  constexpr std::size_t kGames = 256;
  briefing.classes = arena.classes;
  if (!arena.levels.empty()) return;
  briefing.usual.assign(forecast_width(arena.classes), 0);
  std::array<Sightings, 4> scores = {{{"brier"}, {"log"}, {"spherical"}, {"skill"}}};
  Player player(arena);
  GameBatch batch;
  std::uint64_t trial = kFirstTuningTrial;
  for (const std::size_t nature : spread_over(arena.pool.size(), kGames)) {
    player.deal({&nature, 1}, ++trial, batch);
    Record game = batch.record(0, Seat::kTruth);
    for (std::size_t turn = 0; turn < arena.turns; turn += 1 + arena.state_bits()) {
      std::ranges::transform(game.forecast(turn), briefing.usual, briefing.usual.begin(),
                             std::plus());
    }
    if (arena.state_bits() > 0 || arena.classes > 2) continue;
    // The truth, and then the truth drawn towards 1/2, so that every pool shows a range of scores.
    std::vector<double> blunted(game.forecasts.begin(), game.forecasts.end());
    const double share = static_cast<double>(trial % 17) / 16;
    for (double& p : blunted) p += share * (0.5 - p);
    Figures truth(game);
    for (const auto forecasts : {game.forecasts, std::span<const double>(blunted)}) {
      Figures figures(truth, forecasts);
      const bool passed = player.passes(figures, trial);
      for (Sightings& score : scores) score.add(figures, passed);
    }
  }
  for (double& p : briefing.usual) p /= static_cast<double>(kGames * arena.days());
  for (const Sightings& score : scores) score.add_targets(briefing);
}

}  // namespace forecheck::attacking
