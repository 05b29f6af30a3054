#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "forecheck/core/best_first.hpp"
#include "forecheck/stats/amounts/designs.hpp"

namespace forecheck::amount {
namespace {

/// On a longer record, the scale and the unit are chosen on about this many rows.
constexpr std::size_t kMostBoutsScreened = 12'000;

struct Candidate {
  Scale scale;
  std::size_t unit = 0;
  CellFit fit = {};
  Rival rival = Rival::kPersistence;
  double credit = 0;  ///< Added to its log-likelihood.
};

/// No one row can cost a rival more than an event that happens once in four such records.
Showing showing_of(const Trial& trial, Rival rival, std::vector<double> logs) {
  const double least = -std::log(4 * static_cast<double>(trial.contested.past().events().rows()));
  for (double& log : logs) log = log > least ? log : least;
  return {rival, trial.total(logs), std::move(logs)};
}

/// By the test of Jarque and Bera (1980), at a level of about 1 in 1,000.
bool departs_from_normal(std::span<const double> errors) {
  const auto rows = static_cast<double>(errors.size());
  const double mean = std::reduce(errors.begin(), errors.end()) / rows;
  std::array<double, 3> moments{};
  for (const double error : errors) {
    double power = error - mean;
    for (double& moment : moments) moment += (power *= error - mean) / rows;
  }
  const double skew_squared = moments[1] * moments[1] / std::pow(moments[0], 3);
  const double kurtosis = moments[2] / (moments[0] * moments[0]) - 3;
  return rows / 6 * (skew_squared + kurtosis * kurtosis / 4) > 20;
}

/// Fits the rivals to some bouts, and keeps the best.
class Search {
 public:
  Search(const Trial& trial, double enough, std::vector<Rival>& tried)
      : trial_(trial), enough_(enough), tried_(tried), best_(climatology(trial)) {
    double weight = 0;
    for (const Bout& bout : trial.bouts) {
      weight += bout.weight;
      luck_ += bout.weight * bout.weight;
    }
    luck_ /= weight;
  }

  [[nodiscard]] bool is_done() const noexcept { return best_.log_likelihood >= enough_; }
  [[nodiscard]] Showing best() && { return std::move(best_); }

  /// The best of the rivals that always count, on one scale, and perhaps with one unit.
  Candidate fit_basic(const Designs& designs, Scale scale, std::optional<std::size_t> only = {}) {
    tried_.insert(tried_.end(), designs.kinds().begin(), designs.kinds().end());
    Candidate best{scale};
    best.rival = trial_.is_ordered() ? Rival::kPersistence : Rival::kBaseRate;
    if (!trial_.record().baseline.empty()) best.rival = Rival::kBaseline;
    for (std::size_t unit = 0; unit < designs.units(); ++unit) {
      if (only.value_or(unit) != unit) continue;
      const CellDesign design = designs.basic(unit);
      CellFit fit = first_fit(design);
      for (const Noise noise : {Noise::kNormal, Noise::kLogistic}) {
        fit = best_fit(design, with_noise(fit, noise));
        if (fit.log_likelihood > best.fit.log_likelihood) best = {scale, unit, fit, best.rival};
      }
    }
    offer(designs.basic(best.unit), best);
    return best;
  }

