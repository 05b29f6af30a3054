#include "forecheck/core/arguments.hpp"

#include <fmt/format.h>

#include <cmath>

#include "forecheck/core/error.hpp"

namespace forecheck {

double require_between(std::string_view name, double value, double lowest, double highest) {
  if (lowest <= value && value <= highest) return value;  // NaN fails.
  throw InputError(fmt::format("{} is {}, which is out of range", name, value),
                   fmt::format("Give a value from {:.11g} to {:.11g}.", lowest, highest));
}

double require_level(double level) {
  if (0 < level && level < 1) return level;
  throw InputError(fmt::format("the level is {}, which is not strictly between 0 and 1", level),
                   "It is the chance of a false alarm that you accept, such as 0.05.");
}

void require_distribution(std::string_view name, std::span<const double> distribution) {
  double sum = 0;
  for (const double p : distribution) sum += require_between(name, p, 0, 1);
  if (distribution.size() != 1 && std::abs(sum - 1) > 1e-9) {
    throw InputError(fmt::format("{} sums to {}", name, sum), "Make its entries sum to 1.");
  }
}

}  // namespace forecheck
