#pragma once

#include <optional>
#include <string>
#include <vector>

// Installed.
namespace forecheck {

struct BacktestOptions {
  std::string grade = {};
  std::string cohort = {};
  std::optional<double> correlation = {};  ///< Of the obligors' assets, within a cohort.
  double level = 0.05;
  std::vector<std::string> require = {};
};

}  // namespace forecheck