  /// Adds each extension that gains more than chance explains, and then frees the noise's shape.
  Candidate extend(const Designs& designs, Candidate candidate) {
    CellDesign design = designs.basic(candidate.unit);
    if (!std::isfinite(candidate.fit.log_likelihood)) return candidate;
    try_heavier_tails(design, candidate);
    const std::size_t features = design.x.size() + design.w.size();
    for (std::size_t index = 0; index < Designs::kExtensions && !is_done(); ++index) {
      const std::optional<Extension> more = designs.extension(index, design, candidate.fit);
      if (!more) continue;
      tried_.push_back(more->rival);
      CellDesign wider = design;
      wider.x.insert(wider.x.end(), more->x.begin(), more->x.end());
      wider.w.insert(wider.w.end(), more->w.begin(), more->w.end());
      CellFit fit = best_fit(wider, candidate.fit);
      const double gain = fit.log_likelihood - candidate.fit.log_likelihood;
      const double parameters =
          static_cast<double>(more->x.size() + more->w.size()) + more->parameters;
      // Weekly patterns are common, so they face a lower bar.
      if (!is_beyond_chance(gain,
                            more->rival == Rival::kWeekday ? 0.85 * parameters : parameters)) {
        // With many series, what is short of the bar is still a lot. It counts, less its luck.
        if (more->rival == Rival::kSeries)
          candidate.credit = std::max(0.0, gain - 0.4 * parameters * luck_);
        continue;
      }
      design = std::move(wider);
      candidate.fit = std::move(fit);
      if (more->rival != Rival::kPersistence) candidate.rival = more->rival;
    }
    if (design.x.size() + design.w.size() > features) try_lighter_tails(design, candidate);
    candidate.fit.log_likelihood = offer(design, candidate);
    if (!is_done()) candidate.fit.log_likelihood = with_own_shape(design, candidate);
    return candidate;
  }

  /// Gives a mass of its own to the last value, for a price or a policy rate that often stays put,
  /// and to the least value, for rain or sales that are often 0.
  void fit_masses(const Designs& designs) {
    if (!trial_.is_ordered()) return;
    const std::vector<double> values = trial_.history.values([](double amount) { return amount; });
    fit_mass(designs, values, [&](const Bout& bout) { return values[bout.last]; });
    fit_mass(designs, values, [&](const Bout&) { return trial_.support.least(); });
  }

 private:
  static CellFit with_noise(CellFit fit, Noise noise) {
    constexpr std::array kQuartiles = {0.674, 1.099, 0.816};
    const double ratio = kQuartiles[static_cast<std::size_t>(noise)] /
                         kQuartiles[static_cast<std::size_t>(fit.noise)];
    fit.noise = noise;
    fit.precision *= ratio;
    for (double& coefficient : fit.location) coefficient *= ratio;
    return fit;
  }

  static std::vector<double> logs_of(const CellDesign& design, const CellFit& fit) {
    std::vector<double> logs(design.rows());
    parallel_for((logs.size() + kChunkRows - 1) / kChunkRows, [&](std::size_t chunk) {
      const std::size_t end = std::min(logs.size(), (chunk + 1) * kChunkRows);
      for (std::size_t i = chunk * kChunkRows; i < end; ++i) logs[i] = fit.log_chance(design, i);
    });
    return logs;
  }

  /// By chance, twice the gain is about chi-squared; and more, where rows are few.
  [[nodiscard]] bool is_beyond_chance(double gain, double parameters) const {
    const double crowding = 1 + 25 / static_cast<double>(trial_.bouts.size());
    return gain > (parameters / 2 + 3 * std::sqrt(parameters / 2)) * crowding * luck_;
  }

  static void try_heavier_tails(const CellDesign& design, Candidate& candidate) {
    if (candidate.fit.noise != Noise::kLogistic) return;
    CellFit fit = best_fit(design, with_noise(candidate.fit, Noise::kStudent2));
    if (fit.log_likelihood > candidate.fit.log_likelihood) candidate.fit = std::move(fit);
  }

  /// Errors that mix several spreads look heavy-tailed, until an extension tells those apart.
  static void try_lighter_tails(const CellDesign& design, Candidate& candidate) {
    for (const Noise noise : {Noise::kLogistic, Noise::kNormal}) {
      if (candidate.fit.noise <= noise) continue;
      CellFit fit = best_fit(design, with_noise(candidate.fit, noise));
      if (fit.log_likelihood <= candidate.fit.log_likelihood) return;
      candidate.fit = std::move(fit);
    }
  }

