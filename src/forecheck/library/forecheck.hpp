#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

// The installed header, <forecheck/forecheck.hpp>. Later releases only add to it.

namespace forecheck {

/// Flags of `forecheck audit`, without their dashes: {{"forecast", "A,B"}, {"lead", "2"}}. A flag
/// that takes no value is given "", and one that may repeat is given again.
using Flags = std::vector<std::pair<std::string, std::string>>;

/// One forecaster in one group. What is undefined or withheld is empty.
struct Assessment {
  std::string name;
  std::optional<std::string> group;
  std::size_t rows = 0;
  std::optional<double> brier;
  std::optional<bool> knowledge_shown;
  std::optional<double> knowledge_log_e;
  std::optional<bool> calibration_rejected;
  std::optional<double> calibration_log_e;
};

struct AuditReport {
  std::vector<Assessment> forecasters;
  std::vector<std::string> warnings;
  std::vector<std::string> unmet;  ///< A sentence for each "require" that was not met.
  std::string text;                ///< What the command prints.
  std::string json;                ///< What it prints with --json: every figure.
};

// Both throw std::invalid_argument on bad input, with the command line's message. They print
// nothing, and may be called from several threads at once.

[[nodiscard]] AuditReport audit_file(const std::string& path, const Flags& flags = {});

/// Probabilities of an event, and whether it happened (0 or 1), in time order. NaN is no forecast.
[[nodiscard]] AuditReport audit_arrays(std::span<const double> forecasts,
                                       std::span<const std::uint8_t> outcomes,
                                       const Flags& flags = {});

}  // namespace forecheck
