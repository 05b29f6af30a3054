#include "forecheck/forecasters/tricks/bisector.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/core/arguments.hpp"

namespace forecheck {

Bisector::Bisector(const Bisection& settings)
    : settings_(settings),
      units_(std::pow(10,
                      require_between("decimals", static_cast<double>(settings.decimals), 1, 12))) {
  require_between("slack", settings.slack, 0, 1);
  require_between("pull", settings.pull, 0, 1);
  require_between("width", settings.width, 0, 1);
}

void Bisector::start(std::size_t horizon) {
  horizon_ = static_cast<double>(horizon);
  seen_ = 0;
  levels_.clear();
  current_ = 0;
}

/// The squared distance, on a scale that stretches near 0 and 1, and what one more row would add to
/// the square of the level's total error.
double Bisector::cost(const Level& level, double honest) const {
  const double gap = honest - level.centre;
  const double sum = honest + level.centre;
  const double error = level.events - level.rows * level.centre;
  return gap * (gap + 2 * settings_.pull * error) / (sum * (2 - sum));
}

std::optional<std::size_t> Bisector::level_for(double honest) const {
  constexpr std::size_t kMostLevels = 64;
  if (levels_.empty()) return std::nullopt;
  const double allowed = settings_.slack * settings_.slack;
  double least = cost(levels_[current_], honest);
  if (least <= allowed) return current_;
  std::size_t best = current_;
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    const double own = cost(levels_[i], honest);
    best = own < least ? i : best;
    least = std::min(least, own);
  }
  if (least > allowed && levels_.size() < kMostLevels) return std::nullopt;
  return best;
}

Bisector::Level Bisector::new_level(double honest) const {
  // No level is certain, since a wrong certainty ruins most figures.
  const double centre = std::clamp(std::round(honest * units_), 1.0, units_ - 1);
  const double spread = settings_.slack * std::sqrt(centre * (units_ - centre));
  const double reach =
      std::floor(std::min({settings_.width * units_ / 2, spread, centre - 1, units_ - 1 - centre}));
  Level level{
      .centre = centre / units_, .born = seen_, .low = centre - reach, .high = centre + reach};
  begin_run(level);
  return level;
}

void Bisector::begin_run(Level& level) const {
  constexpr double kPriorRows = 2;
  level.rate = (level.events + kPriorRows * level.centre) / (level.rows + kPriorRows);
  level.surplus = 0;
  const double digits = std::log2(level.high - level.low + 1);
  const double rows_left =
      std::max(1.0, horizon_ - seen_) * (level.rows + 1) / (seen_ - level.born + 1);
  double share_below = 0.5;
  level.enough = 0;
  if (digits == 0) {
    level.enough = INFINITY;
  } else if (rows_left > digits) {
    level.enough = std::sqrt(level.rate * (1 - level.rate) * rows_left / (3 * digits));
    // As in arithmetic coding, each side gets room in proportion to its chance.
    const double fall = std::max(level.enough, level.rate);
    share_below = fall / (fall + std::max(level.enough, 1 - level.rate));
  }
  level.place = level.low + std::round(share_below * (level.high - level.low));
  level.said = level.place / units_;
}

double Bisector::peek(double honest) const {
  const std::optional<std::size_t> index = level_for(honest);
  return index ? levels_[*index].said : new_level(honest).said;
}

double Bisector::say(double honest) {
  current_ = level_for(honest).value_or(levels_.size());
  if (current_ == levels_.size()) levels_.push_back(new_level(honest));
  return levels_[current_].said;
}

void Bisector::learn(double said, double events, double rows) {
  seen_ += rows;
  auto level = levels_.begin() + static_cast<std::ptrdiff_t>(current_);
  if (level->said != said) level = std::ranges::find(levels_, said, &Level::said);
  if (level == levels_.end()) return;  // With a lead, it may have moved on since.
  level->events += events;
  level->rows += rows;
  level->surplus += events - rows * level->rate;
  if (std::abs(level->surplus) < level->enough) return;
  if (level->surplus > 0) {
    level->high = std::max(level->low, level->place - 1);
  } else {
    level->low = std::min(level->high, level->place + 1);
  }
  begin_run(*level);
}

}  // namespace forecheck
