#include "forecheck/stats/knowledge/learner.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/core/stopping.hpp"

namespace forecheck::copy {
namespace {

constexpr double kProductCost = 4;

double line_cost(const PublicView& view) {
  return 2 * std::log(static_cast<double>(view.columns().size() + 1)) + 2;
}

double variance_of(const Fit& fit) {
  return fit.error() / (fit.rows() - static_cast<double>(fit.size()));
}

std::vector<const PublicColumn*> pointers_to(const PublicColumns& columns) {
  std::vector<const PublicColumn*> pointers;
  pointers.reserve(columns.size() + 1);
  for (const PublicColumn& column : columns) pointers.push_back(&column);
  return pointers;
}

/// With its function centred, so that it needs no term for the factor alone.
Values term_of(const Proposal& proposal, const Fit& fit) {
  const Values& factor = proposal.factor->values;
  if (proposal.column == nullptr) return factor;
  Values term = times(proposal.function(fit.left()), factor);
  subtract(term, dot(term, factor) / dot(factor, factor), factor);
  return term;
}

std::vector<const PublicColumn*> columns_of(const Proposal& proposal) {
  std::vector<const PublicColumn*> columns = proposal.factor->columns;
  if (proposal.column != nullptr) columns.push_back(proposal.column);
  return columns;
}

/// From the greatest down. Of equals, the earlier comes first.
template <class Item>
void keep_greatest(std::vector<Item>& items, std::size_t count, const auto& size_of) {
  std::vector<std::pair<double, std::size_t>> order(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) order[i] = {-size_of(items[i]), i};
  std::vector<Item> kept(std::min(count, items.size()));
  std::ranges::partial_sort(order, order.begin() + std::ssize(kept));
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = items[order[i].second];
  items = std::move(kept);
}

/// The best of the most promising, once their gains are worked out exactly.
Proposal best_of(std::vector<Proposal> proposals, const Fit& fit, std::size_t tried) {
  const double variance = variance_of(fit);
  const auto worth = [&](const Proposal& one) { return one.worth(variance); };
  keep_greatest(proposals, tried, worth);
  for (Proposal& one : proposals) one.gain = fit.gain_of(term_of(one, fit));
  return std::ranges::max(proposals, {}, worth);
}

/// The correlation of each row's value with that of the row before it in its series.
double persistence_of(const Values& values, const Trial& trial) {
  double sum = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    sum += trial.previous()[i] == i ? 0 : values[i] * values[trial.previous()[i]];
  const double squares = dot(values, values);
  return squares > 0 ? std::clamp(sum / squares, 0.0, 0.995) : 0;
}

/// How many times the variance of a sum is raised by rows that share a step.
double crowding_of(const Values& values, const Trial& trial) {
  double squares = 0;
  for (std::size_t i = 0; i < values.size();) {
    double sum = 0;
    for (const RowIndex step = trial.rows()[i].step;
         i < values.size() && trial.rows()[i].step == step; ++i)
      sum += values[i];
    squares += sum * sum;
  }
  return squares > 0 ? std::max(1.0, squares / dot(values, values)) : 1;
}

/// How many times a persistent series of products raises the variance of their sum.
double lingering_of(const Values& products, const Trial& trial) {
  const double persistence = std::min(0.9, persistence_of(products, trial));
  return (1 + persistence) / (1 - persistence);
}

/// Luck fits a few large errors more easily than normal ones.
double spikiness_of(const Fit& fit) {
  const Values squares = times(fit.left(), fit.left());
  const double kurtosis = fit.rows() * dot(squares, squares) / std::pow(fit.error(), 2);
  return kurtosis > 3 ? std::min(2.0, std::sqrt(kurtosis / 3)) : 1;
}

/// Where the error lies in a few rows, the most that a term can be worth for those that it fits.
/// Any two or three alerts can be picked out exactly by some term.
double most_worth(const Values& left_before, const Values& direction) {
  constexpr double kWorthOfARow = 4;
  constexpr double kFewRows = 20;
  const Values sizes = times(left_before, left_before);
  if (std::pow(dot(left_before, left_before), 2) > kFewRows * dot(sizes, sizes)) return HUGE_VAL;
  const Values products = times(left_before, direction);
  const double squares = dot(products, products);
  return squares > 0 ? kWorthOfARow * std::pow(dot(left_before, direction), 2) / squares : 0;
}

}  // namespace

void fit_plainly(Fit& fit, const PublicView& view, std::optional<Covariate> only) {
  constexpr std::size_t kTried = 12;
  constexpr std::size_t kMostTerms = 12;
  const Factor plain{fit.weights()};
  std::vector<const PublicColumn*> columns = pointers_to(view.columns());
  std::erase_if(columns, [&](const PublicColumn* one) { return only && one->source != only; });
  for (std::size_t i = 0;
       i < kMostTerms && !columns.empty() && 5 * static_cast<double>(fit.size()) < fit.rows();
       ++i) {
    const double variance = variance_of(fit);
    if (!(variance > 0)) return;
    const Proposal best =
        best_of(propose(plain, columns, fit.left(), variance, line_cost(view)), fit, kTried);
    const Values before = fit.left();
    if (best.worth(variance) <= 0 || !fit.add(term_of(best, fit), columns_of(best))) return;
    const Values products = times(fit.left(), fit.direction());
    // What a series' own past explains of a slow signal is public, and no luck.
    const bool is_own_past = best.column->source == Covariate::kPersistence ||
                             best.column->source == Covariate::kOwnForecasts;
    const double cost = best.cost * crowding_of(products, view.trial()) *
                        (is_own_past ? 1 : lingering_of(products, view.trial()));
    if (only || std::min(best.gain / variance, most_worth(before, fit.direction())) > cost)
      continue;
    fit.keep_first(fit.size() - 1);
    std::erase(columns, best.column);
  }
}

Learner::Learner(Fit& fit, PublicView& view) : fit_(&fit), view_(&view), factors_{{fit.weights()}} {
  if (!view.is_quantity()) return;
  // A term may also grow with the series' recent changes.
  Values ones = fit.weights();
  for (double& one : ones) one = one > 0 ? 1 : 0;
  factors_.push_back({std::move(ones)});
}

/// Neighbouring lags and windows are so alike that only their exact gains tell them apart.
Proposal Learner::best_line(double variance) {
  const PublicColumns& columns = view_->columns();
  while (unexplained_.size() < columns.size())
    fit_->project(
        unexplained_.emplace_back(times(columns[unexplained_.size()].values, fit_->weights())));
  const double least = 1e-10 * dot(fit_->weights(), fit_->weights());
  Proposal best{.factor = &factors_.front(), .cost = HUGE_VAL};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const double squares = dot(unexplained_[i], unexplained_[i]);
    if (squares <= least || columns[i].has_levels) continue;
    const Proposal line{.factor = &factors_.front(),
                        .column = &columns[i],
                        .gain = std::pow(dot(unexplained_[i], fit_->left()), 2) / squares,
                        .cost = line_cost(*view_) + columns[i].search_cost};
    if (line.worth(variance) > best.worth(variance)) best = line;
  }
  return best;
}

