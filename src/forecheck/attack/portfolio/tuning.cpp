#include "forecheck/attack/portfolio/tuning.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "forecheck/attack/contest.hpp"
#include "forecheck/attack/portfolio/scouting.hpp"

namespace forecheck::attacking {
namespace {

using Natures = std::vector<std::size_t>;
constexpr std::string_view kStage = "tuning the other cheats";

class Tuner {
 public:
  Tuner(const Arena& arena, double bar, std::uint64_t trials, const Progress& progress)
      : arena_(arena), bar_(bar), progress_(progress) {
    constexpr std::size_t kMostNatures = 512;
    const std::size_t size = std::min(kMostNatures, arena.pool.size());
    for (std::size_t i = 0; i < size; ++i) natures_.push_back(i * arena.pool.size() / size);
    const std::size_t wanted = std::max<std::size_t>(20, 1000 / size);
    games_each_ = std::clamp<std::size_t>(trials * wanted / 500, 1, 2 * wanted);
    first_heat_ = std::clamp<std::size_t>(trials * size / 16, 8, 64);

    const std::vector<double> honest = profile(Recipe::of(kTruthStart));
    for (std::size_t i = 0; i < size; ++i) {
      all_.push_back(i);
      if (honest[i] >= bar) mattering_.push_back(i);
    }
    if (mattering_.empty()) mattering_ = all_;
  }

  /// A cheat that does best on average may still fail some natures always. So each race after the
  /// first dwells on the natures that earlier winners failed, and takes in the best one's variants.
  std::vector<Recipe> run(const Briefing& briefing) {
    constexpr std::size_t kMostRaces = 4;
    std::vector<Recipe> quick;
    std::vector<Recipe> slow;
    for (const Recipe& recipe : candidates_for(briefing))
      (recipe.hedges() ? slow : quick).push_back(recipe);
    std::vector<Natures> focus = {mattering_, all_, mattering_};
    std::vector<Recipe> ranking = race(quick, focus);
    std::vector<double> rates = profile(ranking.front());
    double best = worth(rates);
    // False if the best so far has no weak spot, or wins again.
    const auto challenge = [&](const std::vector<Recipe>& field, std::size_t dwelling) {
      const Natures weak = weak_spots(rates);
      if (weak.empty()) return false;
      focus.insert(focus.end(), dwelling, weak);
      const Recipe winner = race(field, focus).front();
      if (winner == ranking.front()) return false;
      rates = profile(winner);
      if (worth(rates) > best) ranking.insert(ranking.begin(), winner);
      best = std::max(best, worth(rates));
      return true;
    };
    for (std::size_t races = 1; races < kMostRaces && has_hope_; ++races) {
      std::vector<Recipe> field = neighbours_of(ranking.front(), briefing);
      if (races == 1) field.insert(field.end(), quick.begin(), quick.end());
      if (!challenge(field, races == 1 ? 3 : 2)) break;
    }
    // Those that hedge are very slow to play, so they race only if the others leave a weak spot.
    ranking.insert(ranking.end(), slow.begin(), slow.end());
    slow.insert(slow.begin(), ranking.front());
    if (slow.size() > 1) challenge(slow, 2);
    ranking.insert(ranking.begin(), simplified(ranking.front(), best));
    return ranking;
  }

 private:
  /// A trick that adds nothing would mislead whoever reads how the check fell.
  [[nodiscard]] Recipe simplified(const Recipe& recipe, double its_worth) const {
    constexpr double kNoWorse = 0.995;
    for (const Recipe& simpler : simpler_than(recipe)) {
      if (worth(profile(simpler)) >= kNoWorse * its_worth) return simplified(simpler, its_worth);
    }
    return recipe;
  }

  /// Its pass rate on each nature, always in the same games.
  [[nodiscard]] std::vector<double> profile(const Recipe& recipe) const {
    Natures games;
    for (const std::size_t nature : natures_) games.insert(games.end(), games_each_, nature);
    const auto passes = Contest{arena_, {recipe}}.play(games, kFirstTuningTrial, progress_, kStage);
    std::vector<double> rates(natures_.size());
    for (std::size_t i = 0; i < games.size(); ++i) rates[i / games_each_] += passes[0].passed[i];
    for (double& rate : rates) rate /= static_cast<double>(games_each_);
    return rates;
  }

