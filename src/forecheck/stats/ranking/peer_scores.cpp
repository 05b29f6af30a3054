#include "forecheck/stats/ranking/score_sheet.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "forecheck/core/parallel.hpp"
#include "forecheck/core/random.hpp"
#include "forecheck/core/stopping.hpp"
#include "forecheck/stats/numerics/distributions.hpp"

namespace forecheck {
namespace {

/// The model loss = forecaster + event + noise, with the events' terms solved for and taken out.
class TwoWayModel {
 public:
  using Effects = std::vector<double>;  ///< One for each forecaster.

  explicit TwoWayModel(const ScoreSheet& sheet)
      : sheet_(&sheet), turnouts_(sheet.turnouts()), answers_(sheet.lines.size()) {
    sheet.for_each_answer([&](std::size_t who, RowIndex event, double /*loss*/) {
      answers_[who] += 1 - 1.0 / turnouts_[event];
    });
  }

  /// What each one's answers are worth: nothing on an event that nobody else answered.
  [[nodiscard]] const Effects& answers() const noexcept { return answers_; }

  /// The mean of value(who, loss) on each event.
  template <class Value>
  [[nodiscard]] std::vector<double> event_means(const Value& value) const {
    std::vector<double> means(sheet_->events);
    sheet_->for_each_answer(
        [&](std::size_t who, RowIndex event, double loss) { means[event] += value(who, loss); });
    for (std::size_t event = 0; event < means.size(); ++event)
      means[event] /= std::max<RowIndex>(turnouts_[event], 1);
    return means;
  }

  /// For each forecaster, the sum of value(who, loss) less its mean on the event.
  template <class Value>
  [[nodiscard]] Effects centred_sums(const Value& value) const {
    const std::vector<double> means = event_means(value);
    Effects sums(answers_.size());
    sheet_->for_each_answer([&](std::size_t who, RowIndex event, double loss) {
      sums[who] += value(who, loss) - means[event];
    });
    return sums;
  }

  /// The effects that explain these centred sums, under a ridge, by conjugate gradients.
  [[nodiscard]] Effects solve(Effects residual, double ridge) const {
    constexpr int kMostRounds = 300;
    constexpr double kSquaredTolerance = 1e-20;
    Effects effects(residual.size());
    Effects direction(residual.size());
    double first = 0;
    double last = 1;
    for (int round = 0; round < kMostRounds; ++round) {
      stop_if_asked();
      double size = 0;
      for (std::size_t i = 0; i < effects.size(); ++i)
        size += residual[i] * residual[i] / (answers_[i] + ridge);
      if (round == 0) first = size;
      if (size <= kSquaredTolerance * first) break;
      for (std::size_t i = 0; i < effects.size(); ++i)
        direction[i] = residual[i] / (answers_[i] + ridge) + size / last * direction[i];
      last = size;
      Effects image = centred_sums([&](std::size_t who, double) { return direction[who]; });
      for (std::size_t i = 0; i < effects.size(); ++i) image[i] += ridge * direction[i];
      const double stride =
          size / std::inner_product(image.begin(), image.end(), direction.begin(), 0.0);
      for (std::size_t i = 0; i < effects.size(); ++i) {
        effects[i] += stride * direction[i];
        residual[i] -= stride * image[i];
      }
    }
    return effects;
  }

  [[nodiscard]] double answered_events() const {
    return static_cast<double>(sheet_->events - std::ranges::count(turnouts_, 0));
  }

