#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "forecheck/audit/entries.hpp"
#include "forecheck/checks/figures.hpp"
#include "forecheck/checks/findings.hpp"
#include "forecheck/checks/kind_words.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/options/audit.hpp"

namespace forecheck {

/// Further work on one entry that has rows, while its figures are at hand.
using EntryJob = std::function<void(std::size_t entry, Figures& figures, ForecasterResult& result)>;

[[nodiscard]] Overview overview_of(const Dataset& dataset);

/// Scores every entry of entries_of(dataset, last), in that order and on several threads.
[[nodiscard]] ScoreResult score_entries(const Dataset& dataset, const Progress& progress,
                                        const EntryJob& further, const AuditOptions& options = {});

void warn_of_inversions(ScoreResult& result);

/// The two steps above.
[[nodiscard]] ScoreResult score_dataset(const Dataset& dataset, const Progress& progress = {});

[[nodiscard]] Diagnostic dependence_warning(const std::string& names, double design_effect);

/// For messages: the name and, if it has one, the group.
[[nodiscard]] std::string quoted_name(const std::string& name,
                                      const std::optional<std::string>& group);

/// For messages: the first few names of those that `applies` picks, and how many more there are.
/// Empty if it picks none.
[[nodiscard]] std::string names_where(const std::vector<ForecasterResult>& forecasters,
                                      const std::function<bool(std::size_t)>& applies);

/// Throws InputError if the dataset takes only proofs, which rules out a final look.
void refuse_if_strict(const Dataset& dataset);

}  // namespace forecheck