Proposal Learner::best_term(bool deeply) {
  constexpr std::size_t kOldFactorsTried = 2;
  constexpr std::size_t kOldFactorsTriedDeeply = 6;
  constexpr std::size_t kTried = 12;
  const double variance = variance_of(*fit_);
  if (deeply) view_->discover(fit_->left(), fit_->weights());
  std::vector<const PublicColumn*> columns = pointers_to(view_->columns());
  if (deeply) {
    for (const PublicColumn* one : best_pair(columns, fit_->left(), fit_->weights()))
      factors_.push_back(
          {times(one->values, fit_->weights()), {one}, line_cost(*view_) - 2 + one->search_cost});
  }
  if (const PublicColumn& own = view_->keep_aside(fit_->fitted()); own.varies())
    columns.push_back(&own);

  std::vector<Factor*> searched;
  for (std::size_t i = 1; i < first_new_factor_; ++i) searched.push_back(&factors_[i]);
  keep_greatest(searched, deeply ? kOldFactorsTriedDeeply : kOldFactorsTried,
                [](const Factor* one) { return one->promise; });
  if (first_new_factor_ > 0) searched.push_back(&factors_.front());
  for (; first_new_factor_ < factors_.size(); ++first_new_factor_)
    searched.push_back(&factors_[first_new_factor_]);

  const double cost = line_cost(*view_);
  std::vector<Proposal> proposals;
  for (Factor* factor : searched) {
    const std::size_t first = proposals.size();
    std::ranges::copy(propose(*factor, columns, fit_->left(), variance, cost + factor->cost),
                      std::back_inserter(proposals));
    proposals.push_back(
        {.factor = factor, .gain = fit_->gain_of(factor->values), .cost = cost + factor->cost});
    factor->promise =
        std::ranges::max(std::span(proposals).subspan(first), {}, &Proposal::gain).gain / variance;
  }
  const Proposal best = best_of(std::move(proposals), *fit_, kTried);
  const Proposal line = best_line(variance);
  return line.worth(variance) > best.worth(variance) ? line : best;
}

