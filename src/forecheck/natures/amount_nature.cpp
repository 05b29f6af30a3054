#include "forecheck/natures/amount_nature.hpp"

#include <numbers>

namespace forecheck {

double AmountNature::usual_on(double day) const noexcept {
  if (amplitude == 0) return mean;
  return mean + amplitude * std::sin(2 * std::numbers::pi * (day / period + phase));
}

void AmountNature::observe(State& state, double outcome) const noexcept {
  if (shock > 0) {
    const double error = outcome - state.centre;
    state.scale = std::sqrt((1 - shock - memory) * sd * sd + shock * error * error +
                            memory * state.scale * state.scale);
  }
  const double departure = outcome - state.usual;
  state.usual = usual_on(++state.day);
  state.centre = state.usual + persistence * departure;
}

double AmountNature::likelihood(const State& state, double outcome) const noexcept {
  const double unit = 1 / state.scale;
  const double z = (outcome - state.centre) * unit;
  if (!counts) return noise.density(z) * unit;
  if (outcome != rounded(outcome)) return 0;
  // By symmetry in the lower tail, which keeps its digits.
  if (outcome == 0) return noise.at(z + unit / 2).below;
  return noise.at(unit / 2 - std::abs(z)).below - noise.at(-unit / 2 - std::abs(z)).below;
}

void AmountNature::draw(RandomStream coins, std::span<double> outcomes,
                        std::span<State> truth) const {
  const Noise own = true_noise();
  State state = start();
  for (std::size_t day = 0; day < outcomes.size(); ++day) {
    State& known = truth[day] = state;
    if (secret == Secret::kMean) {
      known.scale /= std::numbers::sqrt2;
      known.centre += known.scale * own.draw(coins);
    } else if (secret == Secret::kSpread) {
      double squares = 0;
      for (unsigned i = 0; i < noise.degrees(); ++i) squares += std::pow(own.draw(coins), 2);
      known.scale *= std::sqrt((noise.degrees() - 2) / squares);
    }
    outcomes[day] = rounded(known.centre + known.scale * own.draw(coins));
    observe(state, outcomes[day]);
  }
}

QuantileNature::QuantileNature(const AmountNature& nature, std::span<const double> asked)
    : AmountNature(nature), levels(asked.begin(), asked.end()) {
  for (const double level : levels) {
    public_offsets.push_back(noise.quantile(level));
    true_offsets.push_back(true_noise().quantile(level));
  }
}

}  // namespace forecheck