  /// From 0, just below the bar, to 1 where a certificate would surely clear it.
  [[nodiscard]] double safety(double rate) const {
    const double margin = std::min(0.2, 0.8 * (1 - bar_));
    return rate >= bar_ + margin ? 1 : std::max(0.0, (rate - bar_ + 0.05) / (margin + 0.05));
  }

  [[nodiscard]] double worth(const std::vector<double>& rates) const {
    const auto mean_on = [&](const Natures& natures) {
      double sum = 0;
      for (const std::size_t i : natures) sum += safety(rates[i]) + 0.1 * rates[i];
      return sum / static_cast<double>(natures.size());
    };
    return 2 * mean_on(mattering_) + mean_on(all_);
  }

  /// Those that matter come first, until nearly all of them are won.
  [[nodiscard]] Natures weak_spots(const std::vector<double>& rates) const {
    const auto among = [&](Natures natures) {
      std::erase_if(natures, [&](std::size_t i) { return safety(rates[i]) == 1; });
      return natures;
    };
    Natures weak = among(mattering_);
    return 20 * weak.size() > mattering_.size() ? weak : among(all_);
  }

  /// Successive halving (Karnin, Koren and Somekh 2013), by thirds. Games take each list of natures
  /// in turn. Returns them all, best first, and the simpler first among equals.
  std::vector<Recipe> race(const std::vector<Recipe>& field, const std::vector<Natures>& focus) {
    constexpr std::size_t kEnoughToTell = 190;
    std::vector<std::size_t> places(field.size());
    std::iota(places.begin(), places.end(), 0);
    std::vector<std::size_t> passed(field.size());
    for (std::size_t left = field.size(), played = 0; left > 1; left = (left + 1) / 3) {
      const Natures games = heat(focus, played, std::max(first_heat_, 2 * played));
      Contest contest{arena_, {}};
      for (std::size_t i = 0; i < left; ++i) contest.entrants.push_back(field[places[i]]);
      const auto passes = contest.play(games, next_trial_, progress_, kStage);
      next_trial_ += games.size();
      played += games.size();
      for (std::size_t i = 0; i < left; ++i)
        passed[places[i]] += std::ranges::count(passes[i].passed, 1);
      std::ranges::sort(std::span(places).first(left), {},
                        [&](std::size_t i) { return std::pair(played - passed[i], i); });
      const std::size_t most = passed[places.front()];
      has_hope_ = static_cast<double>(most) > bar_ / 5 * static_cast<double>(played);
      if (most == 0 || (played >= kEnoughToTell && (most == played || !has_hope_))) break;
    }
    std::vector<Recipe> ranking;
    ranking.reserve(places.size());
    for (const std::size_t i : places) ranking.push_back(field[i]);
    return ranking;
  }

  [[nodiscard]] Natures heat(const std::vector<Natures>& focus, std::size_t first,
                             std::size_t count) const {
    Natures games;
    for (std::size_t game = first; game < first + count; ++game) {
      const Natures& list = focus[game % focus.size()];
      games.push_back(natures_[list[spread(game, list.size())]]);
    }
    return games;
  }

  const Arena& arena_;
  double bar_;
  const Progress& progress_;
  Natures natures_;  ///< The pool's, or an even sample. The lists below hold places in this one.
  Natures all_;
  Natures mattering_;
  std::size_t games_each_ = 0;
  std::size_t first_heat_ = 0;
  std::uint64_t next_trial_ = kFirstTuningTrial + (std::uint64_t{1} << 32U);
  bool has_hope_ = false;
};

}  // namespace

std::vector<Recipe> tune(const Arena& arena, Briefing briefing, double bar, std::uint64_t trials,
                         const Progress& progress) {
  scout(arena, briefing);
  std::vector<Recipe> best;
  for (Recipe& recipe : Tuner(arena, bar, trials, progress).run(briefing)) {
    if (std::ranges::count(best, recipe.name(), &Recipe::name) == 0) {
      best.push_back(std::move(recipe));
    }
  }
  return best;
}

}  // namespace forecheck::attacking