  /// Puts the distribution of its own errors in place of its noise, in turn with fitting again.
  /// Returns the best log-likelihood, with that or without.
  double with_own_shape(const CellDesign& design, const Candidate& candidate) {
    double best = candidate.fit.log_likelihood;
    constexpr int kRounds = 3;
    const auto rows = static_cast<double>(design.rows());
    Candidate shaped = candidate;
    shaped.fit.noise = Noise::kNormal;
    for (int round = 0; round < kRounds; ++round) {
      std::vector<double> errors(design.rows());
      for (std::size_t i = 0; i < errors.size(); ++i)
        errors[i] = shaped.fit.standardised(design, i, design.values[i]);
      if (!std::ranges::all_of(errors, [](double error) { return std::isfinite(error); })) break;
      if (round == 0 && !departs_from_normal(errors)) break;
      shaped.fit.shape = std::make_shared<NormalScores>(
          Support(errors), static_cast<std::size_t>(2 * std::cbrt(rows)));
      shaped.fit = best_fit(design, shaped.fit);
      // Cells are so few that only some of the knots tell.
      if (!is_beyond_chance(shaped.fit.log_likelihood - candidate.fit.log_likelihood, 2)) continue;
      best = std::max(best, offer(design, shaped));
    }
    return best;
  }

  /// Two regressions: for whether the outcome is on the mass and, on the other rows, for the rest.
  void fit_mass(const Designs& designs, std::span<const double> values,
                const std::function<double(const Bout&)>& mass_at) {
    constexpr double kFar = std::numeric_limits<double>::infinity();
    const auto is_on_mass = [&](const Bout& bout) {
      return trial_.record().amounts[bout.row] == mass_at(bout);
    };
    if (is_done() ||
        20 * std::ranges::count_if(trial_.bouts, is_on_mass) < std::ssize(trial_.bouts))
      return;
    CellDesign rest = designs.basic(0);
    std::array<std::vector<double>, 5> columns;
    auto& [weights, lower, on_from, on_to, was_on] = columns;
    for (std::size_t i = 0; const Bout& bout : trial_.bouts) {
      const bool is_on = is_on_mass(bout);
      const bool starts_at_least =
          bout.cell.lower <= trial_.support.least() && mass_at(bout) == trial_.support.least();
      weights.push_back(bout.weight * (is_on ? 1e-6 : 1));
      lower.push_back(starts_at_least ? -kFar : rest.lower[i]);
      on_from.push_back(is_on ? -kFar : 0);
      on_to.push_back(is_on ? 0 : kFar);
      was_on.push_back(values[bout.last] == trial_.support.least() ||
                               values[bout.last] == values[bout.last - 1]
                           ? 1
                           : 0);
      ++i;
    }
    CellDesign whether{rest.weights, on_from, on_to, rest.values, rest.unit, rest.x};
    whether.x.emplace_back(was_on);
    const CellFit chance = best_fit(whether, {Noise::kLogistic});
    rest.weights = weights;
    rest.lower = lower;
    std::vector<double> logs = logs_of(rest, best_fit(rest, first_fit(rest)));
    for (std::size_t i = 0; const Bout& bout : trial_.bouts) {
      const double mass = 1 / (1 + std::exp(-chance.standardised(whether, i, 0)));
      const bool holds_mass = bout.cell.lower < mass_at(bout) && mass_at(bout) <= bout.cell.upper;
      const bool holds_more =
          bout.cell.upper > trial_.support.least() || mass_at(bout) > trial_.support.least();
      logs[i] =
          std::log((holds_mass ? mass : 0) + (holds_more ? (1 - mass) * std::exp(logs[i]) : 0));
      ++i;
    }
    Showing showing = showing_of(trial_, Rival::kPersistence, std::move(logs));
    if (is_beyond_chance(showing.log_likelihood - best_.log_likelihood, 2))
      keep(std::move(showing));
  }

  double offer(const CellDesign& design, const Candidate& candidate) {
    if (!std::isfinite(candidate.fit.log_likelihood)) return candidate.fit.log_likelihood;
    Showing showing = showing_of(trial_, candidate.rival, logs_of(design, candidate.fit));
    const double reached = std::max(showing.log_likelihood, candidate.fit.log_likelihood);
    showing.log_likelihood = reached + candidate.credit;
    // Normal scores are themselves fitted to the outcomes.
    if (candidate.scale != Scale::kNormalScores ||
        is_beyond_chance(reached - best_.log_likelihood, 1))
      keep(std::move(showing));
    return reached;
  }

