#include "forecheck/table/traps/issue_dates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "forecheck/core/text.hpp"

namespace forecheck::table {
namespace {

/// Numbers may count different things, as days and versions do, unless their ranges are much alike.
bool are_comparable(const Timeline& one, const Timeline& other) {
  using Kind = Moment::Kind;
  if (one.kind() >= Kind::kDate && other.kind() >= Kind::kDate) return true;
  if (one.kind() != Kind::kNumber || other.kind() != Kind::kNumber) return false;
  const auto [first, last] = one.range();
  const auto [other_first, other_last] = other.range();
  const double shared = std::min(last, other_last) - std::max(first, other_first);
  return 2 * shared >= std::max(last - first, other_last - other_first);
}

}  // namespace

IssueDates::IssueDates(const Context& context, const Timeline& resolved, const Timeline& issued)
    : context_(context),
      resolved_(resolved),
      issued_(issued),
      wanted_(!context.plan.keys.issued.empty() && !context.plan.keys.time.empty() &&
              context.plan.keys.issued != context.plan.keys.time),
      comparable_(wanted_ && are_comparable(resolved, issued)) {
  constexpr double kFurthestZone = 14 * 3600;
  if (resolved.kind() != issued.kind()) slack_ = kFurthestZone;
}

void IssueDates::check_forecast(const Rows& rows, std::size_t row) {
  if (!comparable_ || rows.keys.time[row] == kNoTime) return;
  const Late forecast{rows.origins[row], rows.keys.issued[row], rows.keys.time[row]};
  if (issued_.start(forecast.issued) <= resolved_.end(forecast.resolved) + slack_) return;
  ++late_;
  if (!first_late_ || forecast.origin < first_late_->origin) first_late_ = forecast;
}

void IssueDates::check_lead(std::span<const Series> group, const Alignment& alignment) {
  if (!comparable_) return;
  const std::vector<Code>& times = alignment.events.keys.time;
  std::vector<Code> steps;
  std::ranges::unique_copy(times, std::back_inserter(steps));
  for (std::size_t i = 0; i < group.size(); ++i) {
    const std::vector<RowIndex>& places = alignment.places[i];
    // A series that stands alone has handed its keys to the events.
    const std::vector<Code>& issued = (places.empty() ? alignment.events : group[i]).keys.issued;
    for (std::size_t row = 0; row < issued.size(); ++row) {
      if (issued[row] == kNoTime) continue;
      const auto step = std::ranges::lower_bound(steps, times[places.empty() ? row : places[row]]);
      const auto first_unknown =
          std::ranges::upper_bound(steps.begin(), step, issued_.end(issued[row]) + slack_, {},
                                   [&](Code time) { return resolved_.start(time); });
      const std::size_t lead = 1 + (step - first_unknown);
      early_ += lead > context_.options.lead ? 1 : 0;
      longest_lead_ = std::max(longest_lead_, lead);
    }
  }
}

void IssueDates::report() const {
  Findings& findings = context_.findings;
  const bool for_verdicts = context_.purpose != ReadFor::kScores;
  findings.lead_was_checked = comparable_;
  if (first_late_) {
    std::string problem = fmt::format(
        "The outcome may already have been known for {}, issued after the event's time. The first "
        "is in {}: issued {}, for an event at {}. Remove such rows{}. If the outcomes came later "
        "than {} says, name that column with --time.",
        count_of(late_, "forecast"), describe(context_.table.origins.locate(first_late_->origin)),
        in_quotes(issued_.spelling(first_late_->issued)),
        in_quotes(resolved_.spelling(first_late_->resolved)),
        context_.options.keep == "last" ? ", or pass --keep first" : "",
        quoted_list(context_.plan.keys.time));
    if (for_verdicts) {
      findings.withhold(std::move(problem));
    } else {
      findings.warnings.push_back(std::move(problem));
    }
  }
  if (!for_verdicts) return;
  if (wanted_ && !comparable_) {
    findings.notes.emplace_back(
        "The times of --issued cannot be compared with the events' times, so it was not checked "
        "that each forecast came before its outcome.");
  }
  if (early_ > 0) {
    findings.warnings.push_back(fmt::format(
        "The verdicts assume a lead of {0}, but the times of --issued put {1} further ahead, by up "
        "to {2} steps. Forecasts made before earlier outcomes were known can share their errors, "
        "so the verdicts may be false. Pass --lead {2}.",
        context_.options.lead, count_of(early_, "forecast"), longest_lead_));
  }
}

}  // namespace forecheck::table
