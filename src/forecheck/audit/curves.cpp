#include "forecheck/audit/curves.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "forecheck/core/stopping.hpp"

namespace forecheck {
namespace {

/// Rising counts of steps, of which the last is all of them.
std::vector<std::size_t> checkpoint_steps(const Record& record, std::size_t entries) {
  constexpr std::size_t kShort = 400;
  constexpr std::size_t kEvenlySpaced = 300;
  constexpr std::size_t kMostEntries = 600;
  const std::size_t all = record.steps();
  if (!record.frame.timing.ordered) return {all};
  std::size_t even = all <= kShort ? all : kEvenlySpaced;
  if (entries > kMostEntries || record.width() > kMostClassesCharted) even = 1;
  std::vector<std::size_t> steps;
  for (std::size_t count = 1; count < all; count *= 2) steps.push_back(count);
  for (std::size_t i = 1; i <= even; ++i) steps.push_back(all * i / even);
  std::ranges::sort(steps);
  steps.erase(std::ranges::unique(steps).begin(), steps.end());
  return steps;
}

/// The copy is made afresh at the powers of 2, and at every so many of the other checkpoints:
/// as many as a whole audit can afford in about half a second.
std::size_t refit_spacing(const Record& record, std::span<const std::size_t> steps,
                          std::size_t entries) {
  constexpr double kRowsAffordable = 2e4;
  constexpr double kRowsToStart = 50;
  const double dearness = record.kind.is_one_event() ? 1 : 3;
  double rows = 0;
  for (const std::size_t count : steps)
    rows += kRowsToStart + static_cast<double>(record.step_begin(count));
  return static_cast<std::size_t>(
      std::ceil(rows * dearness * static_cast<double>(entries) / kRowsAffordable));
}

Checkpoint checkpoint_of(Figures& figures, double floor) {
  return {figures.scored().rows(), figures.knowledge_log_e(Rung::kHeadline, floor),
          figures.calibration().evidence.log_e};
}

/// Between two refits, the evidence is taken to grow evenly.
void estimate_knowledge(std::vector<Checkpoint>& points) {
  for (std::size_t from = 0, to = 1; to < points.size(); ++to) {
    if (points[to].estimated) continue;
    for (std::size_t i = from + 1; i < to; ++i) {
      const double share = static_cast<double>(points[i].rows - points[from].rows) /
                           static_cast<double>(points[to].rows - points[from].rows);
      points[i].knowledge_log_e =
          std::lerp(points[from].knowledge_log_e, points[to].knowledge_log_e, share);
    }
    from = to;
  }
}

std::vector<Checkpoint> checkpoints_of(Figures& figures, std::size_t entries) {
  const Record& record = figures.record();
  const std::vector<std::size_t> steps = checkpoint_steps(record, entries);
  const std::size_t spacing = refit_spacing(record, steps, entries);
  std::vector<Checkpoint> points(steps.size());
  points.back() = checkpoint_of(figures, kNoEvidence);
  for (std::size_t i = 0; i + 1 < steps.size(); ++i) {
    if (std::has_single_bit(steps[i]) || (i + 1) % spacing == 0) {
      Figures so_far(record.first_steps(steps[i]), figures.placement());
      points[i] = checkpoint_of(so_far, 0);
    } else {
      points[i].rows = record.step_begin(steps[i]);
      points[i].estimated = true;
    }
  }
  if (std::ranges::none_of(points, &Checkpoint::estimated)) return points;
  const Calibration& calibration = figures.calibration();
  const bool is_firm = calibration.evidence.log_e > std::max(0.0, calibration.bets_log_e);
  const std::vector<double> path = record.frame.timing.cohorts || is_firm
                                       ? std::vector<double>()
                                       : figures.own().calibration_path(steps);
  if (path.empty()) {
    std::erase_if(points, [](const Checkpoint& point) { return point.estimated; });
    return points;
  }
  estimate_knowledge(points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (points[i].estimated) points[i].calibration_log_e = path[i];
  }
  return points;
}

/// The first count of steps after which a claim's evidence sufficed, with all the steps as the last
/// resort. Each is a record of its own, so it is empty if `rows_affordable` runs out.
std::optional<std::size_t> first_to_suffice(Figures& figures, Claim claim, double needed,
                                            double rows_affordable) {
  constexpr double kRowsToStart = 100;
  constexpr double kCostOfACopy = 30;
  const Record& record = figures.record();
  if (claim == Claim::kMiscalibration && !record.frame.timing.cohorts &&
      !figures.takes_firm_test() && record.kind.is_one_event()) {
    std::vector<std::size_t> steps(record.steps());
    std::iota(steps.begin(), steps.end(), 1);
    const std::vector<double> path = figures.own().calibration_path(steps);
    if (!path.empty())
      return 1 +
             std::find_if(path.begin(), path.end() - 1,
                          [&](double log_e) { return log_e >= needed; }) -
             path.begin();
  }
  for (std::size_t steps = 1; steps < record.steps(); ++steps) {
    stop_if_asked();
    Figures so_far(record.first_steps(steps), figures.placement());
    const bool needs_copy = claim == Claim::kKnowledge && !so_far.own().other_knowledge_log_e() &&
                            so_far.against_base_rate().log_e_in_full >= needed;
    rows_affordable -= (needs_copy ? kCostOfACopy : 1) *
                       (kRowsToStart + static_cast<double>(so_far.record().rows()));
    if (rows_affordable < 0) return std::nullopt;
    const double log_e = claim == Claim::kKnowledge
                             ? so_far.knowledge_log_e(Rung::kHeadline, needed)
                             : so_far.calibration().evidence.log_e;
    if (log_e >= needed) return steps;
  }
  return record.steps();
}

}  // namespace

Curves curves_of(Figures& figures, std::size_t entries) {
  return {checkpoints_of(figures, entries), {}, {}};
}

void mark_crossings(const Claims& claims, Curves& curves) {
  const auto first_at = [&](const Evidence& claim,
                            double Checkpoint::* log_e) -> std::optional<Crossing> {
    for (std::size_t i = 0; i < curves.evidence.size() && !claim.is_final; ++i) {
      if (curves.evidence[i].*log_e >= claim.log_needed) return Crossing{i};
    }
    return std::nullopt;
  };
  curves.knowledge_crossed = first_at(claims.knowledge, &Checkpoint::knowledge_log_e);
  curves.calibration_crossed = first_at(claims.miscalibration, &Checkpoint::calibration_log_e);
}

void pin_crossings(Figures& figures, const Claims& claims, std::size_t entries, Curves& curves) {
  constexpr double kRowsAffordable = 2e7;
  std::vector<Checkpoint>& points = curves.evidence;
  const auto place_of = [&](std::size_t rows) {
    return std::ranges::lower_bound(points, rows, {}, &Checkpoint::rows);
  };
  const std::array crossings = {&curves.knowledge_crossed, &curves.calibration_crossed};
  std::array<std::size_t, 2> rows{};  // Unlike places, these outlast an insertion.
  for (std::size_t i = 0; i < rows.size(); ++i)
    rows[i] = *crossings[i] ? points[(*crossings[i])->checkpoint].rows : 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!*crossings[i]) continue;
    const Claim claim = i == 0 ? Claim::kKnowledge : Claim::kMiscalibration;
    const auto steps = first_to_suffice(figures, claim, claims[claim].log_needed,
                                        kRowsAffordable / static_cast<double>(entries + 1));
    if (!steps) continue;
    (*crossings[i])->is_exact = true;
    rows[i] = figures.record().step_begin(*steps);
    if (*steps == figures.record().steps()) continue;
    Figures so_far(figures.record().first_steps(*steps), figures.placement());
    auto place = place_of(rows[i]);
    if (place->rows != rows[i]) place = points.emplace(place);
    *place = checkpoint_of(so_far, 0);
  }
  estimate_knowledge(points);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (*crossings[i]) (*crossings[i])->checkpoint = place_of(rows[i]) - points.begin();
  }
}

}  // namespace forecheck
