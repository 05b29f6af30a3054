#include "forecheck/audit/other_entrants.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <unordered_set>
#include <utility>

#include "forecheck/core/stopping.hpp"
#include "forecheck/stats/knowledge/public_view.hpp"

namespace forecheck {
namespace {

double squared_distance(std::span<const double> one, std::span<const double> other) {
  double sum = 0;
  for (std::size_t k = 0; k < one.size(); ++k) sum += (one[k] - other[k]) * (one[k] - other[k]);
  return sum;
}

/// Of value(item), with weight(item). It is `otherwise` if nothing has a weight.
double weighted_median(const auto& items, const auto& value, const auto& weight, double otherwise) {
  std::vector<std::pair<double, double>> sorted;
  double whole = 0;
  for (const auto* item : items) {
    if (const double own = weight(*item); own > 0)
      whole += sorted.emplace_back(value(*item), own).second;
  }
  std::ranges::sort(sorted);
  double below = 0;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    below += sorted[i].second;
    if (2 * below >= whole)
      return 2 * below == whole ? std::midpoint(sorted[i].first, sorted[i + 1].first)
                                : sorted[i].first;
  }
  return otherwise;
}

}  // namespace

OtherEntrants::OtherEntrants(const Panel& panel, Kind kind)
    : panel_(&panel),
      kind_(kind),
      pools_(std::min(kind.width(), kPools)),
      answers_(panel.size()),
      accounts_(panel.forecasters.size()) {
  std::unordered_set<double> fingerprints;
  for (RowIndex who = 0; who < accounts_.size(); ++who) {
    const ForecastColumn& column = panel.forecasters[who];
    double fingerprint = 0;
    for (std::size_t i = 0; i < column.entries(kind) && !column.only_baseline; ++i) {
      if (!column.has_entry(i, kind)) continue;
      const RowIndex event = column.row_of(i);
      const Chances chances = chances_of(column, i);
      answers_[event].push_back({who, column.issued.empty() ? 0 : column.issued[i], chances,
                                 squared_distance(chances, happened(event))});
      fingerprint += std::sin(event + chances[0] + 2 * chances[1] + 4 * chances[2]);
    }
    accounts_[who].is_twin = !fingerprints.insert(fingerprint).second;
    accounts_[who].is_credible = !column.only_baseline && goes_with_outcomes(column);
  }
  double squares = 0;
  for (std::vector<Answer>& answers : answers_) {
    double mean = 0;
    for (const Answer& one : answers) mean += one.excess / static_cast<double>(answers.size());
    for (Answer& one : answers) {
      one.excess -= mean;
      accounts_[one.who].excess += one.excess;
      squares += 2 * accounts_[one.who].answers++ + 1;
      usual_answers_ += 1;
    }
  }
  constexpr double kSharpest = 200;
  usual_answers_ = std::min(kSharpest, squares / usual_answers_);
}

OtherEntrants::Chances OtherEntrants::chances_of(const ForecastColumn& column,
                                                 std::size_t entry) const {
  Chances chances{};
  for (std::size_t k = 0; k < kind_.width(); ++k)
    chances[k % kPools] += column.forecasts[entry * kind_.width() + k];
  return chances;
}

OtherEntrants::Chances OtherEntrants::happened(RowIndex event) const {
  Chances chances{};
  const Outcome outcome = panel_->outcomes[event];
  chances[pools_ == 1 ? 0 : outcome % kPools] = pools_ == 1 ? outcome : 1;
  return chances;
}

/// By their covariance, at about 5%.
bool OtherEntrants::goes_with_outcomes(const ForecastColumn& column) const {
  std::vector<std::pair<Chances, Chances>> rows;
  for (std::size_t i = 0; i < column.entries(kind_); ++i) {
    if (column.has_entry(i, kind_))
      rows.emplace_back(chances_of(column, i), happened(column.row_of(i)));
  }
  std::vector<double> products(rows.size());
  for (std::size_t k = 0; k < pools_; ++k) {
    double said = 0;
    double seen = 0;
    for (const auto& [forecast, outcome] : rows) {
      said += forecast[k] / static_cast<double>(rows.size());
      seen += outcome[k] / static_cast<double>(rows.size());
    }
    for (std::size_t i = 0; i < rows.size(); ++i)
      products[i] += (rows[i].first[k] - said) * (rows[i].second[k] - seen);
  }
  return std::reduce(products.begin(), products.end()) >
         1e-9 + 1.64 * std::sqrt(std::inner_product(products.begin(), products.end(),
                                                    products.begin(), 0.0));
}

std::vector<OtherEntrants::View> OtherEntrants::views_of(const ForecastColumn& own) const {
  const std::size_t self = std::ranges::find(panel_->forecasters, own.name, &ForecastColumn::name) -
                           panel_->forecasters.begin();
  std::vector<View> views;
  for (std::size_t i = 0; i < own.entries(kind_); ++i) {
    if (!own.has_entry(i, kind_)) continue;
    View view{own.row_of(i), chances_of(own, i), {}};
    bool came_too_early = false;
    for (const Answer& other : answers_[view.event]) {
      if (other.who == self) continue;
      if (own.issued.empty() || other.issued <= own.issued[i]) view.seen.push_back(&other);
      came_too_early = came_too_early || accounts_[other.who].is_credible;
    }
    for (const Answer* other : view.seen)
      came_too_early = came_too_early && !accounts_[other->who].is_credible;
    if (!view.seen.empty() && !came_too_early) views.push_back(std::move(view));
  }
  return views;
}

