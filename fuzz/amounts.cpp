// The first byte picks the flags, and the second the job. The rest is a table of amounts.

#include <vector>

#include "jobs.hpp"
#include "target.hpp"

namespace forecheck::fuzz {

void try_input(std::string_view input) {
  static const std::vector<RecordOptions> choices = {
      {},
      {.truth = "the same file", .season = 2},
      {.baseline = "seasonal_naive", .point = {"a,b"}},
      {.baseline = "naive", .by = "lead"},
      {.quantiles = {"0=a,0.1=a-lo-80,0.5=b,0.9=a-hi-80"}, .sort_quantiles = true, .above = 1},
      {.members = {"a*"}, .transform = "log1p", .floor = 0},
      {.thresholds = "1,3", .members = {"a*"}, .distribution = {"gamma(shape=a, rate=b)"}},
      {.distribution = {"poisson(mean=a)", "n:normal(mean=a, sd=b)"}, .below = 4},
      {.value_at_risk = {"0.99=a"}},
      {.forecast = {"a"}, .event = "@1", .issued = "cutoff", .closes = "ds", .drop_late = true},
      {.forecast = {"a"}, .successes = "y", .trials = "y+b", .where = {"b<1000"}},
      {.forecast = {"a,b"}, .predicted = "unique_id,cutoff"}};
  constexpr std::array kScores = {"", "", "", "mase", "rmsse", "scaled_wis"};
  if (input.size() < 2) return;
  RecordOptions options = choices[static_cast<unsigned char>(input[0]) % choices.size()];
  options.files = {as_file(input.substr(2))};
  if (!options.truth.empty()) options.truth = options.files.front();
  const std::size_t job = static_cast<unsigned char>(input[1]) % kScores.size();
  const ReadContext context{.purpose = static_cast<ReadFor>(std::min<std::size_t>(job, 2)),
                            .score = kScores.at(job)};
  run_job(read_dataset(options, context), context.purpose);
}

}  // namespace forecheck::fuzz