  void keep(Showing showing) {
    if (showing.log_likelihood > best_.log_likelihood) best_ = std::move(showing);
  }

  const Trial& trial_;
  double enough_;
  std::vector<Rival>& tried_;
  Showing best_;
  double luck_ = 0;  ///< What one row's luck is worth in a weighted log-likelihood.
};

/// Every rival, on every scale. Returns the best on each, best first.
std::vector<Candidate> search_all(const Trial& trial, Search& search) {
  std::vector<Designs> designs;
  std::vector<Candidate> candidates;
  for (const Scale scale : scales_for(trial)) {
    if (search.is_done()) return {};
    candidates.push_back(search.fit_basic(designs.emplace_back(trial, scale), scale));
  }
  for (std::size_t i = 0; i < candidates.size() && !search.is_done(); ++i) {
    candidates[i] = search.extend(designs[i], std::move(candidates[i]));
    if (candidates[i].scale != Scale::kBaseline) search.fit_masses(designs[i]);
  }
  put_best_first(candidates, [](const Candidate& one) { return one.fit.log_likelihood; });
  return candidates;
}

}  // namespace

double Trial::total(std::span<const double> values) const {
  double sum = 0;
  for (std::size_t i = 0; i < bouts.size(); ++i) sum += bouts[i].weight * values[i];
  return sum;
}

Showing climatology(const Trial& trial) {
  // Over the bouts and, since they may be a season of it, over the whole panel.
  std::vector<double> outcomes;
  for (const Bout& bout : trial.bouts) outcomes.push_back(trial.record().amounts[bout.row]);
  const Support own(outcomes);
  Showing best;
  for (const Support* support : {&own, &trial.support}) {
    std::vector<double> logs(trial.bouts.size());
    parallel_for((logs.size() + kChunkRows - 1) / kChunkRows, [&](std::size_t chunk) {
      for (std::size_t i = chunk * kChunkRows; i < std::min(logs.size(), (chunk + 1) * kChunkRows);
           ++i) {
        const Cell& cell = trial.bouts[i].cell;
        logs[i] = std::log(support->share_at_most(cell.upper) - support->share_at_most(cell.lower));
      }
    });
    Showing showing = showing_of(trial, Rival::kBaseRate, std::move(logs));
    if (showing.log_likelihood > best.log_likelihood) best = std::move(showing);
  }
  return best;
}

Showing strongest_rival(const Trial& trial, double enough, std::vector<Rival>& tried) {
  Search search(trial, enough, tried);
  if (trial.bouts.size() <= kMostBoutsScreened) {
    search_all(trial, search);
    return std::move(search).best();
  }
  // Picked by the golden ratio, since a fixed stride could fall in step with a period.
  std::vector<Bout> some;
  const double share = kMostBoutsScreened / 2.0 / static_cast<double>(trial.bouts.size());
  for (double turn = 0; const Bout& bout : trial.bouts) {
    turn += std::numbers::phi;
    turn -= std::floor(turn);
    if (turn < share) some.push_back(bout);
  }
  const Trial sample{trial.contested, trial.history, trial.support, some};
  Search screening(sample, 0, tried);
  const std::vector<Candidate> candidates = search_all(sample, screening);
  for (const Candidate& candidate : candidates) {
    // The plain scale and the baseline's may be exactly right, and so win only on all the rows.
    constexpr double kCloseBehind = 25;
    const double behind = candidates[0].fit.log_likelihood - candidate.fit.log_likelihood;
    const bool may_be_exact =
        candidate.scale == Scale::kPlain || candidate.scale == Scale::kBaseline;
    const bool is_close = may_be_exact && behind < kCloseBehind * some[0].weight;
    if (search.is_done() || (behind > 0 && !is_close)) continue;
    const Designs designs(trial, candidate.scale);
    search.extend(designs, search.fit_basic(designs, candidate.scale, candidate.unit));
    if (candidate.scale != Scale::kBaseline) search.fit_masses(designs);
  }
  return std::move(search).best();
}

}  // namespace forecheck::amount
