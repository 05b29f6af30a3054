#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "forecheck/attack/attack.hpp"
#include "forecheck/attack/certificate.hpp"
#include "forecheck/attack/replay.hpp"
#include "forecheck/audit/plan.hpp"
#include "forecheck/backtest/backtest.hpp"
#include "forecheck/checks/findings.hpp"
#include "forecheck/compare/result.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/game/simulation.hpp"
#include "forecheck/game/simulation_result.hpp"
#include "forecheck/hardness/result.hpp"
#include "forecheck/options/audit.hpp"
#include "forecheck/options/compare.hpp"
#include "forecheck/options/games.hpp"
#include "forecheck/screen/read_dataset.hpp"

// A typed function for each job. Each throws InputError on bad input or options, and Cancelled when
// asked to stop.

namespace forecheck {

/// How a job is run. Nothing here changes its result.
struct RunOptions {
  std::size_t threads = 0;  ///< 0 means all cores.
  Progress progress = {};
  TableSupplier supplier = {};  ///< Opens the tables that are not text files.
  bool checksums = false;       ///< Name the files by checksum.

  [[nodiscard]] ReadContext reading(ReadFor purpose,
                                    std::vector<std::string> kept_columns = {}) const {
    std::erase(kept_columns, "");
    return {purpose, progress, supplier, checksums, std::move(kept_columns)};
  }

  /// What `job` returns, when it is run on these threads.
  [[nodiscard]] auto on_threads(const auto& job) const {
    decltype(job()) result;
    run_on_threads(threads, [&] { result = job(); });
    return result;
  }
};

/// Each member is the flag of the same name.
struct PlanOptions {
  std::string check = {};
  std::optional<double> base_rate = {};
  std::optional<double> gain = {};
  std::optional<double> skill = {};
  std::optional<double> advantage = {};
  std::optional<double> sd = {};
  std::optional<double> distance = {};
  double level = kDefaultLevel;
  double power = kDefaultPower;
  std::uint64_t lead = 1;
  std::uint64_t rows_per_step = 1;
};

/// docs/challenges.md gives the defaults. Setting what the named challenge does not use is an
/// error.
struct ChallengeOptions {
  std::string name = {};        ///< diagonal, factoring, pspace, permutation or impostor.
  std::string forecaster = {};  ///< A catalog string.
  std::uint64_t seed = 0;
  std::optional<double> epsilon = {};
  std::optional<std::uint64_t> days = {};
  std::optional<std::uint64_t> bits = {};

  std::optional<std::uint64_t> tapes = {};

  std::string number = {};
  bool padded = false;
  std::optional<double> deadline = {};

  std::string file = {};  ///< QDIMACS; - is standard input.

  std::optional<double> exponent = {};

  std::string check = {};  ///< A catalog string.
  std::optional<double> level = {};
  std::optional<double> alpha = {};
  std::optional<double> beta = {};
  std::optional<std::uint64_t> trials = {};
};

/// Has games 0, ..., games - 1 played by simulate_part(), and merges the tallies in order.
using PlayGames = std::function<SimulationTally(std::uint64_t games)>;

/// Throws InputError if `allow` has an unknown code. The jobs that read a record begin with this.
void validate(const RecordOptions& record);

[[nodiscard]] ScoreResult score(const RecordOptions& record, const RunOptions& run);
[[nodiscard]] AuditResult audit(const RecordOptions& record, const AuditOptions& options,
                                const RunOptions& run);
[[nodiscard]] CompareResult compare(const RecordOptions& record, const CompareOptions& options,
                                    const RunOptions& run);
[[nodiscard]] BacktestResult backtest(const RecordOptions& record, const BacktestOptions& options,
                                      const RunOptions& run);
/// The options have to describe exactly one study.
[[nodiscard]] PlanResult plan(const PlanOptions& options);
/// Plays the games here if `play` is empty.
[[nodiscard]] SimulationResult simulate(const SimulateOptions& options, const RunOptions& run,
                                        const PlayGames& play);
/// Builds a forecaster with no knowledge to pass a check, and saves it if `options.out` is set.
/// It trains here, and leaves the fresh games to any `certify`, which calls attack_part().
[[nodiscard]] AttackResult attack(const AttackOptions& options, const RunOptions& run,
                                  const Certify& certify);
/// Runs a saved cheater on the outcomes of a real record.
[[nodiscard]] ReplayResult replay(const ReplayOptions& options, const RecordOptions& record,
                                  const RunOptions& run);
[[nodiscard]] ChallengeResult challenge(const ChallengeOptions& options, const RunOptions& run);

// Jobs in parts, for a caller that has other machines to run them on. However a job is split, the
// result is the same.

[[nodiscard]] SimulationTally simulate_part(const SimulateOptions& options, std::uint64_t first,
                                            std::uint64_t end, const RunOptions& run);
[[nodiscard]] attacking::CertificateTally attack_part(const AttackOptions& options,
                                                      const attacking::Finalists& finalists,
                                                      bool also_on, const attacking::Heat& heat,
                                                      const RunOptions& run);
/// Reads and examines one group of a record, and decides nothing: merge_audits() does that.
[[nodiscard]] AuditResult audit_part(const RecordOptions& record, const AuditOptions& options,
                                     const RunOptions& run);

}  // namespace forecheck
