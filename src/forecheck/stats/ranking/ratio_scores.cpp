#include "forecheck/stats/ranking/score_sheet.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "forecheck/core/record.hpp"
#include "forecheck/core/stopping.hpp"

namespace forecheck {
namespace {

struct RatioFit {
  std::vector<double> forecasters;
  std::vector<double> events;
};

RatioFit fit_ratios(const ScoreSheet& sheet) {
  constexpr int kMostRounds = 200;
  std::vector<double> totals(sheet.events);
  sheet.for_each_answer([&](std::size_t, RowIndex event, double loss) { totals[event] += loss; });
  RatioFit fit{std::vector<double>(sheet.lines.size(), 1), {}};
  double moved = 1;
  for (int round = 0; round < kMostRounds && moved > 1e-9; ++round) {
    stop_if_asked();
    fit.events.assign(sheet.events, 0);
    sheet.for_each_answer([&](std::size_t who, RowIndex event, double) {
      fit.events[event] += fit.forecasters[who];
    });
    for (std::size_t j = 0; j < totals.size(); ++j)
      fit.events[j] = totals[j] > 0 ? totals[j] / fit.events[j] : 0;
    moved = 0;
    for (std::size_t who = 0; who < sheet.lines.size(); ++who) {
      const ScoreSheet::Line& line = sheet.lines[who];
      double size = 0;
      for (const RowIndex event : line.events) size += fit.events[event];
      const double own =
          size > 0 ? std::max(1e-12, std::reduce(line.losses.begin(), line.losses.end()) / size)
                   : 1;
      moved = std::max(moved, std::abs(own / std::exchange(fit.forecasters[who], own) - 1));
    }
  }
  return fit;
}

/// Sums over one forecaster's clusters of events.
struct ClusterSums {
  double fitted = 0;
  double fitted_squares = 0;
  double residual_squares = 0;
};

ClusterSums cluster_sums(const ScoreSheet::Line& line, double own, std::span<const double> sizes,
                         std::span<const RowIndex> clusters) {
  ClusterSums sums;
  double fitted = 0;
  double loss = 0;
  for (std::size_t i = 0; i < line.events.size(); ++i) {
    fitted += own * sizes[line.events[i]];
    loss += line.losses[i];
    if (!clusters.empty() && i + 1 < line.events.size() &&
        clusters[line.events[i + 1]] == clusters[line.events[i]])
      continue;
    sums = {sums.fitted + fitted, sums.fitted_squares + fitted * fitted,
            sums.residual_squares + std::pow(loss - fitted, 2)};
    fitted = loss = 0;
  }
  return sums;
}

}  // namespace

void set_wild_losses_aside(ScoreSheet& sheet) {
  std::vector<std::vector<double>> losses(sheet.events);
  sheet.for_each_answer(
      [&](std::size_t, RowIndex event, double loss) { losses[event].push_back(loss); });
  std::vector<double> medians(sheet.events, kNoForecast);
  double sum = 0;
  double shared = 0;
  double largest = 0;
  for (std::size_t event = 0; event < medians.size(); ++event) {
    if (losses[event].size() < 2) continue;
    const auto middle = losses[event].begin() + (std::ssize(losses[event]) - 1) / 2;
    std::ranges::nth_element(losses[event], middle);
    sum += medians[event] = *middle;
    shared += 1;
    largest = std::max(largest, *middle);
  }
  for (ScoreSheet::Line& line : sheet.lines) {
    for (std::size_t i = 0; i < line.events.size() && sum > 0; ++i) {
      const double usual = std::isnan(medians[line.events[i]]) ? largest : medians[line.events[i]];
      if (line.losses[i] <= kWildRatio * std::max(usual, sum / shared)) continue;
      line.surplus += std::exchange(line.losses[i], usual) - usual;
      line.wild_events.push_back(line.events[i]);
    }
  }
}

AdjustedScores adjusted_ratios(const ScoreSheet& sheet, std::span<const RowIndex> clusters) {
  const RatioFit fit = fit_ratios(sheet);
  const std::vector<RowIndex> turnouts = sheet.turnouts();
  const auto answered = static_cast<double>(sheet.events - std::ranges::count(turnouts, 0));
  std::vector<ClusterSums> sums;
  std::vector<double> shares;
  double answers = 0;
  double mean = 0;
  double squares = 0;
  double noise = 0;
  for (std::size_t who = 0; who < sheet.lines.size(); ++who) {
    const ClusterSums& own = sums.emplace_back(
        cluster_sums(sheet.lines[who], fit.forecasters[who], fit.events, clusters));
    const double share =
        shares.emplace_back(static_cast<double>(sheet.lines[who].events.size()) / answered);
    answers += share;
    mean += share * std::log(fit.forecasters[who]);
    squares += share * std::pow(std::log(fit.forecasters[who]), 2);
    noise += own.fitted > 0 ? share * own.residual_squares / own.fitted_squares : 0;
  }
  mean /= answers;
  // A few forecasters may be alike by luck, so their spread is taken to be at least a fifth.
  const double spread = std::clamp(squares / answers - mean * mean, 0.04, 1.0);
  const double for_fitting = answers / std::max(answers - 1, 0.01);  // Each event took one answer.
  const double usual = std::reduce(fit.events.begin(), fit.events.end()) / answered;

  AdjustedScores adjusted;
  for (std::size_t who = 0; who < sums.size(); ++who) {
    const ClusterSums& own = sums[who];
    const double luck = std::max(own.residual_squares, noise / answers * own.fitted_squares);
    const double variance = (own.fitted > 0 ? for_fitting * luck / own.fitted / own.fitted : 0) +
                            std::pow(1 - shares[who], 2) * spread;
    const double trust = spread / (spread + variance);
    adjusted.scores.push_back(usual *
                              std::exp(std::lerp(mean, std::log(fit.forecasters[who]), trust)));
    adjusted.errors.push_back(std::sqrt(variance));
  }
  return adjusted;
}

}  // namespace forecheck
