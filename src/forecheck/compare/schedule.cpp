#include "forecheck/compare/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "forecheck/core/names.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck {
namespace {

/// Over all groups: as many as 1,000 forecasters make. Beyond it, only the pairs that the options
/// name are judged.
constexpr std::size_t kMostPairs = 500'000;

std::size_t count_pairs(const Dataset& dataset) {
  std::size_t pairs = 0;
  std::set<std::optional<std::string>> groups;
  for (const Panel& panel : dataset.panels) {
    if (!groups.insert(panel.group).second) {
      throw InputError("nothing tells which of the forecasters' rows are about the same event",
                       "Name the columns that identify one event: ⟦--event COL,COL⟧.");
    }
    pairs += panel.forecasters.size() * (panel.forecasters.size() - 1) / 2;
  }
  if (pairs == 0) {
    throw InputError(
        "a comparison needs two forecasters of the same events",
        "Name them with ⟦--forecast A,B⟧ or ⟦--forecaster COL⟧, give a file for each, or "
        "add ⟦--constant P⟧.");
  }
  return pairs;
}

std::optional<RankRule> rank_rule_named(const std::string& name) {
  if (name.empty()) return std::nullopt;
  std::vector<std::string> names;
  for (const RankRuleInfo& info : kRankRules) {
    if (info.name == name) return info.rule;
    names.emplace_back(info.name);
  }
  throw InputError("⟦--rank⟧ was given " + in_quotes(name) + ", which is no rule",
                   "The rules are " + join(names, ", ") + ".");
}

std::optional<std::size_t> contestant_named(const Contest& contest, const std::string& name) {
  const auto found = std::ranges::find(contest.contestants, name, &Contestant::name);
  if (found == contest.contestants.end()) return std::nullopt;
  return found - contest.contestants.begin();
}

/// Follows "A was required to beat B, but". Empty if it did.
std::string_view why_no_win(const Contest& contest, std::optional<std::size_t> better,
                            std::optional<std::size_t> worse, const CompareResult& result) {
  const Diagnostics& diagnostics = result.diagnostics;
  if (diagnostics.has(Severity::kWithholds)) return "there is no verdict";
  if (!better || !worse || contest.pair_of(*better, *worse)->rows == 0)
    return "they forecast no event in common";
  const Contestant& one = contest.contestants[*better];
  if (std::ranges::count(one.beaten_by, *worse) > 0) return "the reverse is shown";
  if (std::ranges::count(one.ahead_of, *worse) > 0) {
    if (!result.final) return "it is ahead only by the usual test";
  } else if (std::ranges::count(one.beats, *worse) == 0) {
    return "that is not shown";
  }
  return diagnostics.has(Severity::kDoubt) ? "its win is doubted (see the warning)" : "";
}

bool is_entrant(const Dataset& dataset, const std::string& name) {
  return std::ranges::any_of(dataset.panels, [&](const Panel& panel) {
    return std::ranges::count(panel.forecasters, name, &ForecastColumn::name) > 0;
  });
}

void require_entrant(const Dataset& dataset, const std::string& name, const char* flag) {
  if (is_entrant(dataset, name)) return;
  std::set<std::string> names;
  for (const Panel& panel : dataset.panels) {
    for (const ForecastColumn& column : panel.forecasters) names.insert(column.name);
  }
  throw InputError(fmt::format("{} names {}, which is no forecaster", flag, in_quotes(name)),
                   "The forecasters are " + quoted_list({names.begin(), names.end()}) + ".");
}

RequiredWin parse_requirement(const Dataset& dataset, const std::string& text) {
  RequiredWin win;
  // A name may itself hold the sign.
  for (std::size_t at = text.find('>'); at != std::string::npos; at = text.find('>', at + 1)) {
    win = {std::string(trimmed(text.substr(0, at))), std::string(trimmed(text.substr(at + 1)))};
    if (is_entrant(dataset, win.better) && is_entrant(dataset, win.worse)) break;
  }
  if (win.better.empty() || win.worse.empty() || win.better == win.worse) {
    throw InputError("⟦--require⟧ was given " + in_quotes(text) +
                         ", which is no win of one forecaster over another",
                     "Write the two names with > between them, in quotes: ⟦--require new>old⟧.");
  }
  require_entrant(dataset, win.better, "⟦--require⟧");
  require_entrant(dataset, win.worse, "⟦--require⟧");
  return win;
}

}  // namespace