 private:
  const ScoreSheet* sheet_;
  std::vector<RowIndex> turnouts_;
  Effects answers_;
};

double the_loss(std::size_t /*who*/, double loss) { return loss; }

struct NoiseAndRidge {
  double noise;  ///< Its variance.
  double ridge;  ///< That over the variance of the forecasters' effects.
};

NoiseAndRidge estimate_variances(const ScoreSheet& sheet, const TwoWayModel& model,
                                 const std::vector<double>& excesses) {
  constexpr double kLeastRidge = 1e-6;
  const std::vector<double> means = model.event_means(the_loss);
  double squares = 0;
  sheet.for_each_answer([&](std::size_t /*who*/, RowIndex event, double loss) {
    squares += (loss - means[event]) * (loss - means[event]);
  });
  if (squares == 0) return {1, 1};  // All are alike, so any order is as good as another.

  const std::vector<double>& answers = model.answers();
  const double degrees = std::accumulate(answers.begin(), answers.end(), 0.0);
  const auto fitted =
      static_cast<double>(std::ranges::count_if(answers, [](double n) { return n > 0; }) - 1);
  const std::vector<double> effects = model.solve(excesses, kLeastRidge);
  const double explained =
      std::inner_product(effects.begin(), effects.end(), excesses.begin(), 0.0);
  const double noise = degrees > fitted + 0.5
                           ? std::max(0.0, squares - explained) / (degrees - fitted)
                           : squares / degrees;
  const double spread = (explained - fitted * noise) / degrees;
  // Where the forecasters seem not to differ at all, they must still come in some order.
  const double most = 10 * std::ranges::max(answers);
  return {noise, spread > 0 ? std::clamp(noise / spread, kLeastRidge, most) : most};
}

/// The variance of the sum of a line's noise, judged by its own residuals.
double clustered_variance(const ScoreSheet::Line& line, double effect,
                          std::span<const double> difficulties,
                          std::span<const RowIndex> clusters) {
  double squares = 0;
  double sum = 0;
  for (std::size_t i = 0; i < line.events.size(); ++i) {
    sum += line.losses[i] - effect - difficulties[line.events[i]];
    if (!clusters.empty() && i + 1 < line.events.size() &&
        clusters[line.events[i + 1]] == clusters[line.events[i]])
      continue;
    squares += sum * sum;
    sum = 0;
  }
  return squares;
}

/// A score sheet by event.
struct EventSheet {
  explicit EventSheet(const ScoreSheet& sheet) : starts(sheet.events + 1) {
    const std::vector<RowIndex> turnouts = sheet.turnouts();
    std::inclusive_scan(turnouts.begin(), turnouts.end(), starts.begin() + 1, std::plus(),
                        std::size_t{0});
    entrants.resize(starts.back());
    losses.resize(starts.back());
    std::vector<std::size_t> next = starts;
    sheet.for_each_answer([&](std::size_t who, RowIndex event, double loss) {
      entrants[next[event]] = static_cast<RowIndex>(who);
      losses[next[event]++] = loss;
    });
  }

  std::vector<std::size_t> starts;
  std::vector<RowIndex> entrants;
  std::vector<double> losses;
};

/// One forecaster's sums with each rival, on the events that they share.
struct Meetings {
  struct Sums {
    double own = 0;
    double rival = 0;
    double stand_in = 0;
    bool met = false;
  };

  void gather(const ScoreSheet::Line& line, const EventSheet& by_event,
              std::span<const double> stand_in) {
    for (const RowIndex rival : met) with[rival] = {};
    met.clear();
    for (std::size_t i = 0; i < line.events.size(); ++i) {
      const RowIndex event = line.events[i];
      for (std::size_t k = by_event.starts[event]; k < by_event.starts[event + 1]; ++k) {
        Sums& sums = with[by_event.entrants[k]];
        if (!sums.met) met.push_back(by_event.entrants[k]);
        sums = {sums.own + line.losses[i], sums.rival + by_event.losses[k],
                sums.stand_in + stand_in[event], true};
      }
    }
  }

