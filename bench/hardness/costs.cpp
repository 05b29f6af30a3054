#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <exception>
#include <stdexcept>

#include "forecheck/core/parallel.hpp"
#include "forecheck/forecasters/base_rate.hpp"
#include "forecheck/forecasters/truth.hpp"
#include "forecheck/game/play.hpp"
#include "forecheck/hardness/factoring/factoring.hpp"
#include "forecheck/hardness/permutation/permutation.hpp"
#include "forecheck/hardness/pspace/prover.hpp"
#include "forecheck/hardness/pspace/verifier.hpp"

namespace {

using namespace forecheck;
using namespace forecheck::hardness;

struct Instance {
  Bits days;
  std::unique_ptr<Nature> solver;
  std::unique_ptr<Check> check;
};

double seconds_for(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Prints the medians over three random questions.
void measure(std::size_t size, Instance (*draw)(std::size_t, RandomStream&)) {
  constexpr int kVerdicts = 200;
  std::array<double, 3> forecasting{};
  std::array<double, 3> checking{};
  std::size_t days = 0;
  for (std::size_t i = 0; i < forecasting.size(); ++i) {
    RandomStream coins(size, Purpose::kSource, i);
    Instance instance = draw(size, coins);
    days = instance.days.size();
    Scripted nature(instance.days);
    Truth forecaster(std::move(instance.solver));
    OwnedRecord record;
    forecasting[i] = seconds_for([&] { record = play(nature, forecaster, days, 0, 0); });
    checking[i] = seconds_for([&] {
      for (int verdict = 0; verdict < kVerdicts; ++verdict) {
        Figures figures(record.view());
        if (instance.check->judge(figures, coins).statistic == 0) continue;
        throw std::logic_error("the honest forecaster missed the answer");
      }
    });
  }
  std::ranges::sort(forecasting);
  std::ranges::sort(checking);
  const double check = checking[1] / kVerdicts;
  fmt::print("{:>6} {:>8} {:>10.4f} {:>12.1f} {:>14.3f} {:>10.0f}\n", size, days, 1e3 * check,
             1e9 * check / static_cast<double>(days), 1e3 * forecasting[1], forecasting[1] / check);
  std::fflush(stdout);
}

void table(const char* title, std::initializer_list<std::size_t> sizes,
           Instance (*draw)(std::size_t, RandomStream&)) {
  fmt::print("\n{}\n  size     days   check ms check ns/day  forecaster ms      ratio\n", title);
  for (const std::size_t size : sizes) measure(size, draw);
}

Instance semiprime(std::size_t bits, RandomStream& coins) {
  Bits days = factoring_script(random_semiprime(bits, coins));
  days.resize(factoring_days(bits, false));
  return {days, factoring_solver(std::make_shared<Factorer>(600)),
          factoring_check(kDefaultEpsilon)};
}

Instance three_cnf(std::size_t variables, RandomStream& coins) {
  const Formula formula = random_formula(variables, 3 * variables, 3, 0.2, coins);
  Scripted nature(encode(formula), proving_nature());
  BaseRate bystander;
  return {play(nature, bystander, pspace_days(formula), 0, 0).outcomes, proving_nature(),
          pspace_check(kDefaultEpsilon)};
}

Instance preimage(std::size_t bits, RandomStream& coins) {
  const auto f = std::make_shared<const Permutation>(bits);
  return {f->script(random_integer(bits, coins)), permutation_solver(f),
          permutation_check(f, kDefaultEpsilon)};
}

}  // namespace

int main() try {
  run_on_threads(1, [] {
    table("factoring, by bits", {32, 64, 128, 160, 180}, semiprime);
    table("pspace, by variables of 3-CNF with 3 clauses each", {10, 14, 18, 22, 26, 28}, three_cnf);
    table("permutation, by bits", {16, 24, 32, 40}, preimage);
  });
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
