#include "forecheck/audit/merge.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "forecheck/audit/audit.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/table/cells/spelling.hpp"

namespace forecheck {
namespace {

using Sentences = std::vector<std::string>;

/// Whether it has a digit outside the quotes that hold the user's names.
bool counts_something(const std::string& sentence) {
  bool quoted = false;
  return std::ranges::any_of(sentence, [&](char c) {
    quoted = quoted != (c == '"');
    return !quoted && '0' <= c && c <= '9';
  });
}

/// Each sentence once. Unless it is just as true of the whole record, it names its groups.
Sentences gathered(const std::vector<AuditResult>& groups, Sentences ScoreResult::* kind) {
  Sentences sentences;
  std::map<std::string, Sentences> places;
  for (const AuditResult& group : groups) {
    for (const std::string& sentence : group.*kind) {
      if (!places.contains(sentence)) sentences.push_back(sentence);
      places[sentence].push_back(group.overview.files.front());
    }
  }
  for (std::string& sentence : sentences) {
    const Sentences& where = places[sentence];
    if (where.size() == groups.size() && !counts_something(sentence)) continue;
    sentence.insert(0,
                    (where.size() > 1 ? "In each of " : "In ") + table::quoted_list(where) + ": ");
  }
  return sentences;
}

void add_overview(const Overview& part, Overview& whole) {
  if (whole.categorical && part.labels != whole.labels) {
    throw InputError(Location{part.files.front()},
                     "its categories are " + table::quoted_list(part.labels) +
                         ", and another group's are " + table::quoted_list(whole.labels),
                     "Name them all with --order.");
  }
  whole.rows += part.rows;
  whole.first_time = whole.last_time = "";
  for (std::size_t k = 0; k < part.labels.size(); ++k) {
    // A group in which an outcome never happened had to guess its spelling.
    if (whole.label_counts[k] == 0) whole.labels[k] = part.labels[k];
    whole.label_counts[k] += part.label_counts[k];
  }
}

}  // namespace

AuditResult merge_audits(std::vector<AuditResult> groups, const std::string& name,
                         const AuditOptions& options) {
  AuditResult whole;
  whole.level = options.level;
  whole.seed = options.seed;
  whole.notes = gathered(groups, &ScoreResult::notes);
  whole.warnings = gathered(groups, &ScoreResult::warnings);
  for (AuditResult& group : groups) {
    if (group.forecasters.empty()) continue;
    if (whole.forecasters.empty()) {
      whole.overview = group.overview;
    } else {
      add_overview(group.overview, whole.overview);
    }
    if (group.verdicts_withheld && !whole.verdicts_withheld) {
      whole.verdicts_withheld =
          "In " + in_quotes(group.overview.files.front()) + ": " + *group.verdicts_withheld;
    }
    std::ranges::move(group.forecasters, std::back_inserter(whole.forecasters));
  }
  if (std::ranges::count(whole.forecasters, 0U, &ForecasterResult::rows) ==
      std::ssize(whole.forecasters)) {
    throw InputError(Location{name}, "no row has both a forecast and an outcome",
                     "Check the columns that were named, and any --where and --na.");
  }
  whole.overview.files = {name};
  if (whole.verdicts_withheld) {
    for (ForecasterResult& forecaster : whole.forecasters) forecaster.findings.reset();
  }
  conclude(whole, options);
  return whole;
}

}  // namespace forecheck
