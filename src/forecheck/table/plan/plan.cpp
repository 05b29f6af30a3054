#include "forecheck/table/plan/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "forecheck/core/text.hpp"
#include "forecheck/table/missing_flag.hpp"
#include "forecheck/table/plan/sources.hpp"
#include "forecheck/table/plan/usual_names.hpp"

namespace forecheck::table {
namespace {

Names one_column(const std::string& flag, const Header& header) {
  if (flag.empty()) return {};
  return {header.names()[header.index(flag)]};
}

/// Chooses the columns that the flags leave out.
class Chooser {
 public:
  explicit Chooser(const Plan& plan) : plan_(plan) {}

  /// The usual columns for a role that no flag has given another meaning.
  [[nodiscard]] Names candidates(const Header& header, Role role) const {
    Names found = usual_columns(header, role);
    const auto exclude = [&](const Names& taken) {
      for (const std::string& name : taken) std::erase(found, name);
    };
    for (const Source& source : plan_.sources) std::ranges::for_each(source.sums, exclude);
    std::ranges::for_each(plan_.amounts, exclude);
    for (const Names* taken : {&plan_.outcome, &plan_.forecaster, &plan_.keys.category})
      exclude(*taken);
    if (role != Role::kTime) {
      for (const Names* taken : {&plan_.by, &plan_.keys.event, &plan_.keys.time}) exclude(*taken);
    }
    return found;
  }

  /// Throws if there are several candidates.
  Names at_most_one(const Header& header, Role role, const std::string& what) {
    Names found = candidates(header, role);
    if (found.size() > 1) {
      const bool is_time = role == Role::kTime;
      throw MissingFlag(
          Location{header.file()},
          fmt::format("several columns could be the {}: {}", what, quoted_list(found)),
          is_time ? "Choose, or pass --file-order or --unordered." : "Choose one.",
          fmt::format("--{} {}", what, shell_word(is_time ? join(found, ",") : found.front())));
    }
    if (!found.empty()) chosen_.push_back(fmt::format("{} as the {}", in_quotes(found[0]), what));
    return found;
  }

  Names exactly_one(const Header& header, Role role, const std::string& what) {
    Names found = at_most_one(header, role, what);
    if (found.empty()) {
      throw MissingFlag(Location{header.file()}, "no column has a usual name for the " + what,
                        header.listing() + " Name one.", fmt::format("--{} COLUMN", what));
    }
    return found;
  }

  void note_choices(Findings& findings) const {
    if (chosen_.empty()) return;
    findings.notes.push_back("Going by the column names, took " + join(chosen_, ", ") + ".");
  }

 private:
  const Plan& plan_;
  Names chosen_;
};

void plan_named_columns(const RecordOptions& options, const Header& header, Plan& plan) {
  plan.forecaster = one_column(options.forecaster, header);
  plan.by = one_column(options.by, header);
  plan.keys.time = header.columns(options.time);
  plan.keys.issued = header.columns(options.issued);
  plan.keys.event = header.columns(options.event);
  plan.keys.category = one_column(options.category, header);
  plan.keys.segment = header.columns(options.segment);
  plan.amounts = {one_column(options.weight, header), one_column(options.successes, header),
                  one_column(options.trials, header)};
}

void plan_conditions(const RecordOptions& options, const Header& header, const Header* truth,
                     Plan& plan) {
  std::vector<const Header*> headers = {&header};
  if (truth != nullptr) headers.push_back(truth);
  for (const std::string& flag : options.where) {
    plan.conditions.emplace_back(flag, headers, options.date_format);
  }
}

void choose_time(const Header& header, Chooser& chooser, Plan& plan) {
  plan.keys.time = chooser.at_most_one(header, Role::kTime, "time");
  plan.time_was_chosen = !plan.keys.time.empty();
  if (plan.time_was_chosen && loose_name(plan.keys.time.front()) == "day") {
    plan.long_periods = usual_columns(header, Role::kLongPeriod);
  }
}

void refuse_outcome_as_forecast(const Plan& plan) {
  for (const Source& source : plan.sources) {
    for (const Names& sum : source.sums) {
      if (std::ranges::find_first_of(sum, plan.outcome) != sum.end()) {
        throw InputError(fmt::format("the forecast {} is also the outcome", in_quotes(source.name)),
                         "Name different columns for the two.");
      }
    }
  }
}

}  // namespace

Plan make_plan(const RecordOptions& options, ReadFor purpose, const Header& header,
               const Header* truth, Findings& findings) {
  Plan plan;
  const Header& outcome_header = truth != nullptr ? *truth : header;
  plan_sources(options, header, plan);
  plan_named_columns(options, header, plan);
  plan.outcome = outcome_header.columns(options.outcome);
  plan_conditions(options, header, truth, plan);

  Chooser chooser(plan);
  if (plan.sources.empty()) {
    const Names column = chooser.exactly_one(header, Role::kForecast, "forecast");
    plan.sources.push_back({column.front(), {column}});
  }
  plan_baseline(options, header, plan);
  if (plan.outcome.empty() && !plan.has_counts()) {
    plan.outcome = chooser.exactly_one(outcome_header, Role::kOutcome, "outcome");
  }
  if (plan.forecaster.empty()) {
    plan.forecaster = chooser.at_most_one(header, Role::kForecaster, "forecaster");
  }
  const bool has_events = !plan.keys.event.empty();
  if (purpose == ReadFor::kScores && !has_events && options.baseline.empty()) {
    plan.keys.time.clear();
  } else if (plan.keys.time.empty() && !options.file_order && !options.unordered) {
    choose_time(header, chooser, plan);
  }
  if (has_events && options.categories.empty() && options.category.empty() && !plan.has_counts()) {
    plan.keys.side = chooser.candidates(header, Role::kSide);
  }
  chooser.note_choices(findings);
  plan_classes(options, plan);
  if (truth == nullptr) refuse_outcome_as_forecast(plan);
  return plan;
}

}  // namespace forecheck::table