Schedule::Schedule(const Dataset& dataset, const CompareOptions& options)
    : dataset_(&dataset),
      rule_(rank_rule_named(options.rank)),
      against_(options.against),
      has_all_pairs_(count_pairs(dataset) <= kMostPairs && against_.empty()) {
  if (!dataset.kind.has_classes() && (options.decoys || rule_ == RankRule::kCrowd)) {
    throw InputError(fmt::format("{} is for probabilities, and these forecasts are of amounts",
                                 options.decoys ? "⟦--decoys⟧" : "⟦--rank crowd⟧"),
                     "Leave it out. To see who beats an ensemble of the others, name that with "
                     "⟦--against NAME⟧.");
  }
  if (dataset.kind.has_own_outcomes() && (options.decoys || rule_ == RankRule::kCrowd)) {
    throw InputError("classifiers that each predict their own class make no crowd",
                     "Leave out ⟦--decoys⟧ and ⟦--rank crowd⟧, or compare the probabilities of all "
                     "the classes.");
  }
  if (!against_.empty()) require_entrant(dataset, against_, "⟦--against⟧");
  for (const std::string& text : options.require)
    required_.push_back(parse_requirement(dataset, text));
}

void Schedule::add_pairs(Contest& contest) const {
  const std::size_t size = contest.contestants.size();
  contest.has_all_pairs = has_all_pairs_;
  if (has_all_pairs_) {
    contest.pairs.reserve(size * (size - 1) / 2);
    for (std::size_t first = 0; first < size; ++first) {
      for (std::size_t second = first + 1; second < size; ++second)
        contest.pairs.push_back({first, second});
    }
    return;
  }
  if (!against_.empty()) contest.against = contestant_named(contest, against_);
  for (std::size_t who = 0; who < size && contest.against; ++who) {
    if (who != contest.against) contest.pairs.push_back({who, *contest.against});
  }
  for (const RequiredWin& win : required_) {
    const auto better = contestant_named(contest, win.better);
    const auto worse = contestant_named(contest, win.worse);
    if (better && worse && contest.pair_of(*better, *worse) == nullptr)
      contest.pairs.push_back({std::min(*better, *worse), std::max(*better, *worse)});
  }
}

std::vector<Contest> Schedule::contests() const {
  std::vector<Contest> contests;
  contests.reserve(dataset_->panels.size());
  for (const Panel& panel : dataset_->panels) {
    Contest& contest = contests.emplace_back();
    contest.group = panel.group;
    contest.events = panel.size();
    contest.baseline = panel.baseline;
    contest.is_of_hub = dataset_->is_hub;
    contest.timing = panel.frame.timing;
    contest.spacing = spacing_of(panel.frame.days);
    for (const ForecastColumn& column : panel.forecasters) {
      contest.contestants.push_back({column.name});
      contest.has_times_of_issue = contest.has_times_of_issue || !column.issued.empty();
    }
    add_pairs(contest);
  }
  return contests;
}

std::vector<std::string> Schedule::unmet_in(const CompareResult& result) const {
  std::vector<std::string> unmet;
  for (const RequiredWin& win : required_) {
    for (const Contest& contest : result.contests) {
      const std::string_view why = why_no_win(contest, contestant_named(contest, win.better),
                                              contestant_named(contest, win.worse), result);
      if (why.empty()) continue;
      unmet.push_back(
          fmt::format("{} was required to beat {}{}, but {}.", name_in_quotes(win.better),
                      name_in_quotes(win.worse),
                      contest.group ? " in group " + name_in_quotes(*contest.group) : "", why));
    }
  }
  return unmet;
}

}  // namespace forecheck
