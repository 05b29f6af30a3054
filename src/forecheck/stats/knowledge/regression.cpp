#include "forecheck/stats/knowledge/regression.hpp"

#include <algorithm>
#include <cmath>

namespace forecheck {
namespace {

constexpr double kFitTolerance = 0.01;

}  // namespace

Regression::Regression(std::shared_ptr<const Cells> cells, bool by_series, const Features& baseline)
    : cells_(std::move(cells)),
      group_ends_(by_series ? cells_->series_ends() : cells_->series_ends().last(1)),
      features_(baseline) {
  const Contested::Totals& totals = cells_->rows().totals();
  const auto log_weight = [&](std::size_t k) {
    return std::log(totals.by_class[k] + totals.unit());
  };
  const std::size_t models = cells_->rows().record().width();
  for (std::size_t k = 0; k < models; ++k) {
    const double constant = log_weight(models == 1 ? 1 : k) - log_weight(0);
    models_.emplace_back(std::vector(group_ends_.size(), baseline.empty() ? constant : 0),
                         std::vector(baseline.size(), 1.0));
  }
}

Regression Regression::with(const Features& more) const {
  Regression wider = *this;
  wider.features_.insert(wider.features_.end(), more.begin(), more.end());
  for (Logistic& model : wider.models_) model.slopes.resize(wider.features_.size());
  return wider;
}

Regression Regression::on_series(std::size_t series) const {
  Regression one(cells_, false, {});
  one.first_ = series == 0 ? 0 : group_ends_[series - 1];
  one.group_ends_ = group_ends_.subspan(series, 1);
  one.features_ = features_;
  for (std::size_t k = 0; k < models_.size(); ++k) {
    one.models_[k] = Logistic({models_[k].constants[series]}, models_[k].slopes);
  }
  return one;
}

double Regression::parameters() const noexcept {
  return static_cast<double>((cells_->rows().record().kind.classes - 1) *
                             (group_ends_.size() + features_.size()));
}

std::span<const Run> Regression::cells() const noexcept {
  return cells_->all().subspan(first_, group_ends_.back() - first_);
}

LogisticRows Regression::rows_of(std::size_t model, std::span<const double> offsets) const {
  const auto fill = [this, model, offsets](std::size_t begin, std::size_t end, const Tile& tile) {
    const std::span<const Run> part = cells_->all().subspan(begin, end - begin);
    const std::size_t event = models_.size() == 1 ? 1 : model;
    for (std::size_t i = 0; i < part.size(); ++i) {
      tile.weights()[i] = part[i].weight;
      tile.events()[i] = cells_->outcome(part[i]) == event ? 1 : 0;
    }
    if (!offsets.empty()) std::copy_n(&offsets[begin - first_], part.size(), tile.offsets());
    for (std::size_t j = 0; j < features_.size(); ++j) {
      const Feature& feature = *features_[j];
      double* const x = tile.x(1 + j);
      if (feature.by_time) {
        for (std::size_t i = 0; i < part.size(); ++i) x[i] = feature.values[part[i].time];
        continue;
      }
      const double* const values = &feature.values[begin * feature.width + model % feature.width];
      for (std::size_t i = 0; i < part.size(); ++i) x[i] = values[i * feature.width];
    }
  };
  return {first_, group_ends_, fill};
}

double Regression::fit(double needed) {
  if (models_.size() > 1) return fit_classes(needed);
  return models_.front().fit(rows_of(0), kFitTolerance, needed);
}

void Regression::write_odds(std::size_t model, std::span<double> odds) const {
  constexpr double kLargestScore = 200;
  models_[model].predict(rows_of(model), [&](std::size_t begin, std::size_t end, const Tile& tile) {
    for (std::size_t i = 0; i < end - begin; ++i) {
      odds[begin - first_ + i] =
          std::exp(std::clamp(tile.combined()[i], -kLargestScore, kLargestScore));
    }
  });
}

std::vector<double> Regression::class_odds() const {
  const std::size_t n = cells().size();
  std::vector<double> odds(models_.size() * n);
  for (std::size_t k = 0; k < models_.size(); ++k) write_odds(k, std::span(odds).subspan(k * n, n));
  return odds;
}

std::vector<double> Regression::logs_from(std::span<const double> odds) const {
  const std::size_t n = cells().size();
  std::vector<double> logs(n);
  for (std::size_t first = 0; first < odds.size(); first += n) {
    for (std::size_t i = 0; i < n; ++i) logs[i] += odds[first + i];
  }
  for (std::size_t i = 0; i < n; ++i) {
    logs[i] = std::log(odds[cells_->outcome(cells()[i]) * n + i] / logs[i]);
  }
  return logs;
}

/// With the others held, one class's part is a binary regression whose offset is their odds.
double Regression::fit_classes(double needed) {
  constexpr int kMostRounds = 40;
  const std::size_t n = cells().size();
  std::vector<double> odds = class_odds();
  const auto log_likelihood = [&] {
    const std::vector<double> logs = logs_from(odds);
    double sum = 0;
    for (std::size_t i = 0; i < n; ++i) sum += cells()[i].weight * logs[i];
    return sum;
  };
  double fit = log_likelihood();
  std::vector<double> offsets(n);
  for (int round = 1;; ++round) {
    // Each class's place holds the sum of its odds and all later ones, until its turn.
    for (std::size_t i = odds.size() - n; i-- > 0;) odds[i] += odds[i + n];
    std::vector<double> earlier(n);
    for (std::size_t k = 0; k < models_.size(); ++k) {
      for (std::size_t i = 0; i < n; ++i) {
        offsets[i] = -std::log(earlier[i] + (k + 1 < models_.size() ? odds[(k + 1) * n + i] : 0));
      }
      models_[k].fit(rows_of(k, offsets), 5 * kFitTolerance);
      write_odds(k, std::span(odds).subspan(k * n, n));
      for (std::size_t i = 0; i < n; ++i) earlier[i] += odds[k * n + i];
    }
    const double gain = log_likelihood() - fit;
    fit += gain;
    if (gain < kFitTolerance || fit + 2 * gain < needed || round == kMostRounds) {
      return fit + std::abs(gain);
    }
  }
}

void Regression::add_by_time(std::span<double> by_time) const {
  const auto add = [&](std::span<const Run> part, const double* logs) {
    for (const Run& cell : part) by_time[cell.time] += cell.weight * *logs++;
  };
  if (models_.size() > 1) {
    add(cells(), logs_from(class_odds()).data());
    return;
  }
  models_.front().predict(rows_of(0), [&](std::size_t begin, std::size_t end, const Tile& tile) {
    add(cells_->all().subspan(begin, end - begin), tile.logs());
  });
}

}  // namespace forecheck