  std::vector<Sums> with;
  std::vector<RowIndex> met = {};  ///< Itself too.
};

}  // namespace

std::vector<double> peer_totals(const ScoreSheet& sheet) {
  return TwoWayModel(sheet).centred_sums([](std::size_t /*who*/, double loss) { return -loss; });
}

AdjustedScores adjusted_scores(const ScoreSheet& sheet, std::span<const RowIndex> clusters) {
  const TwoWayModel model(sheet);
  const std::vector<double> excesses = model.centred_sums(the_loss);
  const auto [noise, ridge] = estimate_variances(sheet, model, excesses);
  const std::vector<double> effects = model.solve(excesses, ridge);
  const std::vector<double> difficulties =
      model.event_means([&](std::size_t who, double loss) { return loss - effects[who]; });
  const double usual = std::accumulate(difficulties.begin(), difficulties.end(), 0.0) /
                       std::max(1.0, model.answered_events());
  AdjustedScores fit;
  for (std::size_t who = 0; who < effects.size(); ++who) {
    const double answers = model.answers()[who];
    // A few residuals can be small by luck, so they only ever widen the error.
    const double variance =
        std::max(answers * noise,
                 clustered_variance(sheet.lines[who], effects[who], difficulties, clusters));
    fit.scores.push_back(usual + effects[who]);
    fit.errors.push_back(std::sqrt(variance + ridge * noise) / (answers + ridge));
  }
  return fit;
}

std::vector<RankRange> rank_ranges(const AdjustedScores& fit, double level, std::uint64_t seed) {
  constexpr std::size_t kLargeField = 5000;
  const std::size_t size = fit.scores.size();
  const std::size_t draws = size > kLargeField ? 199 : 999;
  std::vector<RowIndex> ranks(size * draws);
  parallel_for(draws, [&](std::size_t draw) {
    RandomStream coins(seed, Purpose::kBand, draw);
    std::vector<std::pair<double, std::size_t>> drawn(size);
    for (std::size_t who = 0; who < size; ++who) {
      const double z = normal_quantile(std::max(coins.uniform(), 0x1p-53));
      drawn[who] = {fit.scores[who] + z * fit.errors[who], who};
    }
    std::ranges::sort(drawn);
    for (RowIndex rank = 0; rank < size; ++rank) ranks[drawn[rank].second * draws + draw] = rank;
  });
  const auto tail = static_cast<std::ptrdiff_t>(
      std::max(1.0, std::floor(level / 2 * static_cast<double>(draws + 1))));
  std::vector<RankRange> ranges(size);
  for (std::size_t who = 0; who < size; ++who) {
    const auto own = std::span(ranks).subspan(who * draws, draws);
    const auto rank_at = [&](auto place) {
      std::ranges::nth_element(own, place);
      return std::size_t{*place} + 1;
    };
    ranges[who] = {rank_at(own.begin() + tail - 1), rank_at(own.end() - tail)};
  }
  return ranges;
}

Overlaps overlaps_of(const ScoreSheet& sheet, std::span<const double> stand_in) {
  constexpr std::size_t kLinesATask = 64;
  const std::size_t size = sheet.lines.size();
  const EventSheet by_event(sheet);
  const double all_events = std::accumulate(stand_in.begin(), stand_in.end(), 0.0);
  std::vector<double> excesses(size);  // Over the stand-in, on its own events.
  sheet.for_each_answer([&](std::size_t who, RowIndex event, double loss) {
    excesses[who] += loss - stand_in[event];
  });
  std::vector<std::size_t> worst_first(size);
  std::iota(worst_first.begin(), worst_first.end(), 0);
  std::ranges::sort(worst_first, {}, [&](std::size_t who) { return -excesses[who]; });

  Overlaps overlaps{std::vector<double>(size), std::vector<double>(size)};
  const auto judge = [&](std::size_t who, const Meetings& meetings) {
    const auto stranger =
        std::ranges::find_if(worst_first, [&](std::size_t i) { return !meetings.with[i].met; });
    double surcharge = stranger == worst_first.end() ? 0 : std::max(0.0, excesses[*stranger]);
    double logs = 0;
    for (const RowIndex rival : meetings.met) {
      if (rival == who) continue;
      const Meetings::Sums& sums = meetings.with[rival];
      surcharge = std::max(surcharge, excesses[rival] - (sums.rival - sums.stand_in));
      logs += std::log(sums.own / sums.rival);
    }
    const Meetings::Sums& alone = meetings.with[who];
    const bool skipped = sheet.lines[who].events.size() < sheet.events;
    overlaps.charged[who] = (alone.own + (skipped ? all_events - alone.stand_in + surcharge : 0)) /
                            static_cast<double>(sheet.events);
    overlaps.log_relative[who] = meetings.met.size() > 1
                                     ? logs / static_cast<double>(meetings.met.size())
                                     : std::numeric_limits<double>::quiet_NaN();
  };
  parallel_for((size + kLinesATask - 1) / kLinesATask, [&](std::size_t task) {
    Meetings meetings{std::vector<Meetings::Sums>(size)};
    for (std::size_t who = task * kLinesATask; who < std::min(size, (task + 1) * kLinesATask);
         ++who) {
      meetings.gather(sheet.lines[who], by_event, stand_in);
      judge(who, meetings);
    }
  });
  return overlaps;
}

}  // namespace forecheck