std::vector<std::size_t> OtherEntrants::sort_by_likeness(std::vector<View>& views) const {
  // Each starts with one answer that is far off, so that a chance agreement counts for little.
  std::vector<double> distances(accounts_.size(), 0.25);
  std::vector<double> shared(accounts_.size(), 1);
  for (const View& view : views) {
    for (const Answer* other : view.seen) {
      distances[other->who] += squared_distance(other->chances, view.own);
      shared[other->who] += 1;
    }
  }
  std::vector<std::size_t> order(accounts_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t who) { return std::pair(distances[who] / shared[who], who); });
  std::vector<std::size_t> places(order.size());
  for (std::size_t place = 0; place < order.size(); ++place) places[order[place]] = place;
  for (View& view : views)
    std::ranges::sort(view.seen, {}, [&](const Answer* other) { return places[other->who]; });
  return places;
}

std::size_t OtherEntrants::best_circle(std::span<const View> views,
                                       std::span<const std::size_t> places) const {
  constexpr std::size_t kViewsTried = 128;
  std::pair<double, std::size_t> best = {HUGE_VAL, 1};
  for (std::size_t size = 2; size < places.size() * 9 / 8 + 1; size += 1 + size / 16) {
    stop_if_asked();
    const auto is_in = [&](const Answer& other) { return places[other.who] < size ? 1.0 : 0.0; };
    double error = 0;
    for (std::size_t i = 0; i < views.size(); i += 1 + views.size() / kViewsTried) {
      for (std::size_t k = 0; k < pools_; ++k) {
        const auto chance = [&](const Answer& other) { return other.chances[k]; };
        error += std::pow(views[i].own[k] - weighted_median(views[i].seen, chance, is_in,
                                                            chance(*views[i].seen[0])),
                          2);
      }
    }
    best = std::min(best, {error, size});
  }
  return best.second;
}

std::vector<std::vector<double>> OtherEntrants::columns_for(const ForecastColumn& own) const {
  constexpr std::size_t kWaysToPool = 5;
  constexpr double kPriorAnswers = 10;
  std::vector<View> views = views_of(own);
  const std::vector<std::size_t> places = sort_by_likeness(views);
  const std::size_t circle = best_circle(views, places);
  double least = 0.02;  // Chances are clipped as the entrant's own are.
  for (const double p : own.forecasts) least = p > 0 && p < 1 ? std::min({least, p, 1 - p}) : least;
  const auto scaled = [&](double p) {
    return pools_ == 1 ? copy::log_odds(p, std::max(1e-6, least / 2))
                       : std::log(std::max({p, 1e-6, least / 2}));
  };

  const auto by_record = [&](const Answer& other) {  // On the other events.
    const Account& of = accounts_[other.who];
    return of.is_twin ? 0
                      : std::exp(-usual_answers_ * (of.excess - other.excess) /
                                 (of.answers - 1 + kPriorAnswers));
  };
  const auto if_credible = [&](const Answer& other) {
    return accounts_[other.who].is_credible && !accounts_[other.who].is_twin ? 1.0 : 0.0;
  };
  const auto if_alike = [&](const Answer& other) { return places[other.who] < circle ? 1.0 : 0.0; };
  std::vector<std::vector<double>> columns(kWaysToPool * pools_,
                                           std::vector(panel_->size(), kNoForecast));
  for (const View& view : views) {
    for (std::size_t k = 0; k < pools_; ++k) {
      const auto chance = [&](const Answer& other) { return other.chances[k]; };
      const double nearest = chance(*view.seen.front());
      const double best = weighted_median(view.seen, chance, by_record, nearest);
      double sum = 0;
      double credible = 0;
      for (const Answer* other : view.seen) {
        sum += if_credible(*other) * scaled(chance(*other));
        credible += if_credible(*other);
      }
      const std::array<double, kWaysToPool> pools = {
          scaled(nearest), scaled(best),
          scaled(weighted_median(view.seen, chance, if_alike, nearest)),
          scaled(weighted_median(view.seen, chance, if_credible, best)),
          credible > 0 ? sum / credible : scaled(best)};
      for (std::size_t way = 0; way < kWaysToPool; ++way)
        columns[way * pools_ + k][view.event] = pools[way];
    }
  }
  return columns;
}

void OtherEntrants::show_to(const ForecastColumn& own, Placement& placement) const {
  placement.with_entrants = [this, &own](const Past& past) {
    return std::make_shared<const Past>(
        past.events(), std::vector(past.given().begin(), past.given().end()), columns_for(own));
  };
}

}  // namespace forecheck
