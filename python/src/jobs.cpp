#include "jobs.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "forecheck/api/challenge.hpp"
#include "forecheck/api/compare.hpp"
#include "forecheck/api/parts.hpp"
#include "forecheck/api/plan.hpp"
#include "forecheck/audit/audit.hpp"
#include "forecheck/audit/merge.hpp"
#include "forecheck/cli/record_flags.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/report/report.hpp"
#include "wire.hpp"

namespace forecheck::python {
namespace {

using attacking::CertificateTally;
using Targets = std::map<std::string, decltype(cli::Flag::target)>;

void store(const cli::Flag& flag, const std::vector<std::string>& texts) {
  const std::string text = join(texts, ",");
  if (std::holds_alternative<std::vector<std::string>*>(flag.target)) {
    cli::assign(flag, texts);
  } else if (!std::holds_alternative<bool*>(flag.target) || text == "True") {
    cli::assign(flag, {text});
  } else if (text != "False") {
    throw InputError(flag.name + " was given " + in_quotes(text), "Give it True or False.");
  }
}

/// One call: its options read as the command line reads them, and the files that it goes on to
/// read.
class Job {
 public:
  explicit Job(const Call& call) : call_(call) { shared_.run.progress = call.progress; }

  Reports score() {
    read_with_record({});
    return plain(forecheck::score(shared_.record, shared_.run));
  }

  Reports audit() {
    AuditOptions options = audit_options();
    const bool curves_in_json = std::exchange(options.curves, options.curves || call_.wants_html);
    const AuditResult result = call_.spread
                                   ? merged_audit(options)
                                   : forecheck::audit(shared_.record, options, shared_.run);
    return {to_text(result), to_json(result, curves_in_json), html(result), charts(result)};
  }

  Reports compare() {
    CompareOptions options{.curves = call_.wants_html};
    read_with_record({{"--level", &options.level}});
    return full(forecheck::compare(shared_.record, options, shared_.run));
  }

  Reports replay() {
    ReplayOptions options;
    read_with_record({{"--cheater", &options.cheater}, {"--seed", &options.seed}});
    const ReplayResult result = forecheck::replay(options, shared_.record, shared_.run);
    return {to_text(result), to_json(result)};
  }

  Reports plan() {
    PlanOptions o;
    read({{"--check", &o.check},
          {"--base-rate", &o.base_rate},
          {"--gain", &o.gain},
          {"--skill", &o.skill},
          {"--advantage", &o.advantage},
          {"--sd", &o.sd},
          {"--distance", &o.distance},
          {"--level", &o.level},
          {"--power", &o.power},
          {"--lead", &o.lead},
          {"--rows-per-step", &o.rows_per_step}});
    return plain(forecheck::plan(o));
  }

  Reports simulate() {
    const SimulateOptions options = simulate_options();
    const PlayGames play = [&](std::uint64_t games) { return merged<SimulationTally>({0, games}); };
    return full(forecheck::simulate(options, shared_.run, call_.spread ? play : PlayGames()));
  }

  Reports attack() {
    const AttackOptions options = attack_options();
    const Certify certify = [&](const Strategy& cheater, bool also_on) {
      return merged<CertificateTally>({0, options.trials, pack(cheater), also_on});
    };
    return full(forecheck::attack(options, shared_.run, call_.spread ? certify : Certify()));
  }

  Reports challenge() {
    ChallengeOptions o;
    read({{"--name", &o.name},
          {"--file", &o.file},
          {"--forecaster", &o.forecaster},
          {"--epsilon", &o.epsilon},
          {"--seed", &o.seed},
          {"--bits", &o.bits},
          {"--days", &o.days},
          {"--tapes", &o.tapes},
          {"--exponent", &o.exponent},
          {"--number", &o.number},
          {"--padded", &o.padded},
          {"--deadline", &o.deadline},
          {"--check", &o.check},
          {"--level", &o.level},
          {"--alpha", &o.alpha},
          {"--beta", &o.beta},
          {"--trials", &o.trials}});
    return plain(forecheck::challenge(o, shared_.run));
  }

  std::string part(const Piece& piece) {
    if (call_.command == "simulate") {
      const SimulateOptions options = simulate_options();
      return packed(simulate_part(options, piece.first, piece.end, shared_.run));
    }
    if (call_.command == "attack") {
      const AttackOptions options = attack_options();
      return packed(attack_part(options, unpack<Strategy>(piece.cheater), piece.also_on,
                                piece.first, piece.end, shared_.run));
    }
    AuditOptions options = audit_options();
    options.curves = options.curves || call_.wants_html;
    return packed(audit_part(shared_.record, options, shared_.run));
  }

