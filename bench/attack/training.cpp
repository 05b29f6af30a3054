// Usage: attack_training POOL DAYS ROUNDS SAMPLES THREADS
// Trains against Spiegelhalter's test, and prints the worst nature's mean pass rate, and then
// how many times it really updated a nature's weight.

#include "forecheck/attack/training.hpp"

#include <fmt/core.h>

#include <exception>
#include <string>

#include "forecheck/catalog/catalog.hpp"
#include "forecheck/core/parallel.hpp"

int main(int argc, char** argv) try {
  using namespace forecheck;
  if (argc != 6) return 2;
  const std::size_t days = std::stoul(argv[2]);
  run_on_threads(std::stoul(argv[5]), [&] {
    const attacking::Arena arena(make_check("spiegelhalter", kDefaultLevel),
                                 make_pool(argv[1], days), days, 0);
    const auto training = attacking::train(arena, std::stoul(argv[3]), std::stoul(argv[4]));
    fmt::print("{} {}\n", training.history.back().worst_so_far, training.updates);
  });
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
