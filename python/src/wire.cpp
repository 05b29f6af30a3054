#include "wire.hpp"

#include <cstring>
#include <mutex>
#include <optional>
#include <set>
#include <type_traits>

#include "forecheck/attack/certificate.hpp"
#include "forecheck/audit/result.hpp"
#include "forecheck/game/simulation.hpp"

namespace forecheck::python {
namespace {

// A structured binding has to name every member, so a struct that gains one stops the build here.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define MEMBERS(Type, ...)                    \
  void visit_members(Type& whole, auto& to) { \
    auto& [__VA_ARGS__] = whole;              \
    to(__VA_ARGS__);                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

MEMBERS(Checksum, file, sha256, unzipped)
MEMBERS(Part<SimulationTally>, result, inputs)
MEMBERS(Part<attacking::CertificateTally>, result, inputs)
MEMBERS(Part<AuditResult>, result, inputs)

MEMBERS(Tally, trials, passed)
MEMBERS(NatureTally, forecaster, truth, sequences, far, passed_far, distance_units)
MEMBERS(Remark, games, first)
MEMBERS(SimulationTally, first_nature, natures, passes, vacuous_passes, undefined)

MEMBERS(Round, chance, step, penalties)
MEMBERS(Strategy, check, days, classes, state_bits, natures, rounds)
MEMBERS(attacking::Passes, honest, first_round, cheater)
MEMBERS(attacking::CertificateTally, trials, natures)

MEMBERS(Location, file, row, column)
MEMBERS(Interval, lower, upper)
MEMBERS(Timing, lead, independent, ordered)
MEMBERS(Kind, family, classes)
MEMBERS(Diagnostic, severity, key, arguments, place, groups)
MEMBERS(IsotonicBlock, lowest, highest, events, rows)
MEMBERS(Corp, mcb, dsc, unc, auc, base_rate, mean_forecast, curve)
MEMBERS(Scores, values, impossible, events)
MEMBERS(Evidence, log_e, log_needed)
MEMBERS(Claims, knowledge, beats_base_rate, miscalibration)
MEMBERS(Verdict, passed, statistic, threshold, p_value, vacuous, rough, meaning)
MEMBERS(CheckResult, info, verdict, passed_without_knowledge)
MEMBERS(CalibrationEvidence, log_e, largest_term)
MEMBERS(Calibration, evidence, worst_event)
MEMBERS(Distance, rms, anytime_valid)
MEMBERS(BandPoint, forecast, rows, lower, upper)
MEMBERS(Checkpoint, rows, knowledge_log_e, calibration_log_e)
MEMBERS(Curves, bands, evidence)
MEMBERS(Findings, claims, if_independent, design_effect, timing, steps, cautious, weight_per_row,
        has_baseline, contested_rows, without_baseline, toned_down, more_rows, calibration, ece,
        has_segments, segments, short_segments, distance, checks, decoy_rows, curves)
MEMBERS(ForecasterResult, name, group, rows, dropped, scores, first_impossible, is_baseline,
        inversion, findings)
MEMBERS(Overview, files, checksums, outcome_name, labels, label_counts, kind, rows, first_time,
        last_time, baseline)
MEMBERS(ScoreResult, overview, forecasters, diagnostics)

/// The rest of it is decided when the parts are merged.
void visit_members(AuditResult& whole, auto& to) { to(static_cast<ScoreResult&>(whole)); }

[[noreturn]] void refuse() {
  throw InputError("a worker runs another version of forecheck",
                   "Install the same version on the client and on every worker.");
}

/// A verdict's meaning points to a literal, so its copy has to last as long.
std::string_view kept_for_ever(const std::string& text) {
  static std::mutex guard;
  static std::set<std::string> texts;
  const std::scoped_lock lock(guard);
  return *texts.insert(text).first;
}

/// Writes values, or reads into them, by one description of each.
template <bool Reads>
class Archive {
 public:
  explicit Archive(std::string_view bytes = {}) : unread_(bytes) {
    std::string version = FORECHECK_VERSION;
    transfer(version);
    if (version != FORECHECK_VERSION) refuse();
  }

  void operator()(auto&... values) { (transfer(values), ...); }

  [[nodiscard]] std::string finish() {
    if (!unread_.empty()) refuse();
    return std::move(written_);
  }

 private:
  template <class T>
  void transfer(T& value) {
    if constexpr (!std::is_arithmetic_v<T> && !std::is_enum_v<T>) {
      visit_members(value, *this);
    } else if constexpr (Reads) {
      if (unread_.size() < sizeof value) refuse();
      unread_.copy(reinterpret_cast<char*>(&value), sizeof value);
      unread_.remove_prefix(sizeof value);
    } else {
      written_.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
  }

  template <class T>
    requires requires(T list) { list.resize(0); }
  void transfer(T& list) {
    std::size_t size = list.size();
    transfer(size);
    if constexpr (Reads) {
      if (size > unread_.size()) refuse();
      list.resize(size);
    }
    for (auto& item : list) transfer(item);
  }

  template <class T>
  void transfer(std::optional<T>& value) {
    bool present = value.has_value();
    transfer(present);
    if (!present) return;
    if constexpr (Reads) value.emplace();
    transfer(*value);
  }

  void transfer(const CheckInfo*& info) {
    std::string name(Reads ? "" : info->name);
    transfer(name);
    info = find_check(name);
  }

  void transfer(std::map<std::string, Argument>& arguments) {
    std::vector<std::pair<std::string, Argument>> list(arguments.begin(), arguments.end());
    transfer(list);
    arguments = {list.begin(), list.end()};
  }

  void transfer(std::pair<std::string, Argument>& argument) {
    transfer(argument.first);
    std::size_t index = argument.second.index();
    transfer(index);
    if constexpr (Reads)
      argument.second = std::array<Argument, 5>{std::uint64_t{}, 0.0, false, std::string(),
                                                std::vector<std::string>()}
                            .at(index);
    std::visit([this](auto& value) { transfer(value); }, argument.second);
  }

  void transfer(std::string_view& literal) {
    std::string text(literal);
    transfer(text);
    if constexpr (Reads) literal = kept_for_ever(text);
  }

  std::string_view unread_;
  std::string written_;
};

}  // namespace

template <class T>
std::string pack(const T& value) {
  Archive<false> archive;
  archive(const_cast<T&>(value));  // Writing changes nothing.
  return archive.finish();
}

template <class T>
T unpack(std::string_view bytes) {
  Archive<true> archive(bytes);
  T value;
  archive(value);
  static_cast<void>(archive.finish());
  return value;
}

template std::string pack(const Strategy&);
template std::string pack(const Part<SimulationTally>&);
template std::string pack(const Part<attacking::CertificateTally>&);
template std::string pack(const Part<AuditResult>&);
template Strategy unpack(std::string_view);
template Part<SimulationTally> unpack(std::string_view);
template Part<attacking::CertificateTally> unpack(std::string_view);
template Part<AuditResult> unpack(std::string_view);

}  // namespace forecheck::python