 private:
  void read(Targets targets) {
    targets.emplace("--threads", &shared_.run.threads);
    for (const auto& [name, texts] : call_.options) store({name, "", targets.at(name), ""}, texts);
  }

  void read_with_record(Targets targets) {
    for (const cli::FlagGroup& group : cli::record_flags(shared_, {})) {
      for (const cli::Flag& flag : group.flags) targets.emplace(flag.name, flag.target);
    }
    targets.emplace("--files", &shared_.record.files);
    read(std::move(targets));
    shared_.record.supplier = call_.tables;
    shared_.record.checksums = call_.wants_html;
  }

  AuditOptions audit_options() {
    AuditOptions o;
    read_with_record({{"--require", &o.require},
                      {"--rule", &o.rule},
                      {"--level", &o.level},
                      {"--seed", &o.seed},
                      {"--curves", &o.curves}});
    return o;
  }

  SimulateOptions simulate_options() {
    SimulateOptions o;
    read({{"--check", &o.check},
          {"--rule", &o.rule},
          {"--nature", &o.nature},
          {"--pool", &o.pool},
          {"--forecaster", &o.forecaster},
          {"--days", &o.days},
          {"--trials", &o.trials},
          {"--level", &o.level},
          {"--seed", &o.seed},
          {"--distance", &o.distance},
          {"--segment-size", &o.segment_size},
          {"--epsilon", &o.epsilon},
          {"--replays", &o.replays}});
    return o;
  }

  AttackOptions attack_options() {
    AttackOptions o;
    read({{"--check", &o.check},
          {"--rule", &o.rule},
          {"--days", &o.days},
          {"--pool", &o.pool},
          {"--also-on", &o.also_on},
          {"--out", &o.out},
          {"--seed", &o.seed},
          {"--slack", &o.slack},
          {"--rounds", &o.rounds},
          {"--samples", &o.samples},
          {"--trials", &o.trials},
          {"--gameable-above", &o.gameable_above},
          {"--level", &o.level}});
    return o;
  }

  template <class Result>
  std::string packed(Result result) const {
    return pack(Part<Result>{std::move(result), inputs_.checksums()});
  }

  template <class Tally>
  Tally merged(const Piece& whole) const {
    Tally tally;
    for (const std::string& bytes : call_.spread(whole)) {
      const auto part = unpack<Part<Tally>>(bytes);
      for (const Checksum& input : part.inputs) {
        if (std::ranges::count(inputs_.checksums(), input) > 0) continue;
        throw InputError(Location{input.file}, "a worker's copy differs from this machine's",
                         "Name a file that all the machines share.");
      }
      tally.merge(part.result);
    }
    return tally;
  }

  [[nodiscard]] AuditResult merged_audit(const AuditOptions& options) const {
    validate(options);
    std::vector<AuditResult> groups;
    for (const std::string& bytes : call_.spread({})) {
      groups.push_back(unpack<Part<AuditResult>>(bytes).result);
    }
    return merge_audits(std::move(groups), shared_.record.files.at(0), options);
  }

  template <class Result>
  [[nodiscard]] std::string html(const Result& result) const {
    return call_.wants_html ? to_html(result, {call_.as_typed, inputs_.checksums()}) : "";
  }
  template <class Result>
  [[nodiscard]] std::string charts(const Result& result) const {
    return call_.wants_html ? to_charts_json(result) : "";
  }
  template <class Result>
  static Reports plain(const Result& result) {
    return {to_text(result), to_json(result)};
  }
  template <class Result>
  [[nodiscard]] Reports full(const Result& result) const {
    return {to_text(result), to_json(result), html(result), charts(result)};
  }

  const Call& call_;
  cli::RecordArguments shared_;
  InputLog inputs_;
};

}  // namespace

Reports run(const Call& call) {
  const std::map<std::string, Reports (Job::*)()> commands = {
      {"score", &Job::score},   {"audit", &Job::audit},        {"compare", &Job::compare},
      {"replay", &Job::replay}, {"plan", &Job::plan},          {"simulate", &Job::simulate},
      {"attack", &Job::attack}, {"challenge", &Job::challenge}};
  Job job(call);
  return (job.*commands.at(call.command))();
}

std::string run_part(const Call& call, const Piece& piece) { return Job(call).part(piece); }

}  // namespace forecheck::python
