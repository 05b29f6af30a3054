#include <fmt/format.h>

#include <cmath>
#include <set>
#include <string>
#include <utility>

#include "forecheck/catalog/tables.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/natures/machine.hpp"
#include "forecheck/natures/parameter_stream.hpp"
#include "forecheck/natures/periodic.hpp"
#include "forecheck/natures/public_state.hpp"
#include "forecheck/natures/standard_pool.hpp"

namespace forecheck::catalog {
namespace {

constexpr std::size_t kMaxCount = 65'536;

/// A pool's natures are all written out, so their parameters have to fit in memory.
void require_room(double numbers, std::string_view remedy) {
  constexpr std::uint64_t kMostNumbers = 20'000'000;
  if (numbers <= kMostNumbers) return;
  throw InputError(fmt::format("the pool would hold {:.3g} probabilities, and the limit is {}",
                               numbers, with_commas(kMostNumbers)),
                   std::string(remedy));
}

std::string random_distribution(RandomStream& stream, std::size_t classes) {
  const auto entry = [&] { return 0.02 + 0.96 * stream.uniform(); };
  if (classes == 2) return fmt::format("{:.4f}", entry());
  std::vector<double> entries(classes);
  double sum = 0;
  for (double& p : entries) sum += p = entry();
  for (double& p : entries) p /= sum;
  return fmt::format("[{}]", fmt::join(entries, ", "));
}

Pool standard(Arguments& /*a*/) {
  Pool pool;
  for (const std::string& spec : standard_pool_specs()) pool.push_back(make_nature(spec));
  return pool;
}

Pool random_markov(Arguments& a) {
  const std::size_t classes = a.integer("classes", 2, kMaxClasses);
  const std::size_t count = a.integer("count", 1, kMaxCount);
  const std::uint64_t seed = a.integer("seed");
  const double contexts = std::pow(classes, a.integer("order", 0, 16));
  require_room(contexts * static_cast<double>(count * forecast_width(classes)),
               "Lower the order or the count.");
  Pool pool;
  for (std::size_t j = 0; j < count; ++j) {
    RandomStream stream = parameter_stream(seed, j);
    std::vector<std::string> rows(std::llround(contexts));
    for (std::string& row : rows) row = random_distribution(stream, classes);
    pool.push_back(make_nature("markov(p=[" + join(rows, ", ") + "])"));
  }
  return pool;
}

/// High bit first.
std::string binary(std::uint64_t number, std::size_t length) {
  return fmt::format("{:0{}b}", number, length);
}

Pool every_sequence(std::size_t days) {
  constexpr std::size_t kMostDays = 20;
  if (days > kMostDays) {
    throw InputError(fmt::format("{} have 2^{} sequences, and the limit is 2^{}",
                                 count_of(days, "day"), days, kMostDays),
                     "Take some at random, as in sequences(count=1000).");
  }
  // Built without the parser, and with small factories, since there may be a million.
  Pool pool;
  pool.reserve(std::size_t{1} << days);
  for (std::uint64_t number = 0; number < std::uint64_t{1} << days; ++number) {
    const std::string bits = binary(number, days);
    pool.push_back(
        {"sequence(bits=" + bits + ", classes=2)", "sequence(bits=" + bits + ")", [number, days] {
           std::vector<double> table;
           for (const char bit : binary(number, days)) table.push_back(bit - '0');
           return std::make_unique<PeriodicNature>(std::move(table));
         }});
  }
  return pool;
}

Pool sequences(Arguments& a) {
  const std::size_t days = a.setting().days;
  const std::uint64_t seed = a.integer("seed");
  if (!a.has("count")) return every_sequence(days);
  const std::size_t count = a.integer("count", 1, days < 16 ? std::size_t{1} << days : kMaxCount);
  require_room(static_cast<double>(count) * static_cast<double>(days),
               "Lower the count or the days.");
  Pool pool;
  std::set<std::string> seen;
  for (std::uint64_t draw = 0; pool.size() < count; ++draw) {
    RandomStream stream = parameter_stream(seed, draw);
    std::string bits(days, '0');
    for (char& bit : bits) bit = stream.below(2) == 1 ? '1' : '0';
    if (seen.insert(bits).second) pool.push_back(make_nature("sequence(bits=" + bits + ")"));
  }
  return pool;
}

Pool machines(Arguments& a) {
  const std::size_t count = a.integer("count", 1, 1024);
  const std::uint64_t steps = a.integer("steps", 1, 10'000);
  const std::size_t advice_bits = a.integer("advice", 0, 8);
  const std::vector<std::uint64_t> indices = distinct_machines(count, steps, advice_bits);
  Pool pool;
  for (const std::uint64_t index : indices) {
    for (std::uint64_t advice = 0; advice < std::uint64_t{1} << advice_bits; ++advice) {
      const std::string given = advice_bits == 0 ? "" : ", advice=" + binary(advice, advice_bits);
      const std::string spec = fmt::format("machine(index={}, steps={}{})", index, steps, given);
      pool.emplace_back(make_nature(spec)).label = spec + " " + in_quotes(Machine(index).program());
    }
  }
  if (a.setting().notes != nullptr) {
    a.setting().notes->note("programs_alike",
                            "The pool keeps {} of the first {}. It skips {} that behaved like an "
                            "earlier one on {} probe histories, though some may differ elsewhere.",
                            with_commas(count), count_of(indices.back() + 1, "program"),
                            with_commas(indices.back() + 1 - count), kProbeHistories);
  }
  return pool;
}

Pool public_states(Arguments& a) {
  const std::uint64_t bits = a.integer("bits", 1, kMaxStateBits);
  const std::uint64_t seed = a.integer("seed");
  const std::uint64_t count = a.integer("count", 1, kMaxCount);
  Pool pool;
  for (std::uint64_t j = 0; j < count; ++j) {
    pool.push_back(make_nature(fmt::format("public_state(bits={}, seed={})", bits, seed + j)));
  }
  return pool;
}

}  // namespace

const Table<Pool>& pool_table() {
  static const Table<Pool> table = {
      {{"standard",
        "A few hundred weather-like natures: rates, spells, seasons, changes of regime"},
       standard},
      {{"random_markov",
        "Markov chains whose probabilities are uniform on 0.02 to 0.98",
        {{"order", "2", "how many outcomes they look back"},
         {"count", "128", "how many natures"},
         {"seed", "0", "picks them"},
         {"classes", "2",
          "the number of outcomes; with more than two, rows are scaled to sum to 1"}}},
       random_markov},
      {{"sequences",
        "Natures that each emit one sequence with certainty",
        {{"count", kOptional, "how many, at random; all 2^days if left out"},
         {"seed", "0", "picks them"}}},
       sequences},
      {{"machines",
        "The first programs of the machine, shortest first, skipping those that act alike",
        {{"count", "64", "how many programs"},
         {"steps", "1000", "the instructions each may run each day"},
         {"advice", "0", "bits of advice; b bits make 2^b natures of each program"}}},
       machines},
      {{"public_states",
        "Natures with public state, with seeds in a row",
        {{"bits", "2", "the size of the state"},
         {"count", "16", "how many natures"},
         {"seed", "0", "the first one's seed"}}},
       public_states},
  };
  return table;
}

}  // namespace forecheck::catalog
