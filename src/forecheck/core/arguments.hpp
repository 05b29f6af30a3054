#pragma once

#include <span>
#include <string_view>

namespace forecheck {

// Each returns its value, or throws InputError naming the argument, its value and its range.

double require_between(std::string_view name, double value, double lowest, double highest);

/// Strictly between 0 and 1.
double require_level(double level);

/// One probability, or several that sum to 1.
void require_distribution(std::string_view name, std::span<const double> distribution);

}  // namespace forecheck
