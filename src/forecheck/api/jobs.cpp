#include "forecheck/api/jobs.hpp"

#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>

#include "forecheck/audit/audit.hpp"
#include "forecheck/audit/merge.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/document/diagnostics.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck {
namespace {

template <class Result>
Reports reports_of(Result whole, const Request& request) {
  const auto result = std::make_shared<const Result>(std::move(whole));
  const Caller caller = request.caller;
  Reports reports{.text = [=](bool in_colour) { return to_text(*result, caller, in_colour); },
                  .write_json = [=](const TextSink& sink) { stream_json(*result, caller, sink); },
                  .html = [=](const Provenance& from) { return to_html(*result, from, caller); },
                  .charts = [=] { return to_charts_json(*result, caller); }};
  if constexpr (requires { to_csv(*result); }) reports.csv = [=] { return to_csv(*result); };
  if constexpr (requires { result->diagnostics; }) {
    reports.warnings = warnings_in(result->diagnostics, caller);
    reports.warning_in_text = withheld_in(result->diagnostics, caller).value_or("");
  }
  if constexpr (requires { result->holds(); }) reports.holds = result->holds();
  reports.result = result;
  if constexpr (requires { result->unmet; }) {
    for (const std::string& unmet : result->unmet) {
      reports.unmet.push_back(spelled(unmet, caller));
    }
    reports.holds = result->unmet.empty();
  }
  return reports;
}

/// Charts need curves, and their page names the files by checksum.
Request with_charts(Request request) {
  request.run.checksums = request.compare.curves = request.wants_charts;
  request.audit.curves = request.audit.curves || request.wants_charts;
  return request;
}

/// A rule may name a caller's function, which only the thread that has the HostScope can find.
Request for_audit(Request request) {
  const std::string& rule = request.audit.rule;
  if (rule.starts_with("function(name=") || rule.starts_with("python(name=")) {
    request.audit.own_check = make_check(rule, request.audit.level);
  }
  return with_charts(std::move(request));
}

Reports run_audit(const Request& asked) {
  const Request r = for_audit(asked);
  validate(r.audit);
  AuditResult result = r.workers.audit_groups
                           ? merge_audits(r.workers.audit_groups(), r.record.files.at(0), r.audit)
                           : audit(r.record, r.audit, r.run);
  result.shows_curves = asked.audit.curves;
  return reports_of(std::move(result), asked);
}

Reports run_compare(const Request& asked) {
  const Request r = with_charts(asked);
  return reports_of(compare(r.record, r.compare, r.run), asked);
}

Reports run_list(const Request& request) {
  std::vector<CatalogSection> catalog = list_catalog();
  for (const std::string& kind : request.lists) {
    if (std::ranges::count(catalog, kind, &CatalogSection::kind) > 0) continue;
    throw InputError("there is no list of " + in_quotes(kind),
                     "The lists are " + join_names(catalog, &CatalogSection::kind) + ".");
  }
  std::erase_if(catalog, [&](const CatalogSection& section) {
    return !request.lists.empty() && std::ranges::count(request.lists, section.kind) == 0;
  });
  return reports_of(std::move(catalog), request);
}

OptionGroups describe(RunOptions& o) {
  return {
      {"Running and output",
       {{"threads", "N", &o.threads, "At most N threads, or 0 for all; results are the same"}}}};
}

/// These groups in turn. Those with one heading become one.
OptionGroups merged(std::initializer_list<OptionGroups> lists) {
  OptionGroups all;
  for (const OptionGroups& groups : lists) {
    for (const OptionGroup& group : groups) {
      auto same = std::ranges::find(all, group.heading, &OptionGroup::heading);
      if (same == all.end()) same = all.insert(same, {group.heading, {}});
      same->options.insert(same->options.end(), group.options.begin(), group.options.end());
    }
  }
  if (all.back().heading != "Running and output") all.push_back({"Output", {}});
  return all;
}

template <auto... Members>
OptionGroups options_in(Request& request) {
  return merged({describe(request.*Members)...});
}

OptionGroups list_options(Request& request) {
  return {
      {"Arguments",
       {{"lists", "[KIND...]", &request.lists,
         "Only these: checks, forecasters, natures, sources, pools or figures", Use::kPositional}}},
      {"Output", {}}};
}

void declare_switches_of(std::span<const Job> table) {
  Request request;
  for (const Job& job : table) {
    for (const Option& option : all_in(job.options(request))) {
      if (option.is_switch()) declare_switch(option.name);
    }
  }
}

}  // namespace

AuditResult audit_part(const Request& request) {
  const Request r = for_audit(request);
  return audit_part(r.record, r.audit, r.run);
}

