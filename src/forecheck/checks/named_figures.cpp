#include "forecheck/checks/named_figures.hpp"

#include <algorithm>
#include <array>

#include "forecheck/checks/classical.hpp"

namespace forecheck {
namespace {

using Figure = std::optional<double>;

/// These need no sort, so they do not wait for the other scores.
template <double MeanScores::* Score>
Figure mean_score(Figures& figures) {
  const std::optional<MeanScores> scores = mean_scores(figures.scored());
  return scores ? Figure((*scores).*Score) : std::nullopt;
}

template <auto Score>
Figure score(Figures& figures) {
  const std::optional<Scores>& scores = figures.scores();
  return scores ? Figure((*scores).*Score) : std::nullopt;
}

template <Diagnostic Test>
Figure p_value(Figures& figures) {
  RandomStream unused;
  return ClassicalCheck(Test).judge(figures, unused).p_value;
}

constexpr auto kFigures = std::to_array<NamedFigure>({
    {"rows", [](Figures& f) { return Figure(static_cast<double>(f.scored().rows())); }},
    {"brier", mean_score<&MeanScores::brier>},
    {"log", mean_score<&MeanScores::log>},
    {"spherical", mean_score<&MeanScores::spherical>},
    {"rps", mean_score<&MeanScores::rps>},
    {"auc", score<&Scores::auc>, "auc needs exactly two outcomes, both of which happened."},
    {"mcb", score<&Scores::mcb>},
    {"dsc", score<&Scores::dsc>},
    {"unc", score<&Scores::unc>},
    {"skill", score<&Scores::skill>, "skill is undefined when only one outcome happened."},
    {"baseline_skill", score<&Scores::baseline_skill>,
     "baseline_skill needs a baseline that is not perfect."},
    {"ece", [](Figures& f) { return f.ece(); }},
    {"hosmer_lemeshow_p", p_value<Diagnostic::kHosmerLemeshow>,
     "hosmer_lemeshow_p is undefined when a group holds only forecasts of 0 or 1."},
    {"spiegelhalter_p", p_value<Diagnostic::kSpiegelhalter>,
     "spiegelhalter_p is undefined when every forecast is 0, 1/2 or 1."},
    {"kuiper_p", p_value<Diagnostic::kKuiper>,
     "kuiper_p is undefined when every forecast is 0 or 1."},
    {"ks_p", p_value<Diagnostic::kKs>, "ks_p is undefined when every forecast is 0 or 1."},
    {"knowledge_log_e", [](Figures& f) { return Figure(f.knowledge_log_e(Rung::kHeadline)); }},
    {"beats_base_rate_log_e",
     [](Figures& f) { return Figure(f.knowledge_log_e(Rung::kBaseRate)); }},
    {"calibration_log_e", [](Figures& f) { return Figure(f.calibration().evidence.log_e); }},
});

}  // namespace

std::span<const NamedFigure> named_figures() { return kFigures; }

const NamedFigure* find_figure(std::string_view name) {
  const auto* found = std::ranges::find(kFigures, name, &NamedFigure::name);
  return found == kFigures.end() ? nullptr : found;
}

}  // namespace forecheck
