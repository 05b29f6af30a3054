#include "forecheck/forecasters/persistence.hpp"

#include <cmath>

#include "forecheck/core/arguments.hpp"

namespace forecheck {

void Persistence::reset(std::size_t /*horizon*/, std::size_t classes) {
  constexpr double kMostContexts = 65'536;
  const double contexts = require_between(
      "the number of histories that persistence tells apart",
      std::pow(static_cast<double>(classes), static_cast<double>(order_)), 1, kMostContexts);
  classes_ = classes;
  last_step_ = ClassCounts(classes);
  after_context_.assign(static_cast<std::size_t>(std::llround(contexts)), last_step_);
  context_ = 0;
  unresolved_.clear();
}

void Persistence::expected_forecast(std::span<double> forecast) const {
  after_context_[context_].write_frequencies(forecast);
}

void Persistence::forecast(std::span<double> rows) {
  DeterministicForecaster::forecast(rows);
  unresolved_.push_back(context_);
}

void Persistence::observe(const ResolvedStep& step) {
  after_context_[unresolved_.front()].add(step.outcomes);
  unresolved_.pop_front();
  last_step_.clear();
  last_step_.add(step.outcomes);
  context_ = (context_ * classes_ + last_step_.commonest()) % after_context_.size();
}

}  // namespace forecheck
