#include "forecheck/checks/figure_table.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "forecheck/checks/figures.hpp"
#include "forecheck/checks/kind.hpp"

namespace forecheck {
namespace {

using Figure = std::optional<double>;

constexpr FigureInfo log_e(std::string_view name, Better better, Figure (*compute)(Figures&)) {
  return {.name = name,
          .meaning = "The logarithm of the e-value of the check of that name",
          .better = better,
          .range = {-kEndless, kEndless},
          .compute = compute};
}

Figure stable_log_e(Figures& figures) {
  if (!figures.record().frame.timing.ordered) return std::nullopt;
  return figures.stability().evidence.log_e;
}

template <double Interval::* End>
constexpr FigureInfo ratio_end(std::string_view name) {
  return {.name = name,
          .meaning = "That end of a 95% interval for ratio, by the usual test",
          .better = Better::kNeither,
          .range = {0, kEndless},
          .compute =
              [](Figures& f) {
                const std::optional<EventRatio>& ratio = f.ratio();
                return ratio && ratio->interval ? Figure((*ratio->interval).*End) : std::nullopt;
              },
          .when_undefined = "An interval for ratio needs one event, and five rounds or cohorts.",
          .takes_counts = true};
}

constexpr auto kCommonFigures = std::to_array<FigureInfo>({
    {.name = "rows",
     .meaning = "The rows that have a forecast",
     .better = Better::kNeither,
     .range = {1, kEndless},
     .compute = [](Figures& f) { return Figure(static_cast<double>(f.scored().rows())); }},
    {.name = "ratio",
     .meaning = "The events seen over those expected; for an amount, its misses",
     .better = Better::kNeither,
     .range = {0, kEndless},
     .compute = [](Figures& f) { return f.ratio() ? Figure(f.ratio()->value) : std::nullopt; },
     .when_undefined = "ratio needs one event, which has some chance.",
     .takes_counts = true},
    ratio_end<&Interval::lower>("ratio_lower"),
    ratio_end<&Interval::upper>("ratio_upper"),
    log_e("knowledge_log_e", Better::kHigher,
          [](Figures& f) { return Figure(f.knowledge_log_e(Rung::kHeadline)); }),
    log_e("beats_base_rate_log_e", Better::kHigher,
          [](Figures& f) { return Figure(f.knowledge_log_e(Rung::kBaseRate)); }),
    log_e("calibration_log_e", Better::kLower,
          [](Figures& f) { return Figure(f.calibration().evidence.log_e); }),
    {.name = "stable_log_e",
     .meaning = "ln E of the check stable",
     .range = {-kEndless, kEndless},
     .compute = stable_log_e,
     .when_undefined = "stable_log_e needs rows that are in order of time."},
});

const FigureInfo* find_among(std::span<const FigureInfo> table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &FigureInfo::name);
  return found == table.end() ? nullptr : &*found;
}

std::vector<FigureInfo> all_figures() {
  std::vector<FigureInfo> all;
  for (const auto part : {&KindInfo::scores, &KindInfo::other_figures}) {
    for (const ForecastKind* kind : all_kinds()) {
      for (const FigureInfo& figure : kind->info().*part) {
        if (find_among(all, figure.name) != nullptr) continue;
        all.emplace_back(figure).takes_counts |= part == &KindInfo::scores;
      }
    }
  }
  all.insert(all.end(), kCommonFigures.begin(), kCommonFigures.end());
  return all;
}

}  // namespace

std::optional<double> FigureInfo::of(Figures& figures) const {
  const Kind kind = figures.record().kind;
  const KindInfo& info = kind_of(kind).info();
  for (const auto table :
       {info.scores, info.other_figures, std::span<const FigureInfo>(kCommonFigures)}) {
    const FigureInfo* const own = find_among(table, name);
    if (own != nullptr && (own->accepts == nullptr || own->accepts(kind)) &&
        figures.scored().rows() > 0)
      return own->compute(figures);
  }
  return std::nullopt;
}

std::span<const FigureInfo> figure_table() {
  static const std::vector<FigureInfo> all = all_figures();
  return all;
}

const FigureInfo* find_figure(std::string_view name) { return find_among(figure_table(), name); }

}  // namespace forecheck