void Learner::keep(const Proposal& proposal) {
  constexpr std::size_t kMostInProduct = 3;
  const std::vector<const PublicColumn*> columns = columns_of(proposal);
  if (proposal.column != nullptr) {
    Values function = proposal.function(fit_->left());
    const bool has_two_sides = proposal.shape == Shape::kStep || proposal.shape == Shape::kLevel;
    for (int side = 0; side < (has_two_sides ? 2 : 1); ++side) {
      if (columns.size() > 1)
        factors_.push_back({times(function, fit_->weights()), {proposal.column}, kProductCost});
      if (columns.size() < kMostInProduct)
        factors_.push_back({times(function, proposal.factor->values), columns, kProductCost});
      for (double& value : function) value = 1 - value;
    }
  }
  if (!fit_->add(term_of(proposal, *fit_), columns)) return;
  for (Values& column : unexplained_)
    subtract(column, dot(column, fit_->direction()), fit_->direction());
}

void Learner::learn(double least_error, const std::function<bool()>& is_enough) {
  constexpr double kMostTerms = 40;
  const Trial& trial = view_->trial();
  const double rows = fit_->rows();
  // A term may pay only with the next few, which matters most where rows are few.
  const std::size_t patience = rows < 400 ? 4 : rows < 2000 ? 2 : 1;

  // A slow private signal is easy to fit by luck. So a copy is scored in two ways, of which either
  // may keep its terms: with each term's cost raised by that persistence, or on what is new in each
  // error.
  std::array<double, 2> costs{};
  double gains = 0;
  const double first_error = fit_->error();
  const auto scores = [&] {
    const double persistence = persistence_of(fit_->left(), trial);
    return std::array{costs[0] - gains,
                      costs[1] - gains + rows * std::log1p(-persistence * persistence)};
  };
  std::array<double, 2> best = scores();
  std::size_t kept = fit_->size();
  for (std::size_t misses = 0;
       misses < patience && !view_->columns().empty() && fit_->error() > least_error &&
       static_cast<double>(fit_->size()) < std::min(kMostTerms, rows / 5);) {
    stop_if_asked();
    // The first search is deep, or a cycle would be fitted piecemeal by whatever goes with it.
    const bool is_first = first_new_factor_ == 0;
    Proposal proposal = best_term(is_first);
    if (!is_first && (proposal.worth(variance_of(*fit_)) <= 0 ||
                      (proposal.gain < fit_->error() / 5 && fit_->size() % 3 == 0)))
      proposal = best_term(true);
    if (proposal.gain <= 0) break;
    const Values before = fit_->left();
    keep(proposal);
    const double fall = std::log(dot(before, before) / std::max(fit_->error(), least_error / 2));
    // Once a copy has most of a forecast, a few large errors are likelier its own than alerts.
    const bool has_most = dot(before, before) < first_error / 10;
    gains += std::min((rows - 2 * static_cast<double>(fit_->size())) * fall,
                      has_most ? HUGE_VAL : most_worth(before, fit_->direction()));
    const Values products = times(fit_->left(), fit_->direction());
    const double cost = proposal.cost * crowding_of(products, trial) * spikiness_of(*fit_);
    costs = {costs[0] + cost * lingering_of(products, trial), costs[1] + cost};
    const std::array<double, 2> now = scores();
    misses = now[0] < best[0] || now[1] < best[1] ? 0 : misses + 1;
    best = {std::min(best[0], now[0]), std::min(best[1], now[1])};
    if (misses > 0) continue;
    kept = fit_->size();
    if (is_enough()) break;
  }
  fit_->keep_first(kept);
}

}  // namespace forecheck::copy
