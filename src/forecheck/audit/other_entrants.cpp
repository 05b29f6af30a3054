#include "forecheck/audit/other_entrants.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <numeric>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "forecheck/core/stopping.hpp"
#include "forecheck/stats/knowledge/public_view.hpp"
#include "forecheck/stats/numerics/averages.hpp"
#include "forecheck/stats/numerics/vector_sort.hpp"

namespace forecheck {
namespace {

double squared_distance(std::span<const double> one, std::span<const double> other) {
  double sum = 0;
  for (std::size_t k = 0; k < one.size(); ++k) sum += (one[k] - other[k]) * (one[k] - other[k]);
  return sum;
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
    by_name_.emplace(column.name, who);
    accounts_[who].is_twin = !fingerprints.insert(fingerprint).second;
    accounts_[who].is_credible = !column.only_baseline && goes_with_outcomes(column);
  }
  double squares = 0;
  double all_answers = 0;
  for (std::vector<Answer>& answers : answers_) {
    double mean = 0;
    for (const Answer& one : answers) mean += one.excess / static_cast<double>(answers.size());
    for (Answer& one : answers) {
      one.excess -= mean;
      accounts_[one.who].excess += one.excess;
      squares += 2 * accounts_[one.who].answers++ + 1;
      all_answers += 1;
    }
  }
  constexpr double kSharpest = 200;
  constexpr double kPriorAnswers = 10;
  const double usual_answers = std::min(kSharpest, squares / all_answers);
  for (std::vector<Answer>& answers : answers_) {
    for (Answer& one : answers) {
      const Account& of = accounts_[one.who];
      if (of.is_twin) continue;
      one.is_credible = of.is_credible;
      one.by_record =
          std::exp(-usual_answers * (of.excess - one.excess) / (of.answers - 1 + kPriorAnswers));
    }
    std::ranges::sort(answers, {},
                      [](const Answer& one) { return std::tie(one.chances, one.who); });
  }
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
  const auto named = by_name_.find(own.name);
  const RowIndex self = named == by_name_.end() ? kNoRow : named->second;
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

std::vector<RowIndex> OtherEntrants::places_by_likeness(std::span<const View> views) const {
  // Each starts with one answer that is far off, so that a chance agreement counts for little.
  constexpr double kFarOff = 0.25;
  std::vector<RowIndex> places(accounts_.size(), kNoRow);
  std::vector<hwy::uint128_t> order;
  std::vector<std::pair<double, double>> distances;  // Their sum, and their count.
  for (const View& view : views) {
    for (const Answer* other : view.seen) {
      if (places[other->who] == kNoRow) {
        places[other->who] = static_cast<RowIndex>(order.size());
        order.push_back({.lo = other->who, .hi = 0});
        distances.emplace_back(kFarOff, 1);
      }
      distances[places[other->who]].first += squared_distance(other->chances, view.own);
      distances[places[other->who]].second += 1;
    }
  }
  for (std::size_t i = 0; i < order.size(); ++i)
    order[i].hi = std::bit_cast<std::uint64_t>(distances[i].first / distances[i].second);
  vector_sort(std::span(order));
  // Those that it never saw have only that answer, and need no sorting.
  const auto unseen = static_cast<RowIndex>(places.size() - order.size());
  for (RowIndex place = 0; const hwy::uint128_t& one : order)
    places[one.lo] = place++ + (std::bit_cast<double>(one.hi) > kFarOff ? unseen : 0);
  return places;
}

std::size_t OtherEntrants::best_circle(std::span<const View> views,
                                       std::span<const RowIndex> places) const {
  constexpr std::size_t kViewsTried = 128;
  std::vector<std::pair<double, std::size_t>> errors;  // With each size.
  for (std::size_t size = 2; size < places.size() * 9 / 8 + 1; size += 1 + size / 16)
    errors.emplace_back(0, size);
  for (std::size_t i = 0; i < views.size(); i += 1 + views.size() / kViewsTried) {
    stop_if_asked();
    const std::vector<const Answer*>& seen = views[i].seen;
    std::vector<RowIndex> keys(seen.size());
    std::ranges::transform(seen, keys.begin(), [&](const Answer* one) { return places[one->who]; });
    const std::vector<RowIndex> order = order_by(keys);
    for (std::size_t k = 0; k < pools_; ++k) {
      RunningMedian median;
      auto next = order.begin();
      for (auto& [error, size] : errors) {
        for (; next != order.end() && keys[*next] < size; ++next)
          median.add(seen[*next]->chances[k]);
        error += std::pow(views[i].own[k] - median.value_or(seen[order[0]]->chances[k]), 2);
      }
    }
  }
  return errors.empty() ? 1 : std::ranges::min(errors).second;
}

std::vector<std::vector<double>> OtherEntrants::columns_for(const ForecastColumn& own) const {
  constexpr std::size_t kWaysToPool = 5;
  std::vector<View> views = views_of(own);
  const std::vector<RowIndex> places = places_by_likeness(views);
  const std::size_t circle = best_circle(views, places);
  double least = 0.02;  // Chances are clipped as the entrant's own are.
  for (const double p : own.forecasts) least = p > 0 && p < 1 ? std::min({least, p, 1 - p}) : least;
  const auto scaled = [&](double p) {
    return pools_ == 1 ? copy::log_odds(p, std::max(1e-6, least / 2))
                       : std::log(std::max({p, 1e-6, least / 2}));
  };

  const auto by_record = [](const Answer& other) { return other.by_record; };
  const auto if_credible = [](const Answer& other) { return other.is_credible ? 1.0 : 0.0; };
  const auto if_alike = [&](const Answer& other) { return places[other.who] < circle ? 1.0 : 0.0; };
  std::vector<std::vector<double>> columns(kWaysToPool * pools_,
                                           std::vector(panel_->size(), kNoForecast));
  for (View& view : views) {
    const Answer& likest =
        *std::ranges::min(view.seen, {}, [&](const Answer* other) { return places[other->who]; });
    for (std::size_t k = 0; k < pools_; ++k) {
      const auto chance = [&](const Answer& other) { return other.chances[k]; };
      if (k > 0)
        std::ranges::sort(view.seen, {}, [&](const Answer* other) { return chance(*other); });
      const double nearest = chance(likest);
      const double best = weighted_median(view.seen, chance, by_record, nearest);
      const auto scaled_chance = [&](const Answer& other) { return scaled(chance(other)); };
      const std::array<double, kWaysToPool> pools = {
          scaled(nearest), scaled(best),
          scaled(weighted_median(view.seen, chance, if_alike, nearest)),
          scaled(weighted_median(view.seen, chance, if_credible, best)),
          mean_where(view.seen, scaled_chance, if_credible, scaled(best))};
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