std::span<const Job> jobs() {
  using R = Request;
  static const std::vector<Job> table = {
      {"audit",
       "Does this forecaster know anything, and who else passes the same checks?",
       {"examples/rain.csv", "models.csv --forecast new,old --outcome defaulted --unordered",
        "daily.csv --require knowledge --require calibration --json"},
       "Exit status: 0 if the audit ran, 1 if a --require was not met, 2 for bad input or usage.",
       options_in<&R::record, &R::audit, &R::run>,
       run_audit,
       true},
      {"score",
       "The audit's scores alone: Brier, log, spherical, RPS, skill, AUC and CORP",
       {"examples/rain.csv",
        "loans.csv --forecast pd --outcome defaulted --weight exposure --by region"},
       "",
       options_in<&R::record, &R::run>,
       [](const R& r) { return reports_of(score(r.record, r.run), r); }},
      {"compare",
       "Which forecaster is shown to be better, and which cannot be told apart?",
       {"examples/rain.csv",
        "answers.csv --forecaster user --event question --time resolved --decoys",
        "--hub FluSight-forecast-hub --target 'wk inc flu hosp' --html report.html"},
       "Exit status: 0 if it ran, 1 if a --require was not met, 2 for bad input or usage.",
       options_in<&R::record, &R::compare, &R::run>,
       run_compare,
       true},
      {"backtest",
       "Is any credit grade's probability of default too low? The committee's table",
       {"examples/loans.csv --grade grade --cohort year",
        "counts.csv --grade rating --cohort year --successes defaults --trials obligors"},
       "Exit status: 0 if it ran, 1 if a --require was not met, 2 for bad input or usage.",
       [](R& r) {
         return merged({describe_loans(r.record), describe(r.backtest), describe(r.run)});
       },
       [](const R& r) { return reports_of(backtest(r.record, r.backtest, with_charts(r).run), r); },
       true,
       "forecaster,group,cohort,grade,rows,pd,"},
      {"plan",
       "How many forecasts does a study need?",
       {"--base-rate 0.3 --gain 0.05", "--advantage 0.005 --sd 0.07",
        "--check 'biased(alpha=0.1, beta=0.1)'", "--check 'segment(k=10)' --distance 0.1"},
       "",
       options_in<&R::plan>,
       [](const R& r) { return reports_of(plan(r.plan), r); }},
      {"simulate",
       "How often does a forecaster pass a check, on outcomes that we make up?",
       {"--rule 'ece < 0.05' --nature 'seasonal(mean=0.4)'",
        "--check kuiper --pool random_markov --forecaster base_rate"},
       "",
       options_in<&R::simulate, &R::run>,
       [](const R& r) { return reports_of(simulate(r.simulate, r.run, r.workers.play), r); },
       true},
      {"attack",
       "Could someone who knows nothing pass this check? Build that forecaster",
       {"--check spiegelhalter", "--rule 'auc > 0.6' --days 100 --out cheater.json",
        "--rule 'ece < 0.15 and auc > 0.7' --like examples/rain.csv",
        "--check kuiper --pool sequences --days 12"},
       "The exit status is 0 whatever the verdict.",
       options_in<&R::attack, &R::run>,
       [](const R& r) {
         return reports_of(attack(r.attack, with_charts(r).run, r.workers.certify), r);
       },
       true},
      {"replay",
       "Run a saved cheater on real outcomes, and write its forecasts as CSV",
       {"cheater.json examples/rain.csv > forecasts.csv",
        "cheater.json games.csv --outcome won --file-order | forecheck audit -"},
       "It reads a file as audit does, but uses only the outcomes, of one series, a row at a "
       "time.\n"
       "How many blocks passed the check goes to standard error.",
       [](R& r) {
         return merged({describe(r.replay), describe_for_cheater(r.record), describe(r.run)});
       },
       [](const R& r) { return reports_of(replay(r.replay, r.record, r.run), r); }},
      {"challenge",
       "Play a check that can be passed without knowledge only by solving a hard problem",
       {"factoring --number 8051", "pspace examples/game.qdimacs",
        "diagonal --forecaster defensive", "impostor --check calibration"},
       "Challenges:\n"
       "  diagonal     the check runs the forecaster, and builds the sequence it least expects\n"
       "  factoring    passing means factoring a number\n"
       "  pspace       passing means deciding a quantified Boolean formula\n"
       "  permutation  passing means inverting a one-way permutation\n"
       "  impostor     a fixed sequence on which a check passes forecasts far from the truth",
       options_in<&R::challenge, &R::run>,
       [](const R& r) { return reports_of(challenge(r.challenge, r.run), r); }},
      {"reproduce",
       "Run an experiment for each result of the two papers behind forecheck",
       {"clp-10 fv-1"},
       "Chung, Lui and Pass: clp-10, clp-19, clp-26, clp-29, clp-33, clp-f1, clp-advice\n"
       "Fortnow and Vohra:   fv-1, fv-lemma-1, fv-lemma-2, fv-2, fv-randomized, fv-3, fv-4\n\n"
       "Exit status: 0 if every result held, 1 if one did not, 2 for bad usage.",
       options_in<&R::reproduce, &R::run>,
       [](const R& r) {
         return reports_of(reproduce(r.reproduce, r.run.threads, r.run.progress), r);
       }},
      {"list",
       "The checks, forecasters, natures and pools that can be named, with their parameters",
       {"natures pools"},
       "",
       list_options,
       run_list}};
  static std::once_flag declared;
  std::call_once(declared, declare_switches_of, table);
  return table;
}

const Job& job_named(std::string_view name) {
  for (const Job& job : jobs()) {
    if (job.name == name) return job;
  }
  throw InputError(
      name.empty() ? "no command was given" : "there is no command " + in_quotes(name),
      "The commands are " + join_names(jobs(), &Job::name) + ". See forecheck --help.");
}

}  // namespace forecheck
