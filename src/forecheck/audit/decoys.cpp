#include "forecheck/audit/decoys.hpp"

#include <algorithm>
#include <string_view>

#include "forecheck/audit/battery.hpp"
#include "forecheck/checks/kind.hpp"

namespace forecheck {
DecoyRun run_decoys(const Record& record, const Placement& placement, const AuditOptions& options) {
  DecoyRun run;
  const ForecastKind& kind = kind_of(record.kind);
  constexpr std::size_t kMostNumbers = 1'000'000;  // With many classes, each row costs more.
  const std::size_t end = run.rows =
      std::min({record.rows(), kind.info().most_decoy_rows,
                kMostNumbers / std::max<std::size_t>(record.width(), 1)});
  // The cut may fall inside a step, which then ends there.
  std::vector<RowIndex> step_ends(record.frame.step_ends.begin(),
                                  std::ranges::lower_bound(record.frame.step_ends, end));
  if (!record.frame.step_ends.empty()) step_ends.push_back(static_cast<RowIndex>(end));
  Record cut = record;
  cut.frame.step_ends = step_ends;
  const Record own = cut.first_steps(step_ends.empty() ? end : step_ends.size());
  kind.play_decoys(own, options.seed, [&](std::string_view name, const Record& played) {
    Figures figures(played, placement);
    run.names.emplace_back(name);
    const std::vector<CheckResult> results = run_battery(figures, options);
    run.passers.resize(results.size());
    run.judged.resize(results.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      run.judged[i] += results[i].passed() ? 1 : 0;
      if (results[i].passed().value_or(false)) run.passers[i].emplace_back(name);
    }
    const FigureInfo* const kept = find_figure(kind.info().decoy_figure);
    if (const auto value = kept != nullptr ? kept->of(figures) : std::nullopt)
      run.figures.push_back(*value);
  });
  return run;
}

}  // namespace forecheck
