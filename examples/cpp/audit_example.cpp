// Audits simulated forecasts that are the truth. Exits 0 if they are shown to know something.

#include <forecheck/forecheck.hpp>

#include <cstdint>
#include <iostream>
#include <random>
#include <vector>

int main() {
  std::mt19937_64 bits(1);  // NOLINT(bugprone-random-generator-seed): the same record every time.
  const auto uniform = [&bits] { return static_cast<double>(bits() >> 11U) * 0x1p-53; };
  std::vector<double> forecasts;
  std::vector<std::uint8_t> outcomes;
  for (int day = 0; day < 365; ++day) {
    const double chance = forecasts.emplace_back(uniform());
    outcomes.push_back(uniform() < chance ? 1 : 0);
  }

  const forecheck::AuditReport report =
      forecheck::audit(forecheck::Arrays{{"forecast", forecasts}, {"outcome", outcomes}},
                       {.file_order = true}, {.level = 0.01});
  std::cout << report.text;
  return report.forecasters.front().knowledge_shown.value_or(false) ? 0 : 1;
}
