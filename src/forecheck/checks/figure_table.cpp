#include "forecheck/checks/figure_table.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "forecheck/checks/classical.hpp"
#include "forecheck/checks/figures.hpp"

namespace forecheck {
namespace {

using Figure = std::optional<double>;

constexpr double kEndless = std::numeric_limits<double>::infinity();
constexpr std::string_view kCorp = "Dimitriadis, Gneiting and Jordan 2021";

template <double Corp::* Part>
Figure summed(Figures& figures) {
  double sum = 0;
  for (const Corp& event : figures.events()) sum += event.*Part;
  return sum * figures.record().kind.brier_per_event();
}

Figure skill_of(Figures& figures) {
  const double uncertainty = *summed<&Corp::unc>(figures);
  return uncertainty > 0 ? Figure(1 - figures.means().brier / uncertainty) : std::nullopt;
}

template <Classical Test>
constexpr FigureInfo p_value(std::string_view name, std::string_view when_undefined) {
  return {.name = name,
          .meaning = "The p-value of the check of that name",
          .better = Better::kHigher,
          .compute = [](Figures& f) { return classical_verdict(Test, f).p_value; },
          .is_rough = [](Figures& f) { return classical_verdict(Test, f).rough; },
          .when_undefined = when_undefined};
}

constexpr FigureInfo log_e(std::string_view name, Better better, Figure (*compute)(Figures&)) {
  return {.name = name,
          .meaning = "The logarithm of the e-value of the check of that name",
          .better = better,
          .range = {-kEndless, kEndless},
          .compute = compute};
}

// The scores come first, and "rows" follows the last of them.
constexpr auto kFigures = std::to_array<FigureInfo>({
    {.name = "brier",
     .heading = "Brier",
     .meaning = "The mean squared error, summed over any categories",
     .source = "Brier 1950",
     .range = {0, 2},
     .scales_with_rate = true,
     .prominence = Prominence::kSummary,
     .compute = [](Figures& f) { return Figure(f.means().brier); }},
    {.name = "log",
     .heading = "log",
     .phrase = "log score",
     .meaning = "The mean of -ln(the probability given to what happened)",
     .source = "Good 1952",
     .range = {0, kEndless},
     .scales_with_rate = true,
     .prominence = Prominence::kSentence,
     .compute = [](Figures& f) { return Figure(f.means().log); }},
    {.name = "spherical",
     .heading = "spherical",
     .meaning = "1 less that probability over the forecast's length",
     .source = "Roby 1965",
     .scales_with_rate = true,
     .compute = [](Figures& f) { return Figure(f.means().spherical); }},
    {.name = "rps",
     .heading = "RPS",
     .meaning = "The ranked probability score, which forgives near misses",
     .source = "Epstein 1969",
     .scales_with_rate = true,
     .prominence = Prominence::kSentence,
     .accepts = [](Kind kind) { return kind.is_one_event() || kind.is_ordinal(); },
     .redundant = [](Kind kind) { return !kind.is_ordinal(); },
     .compute = [](Figures& f) { return Figure(f.means().rps); },
     .when_undefined = "rps needs categories that have an order."},
    {.name = "mcb",
     .heading = "MCB",
     .meaning = "Miscalibration: the Brier score that recalibrating in hindsight would save",
     .source = kCorp,
     .range = {0, 2},
     .scales_with_rate = true,
     .compute = summed<&Corp::mcb>},
    {.name = "dsc",
     .heading = "DSC",
     .meaning = "Discrimination: what the recalibrated forecasts gain on the base rate",
     .source = kCorp,
     .better = Better::kHigher,
     .scales_with_rate = true,
     .compute = summed<&Corp::dsc>},
    {.name = "unc",
     .heading = "UNC",
     .meaning = "Uncertainty: the Brier score of the base rate",
     .source = kCorp,
     .better = Better::kNeither,
     .scales_with_rate = true,
     .compute = summed<&Corp::unc>},
    {.name = "skill",
     .heading = "skill",
     .meaning = "1 - brier / unc",
     .better = Better::kHigher,
     .range = {-kEndless, 1},
     .prominence = Prominence::kSentence,
     .compute = skill_of,
     .when_undefined = "skill is undefined when only one outcome happened."},
    {.name = "baseline_skill",
     .heading = "vs baseline",
     .phrase = "skill against the baseline",
     .meaning = "1 - brier / the baseline's, on the rows that both forecast",
     .better = Better::kHigher,
     .range = {-kEndless, 1},
     .prominence = Prominence::kSentence,
     .compute = [](Figures& f) { return baseline_skill(f.scored()); },
     .when_undefined = "baseline_skill needs a baseline that is not perfect."},
    {.name = "auc",
     .heading = "AUC",
     .meaning = "The chance that an event was forecast above a non-event",
     .source = "Bamber 1975",
     .better = Better::kHigher,
     .prominence = Prominence::kSummary,
     .accepts = [](Kind kind) { return kind.is_one_event(); },
     .compute = [](Figures& f) { return f.events().front().auc; },
     .when_undefined = "auc needs exactly two outcomes, both of which happened."},

    {.name = "rows",
     .meaning = "The rows that have a forecast",
     .better = Better::kNeither,
     .range = {1, kEndless},
     .compute = [](Figures& f) { return Figure(static_cast<double>(f.scored().rows())); }},
    {.name = "ece",
     .heading = "ECE",
     .meaning = "The expected calibration error, on ten bins",
     .source = "Naeini, Cooper and Hauskrecht 2015",
     .compute = [](Figures& f) { return f.ece(); }},
    p_value<Classical::kHosmerLemeshow>(
        "hosmer_lemeshow_p",
        "hosmer_lemeshow_p is undefined when too few outcomes are expected to fill a group."),
    p_value<Classical::kSpiegelhalter>(
        "spiegelhalter_p", "spiegelhalter_p is undefined when every forecast is 0, 1/2 or 1."),
    p_value<Classical::kKuiper>("kuiper_p", "kuiper_p is undefined when every forecast is 0 or 1."),
    p_value<Classical::kKs>("ks_p", "ks_p is undefined when every forecast is 0 or 1."),
    log_e("knowledge_log_e", Better::kHigher,
          [](Figures& f) { return Figure(f.knowledge_log_e(Rung::kHeadline)); }),
    log_e("beats_base_rate_log_e", Better::kHigher,
          [](Figures& f) { return Figure(f.knowledge_log_e(Rung::kBaseRate)); }),
    log_e("calibration_log_e", Better::kLower,
          [](Figures& f) { return Figure(f.calibration().evidence.log_e); }),
});

}  // namespace

std::optional<double> FigureInfo::of(Figures& figures) const {
  if (!suits(figures.record().kind) || figures.scored().rows() == 0) return std::nullopt;
  return compute(figures);
}

std::span<const FigureInfo> figure_table() { return kFigures; }

std::span<const FigureInfo> score_table() {
  constexpr const FigureInfo* kEnd = std::ranges::find(kFigures, "rows", &FigureInfo::name);
  return {kFigures.data(), kEnd};
}

const FigureInfo* find_figure(std::string_view name) {
  const auto* found = std::ranges::find(kFigures, name, &FigureInfo::name);
  return found == kFigures.end() ? nullptr : found;
}

}  // namespace forecheck
