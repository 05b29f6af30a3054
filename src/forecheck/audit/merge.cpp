#include "forecheck/audit/merge.hpp"

#include <algorithm>
#include <iterator>

#include "forecheck/audit/audit.hpp"
#include "forecheck/core/names.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck {
namespace {

/// Each diagnostic once. Unless it is just as true of the whole record, it names its groups.
Diagnostics gathered(const std::vector<AuditResult>& groups) {
  Diagnostics all;
  std::vector<std::vector<std::string>> places;
  for (const AuditResult& group : groups) {
    for (const Diagnostic& diagnostic : group.diagnostics) {
      const std::size_t index = std::ranges::find(all, diagnostic) - all.begin();
      if (index == all.size()) {
        all.push_back(diagnostic);
        places.emplace_back();
      }
      places[index].push_back(group.overview.files.front());
    }
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    const bool counts = all[i].message.find_first_of("0123456789") != std::string::npos;
    if (places[i].size() == groups.size() && !counts) continue;
    all[i].message = fmt::format("In {}{}: {}", places[i].size() > 1 ? "each of " : "",
                                 names_in_quotes(places[i]), all[i].message);
  }
  return all;
}

void add_overview(const Overview& part, Overview& whole) {
  if (!whole.kind.is_binary() && part.labels != whole.labels) {
    throw InputError(Location{part.files.front()},
                     "its categories are " + quoted_list(part.labels) +
                         ", and another group's are " + quoted_list(whole.labels),
                     "Name them all with ⟦--order⟧.");
  }
  whole.rows += part.rows;
  whole.first_time = whole.last_time = whole.first_time_judged = "";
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
  whole.diagnostics = gathered(groups);
  for (AuditResult& group : groups) {
    if (group.forecasters.empty()) continue;
    if (whole.forecasters.empty()) {
      whole.overview = group.overview;
    } else {
      add_overview(group.overview, whole.overview);
    }

    std::ranges::move(group.forecasters, std::back_inserter(whole.forecasters));
  }
  if (std::ranges::count(whole.forecasters, 0U, &ForecasterResult::rows) ==
      std::ssize(whole.forecasters)) {
    throw InputError(Location{name}, "no row has both a forecast and an outcome",
                     "Check the columns that were named, and any ⟦--where⟧ and ⟦--na⟧.");
  }
  whole.overview.files = {name};
  if (whole.diagnostics.has(Severity::kWithholds)) {
    for (ForecasterResult& forecaster : whole.forecasters) forecaster.findings.reset();
  }
  conclude(whole, options);
  return whole;
}

}  // namespace forecheck
