#include "forecheck/kinds/probabilities/kind.hpp"

#include <array>

#include "forecheck/kinds/probabilities/biased.hpp"
#include "forecheck/kinds/probabilities/classical_check.hpp"
#include "forecheck/kinds/probabilities/figures.hpp"
#include "forecheck/kinds/probabilities/segment.hpp"
#include "forecheck/stats/calibration/calibration_line.hpp"
#include "forecheck/stats/calibration/default_tests.hpp"
#include "forecheck/stats/scores/delong.hpp"
#include "forecheck/stats/scores/mean_scores.hpp"

// The scores, the other figures and the checks that only probabilities have.
namespace forecheck {
namespace {

using Figure = std::optional<double>;

template <double Corp::* Part>
Figure summed(Figures& figures) {
  double sum = 0;
  for (const Corp& event : of_classes(figures).events()) sum += event.*Part;
  return sum * figures.record().kind.brier_per_event();
}

Figure skill_of(Figures& figures) {
  const double uncertainty = *summed<&Corp::unc>(figures);
  return uncertainty > 0 ? Figure(1 - of_classes(figures).means().brier / uncertainty)
                         : std::nullopt;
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

bool is_of_one_event(Kind kind) { return kind.is_one_event(); }
bool has_likeliest(Kind kind) { return !kind.is_binary() || kind.is_top_label(); }

Figure accuracy_of(Figures& figures) {
  return figures.record().kind.is_top_label() ? of_classes(figures).events().front().base_rate
                                              : top_label(figures.scored()).accuracy;
}

Figure gini_of(Figures& figures) {
  const Figure auc = of_classes(figures).events().front().auc;
  return auc ? Figure(2 * *auc - 1) : std::nullopt;
}

Figure auc_lower_of(Figures& figures) {
  const std::optional<AucEstimate> auc = delong_auc(of_classes(figures).ranked(0));
  const std::optional<Interval> interval = auc ? auc->interval(0.05) : std::nullopt;
  return interval ? Figure(interval->lower) : std::nullopt;
}

template <double CalibrationLine::* Part>
constexpr FigureInfo of_line(std::string_view name, std::string_view meaning) {
  return {.name = name,
          .meaning = meaning,
          .source = "Cox 1958",
          .better = Better::kNeither,
          .range = {-kEndless, kEndless},
          .accepts = is_of_one_event,
          .compute =
              [](Figures& f) {
                const std::optional<CalibrationLine> line =
                    calibration_line(of_classes(f).event(0));
                return line ? Figure((*line).*Part) : std::nullopt;
              },
          .when_undefined =
              "slope and intercept need exactly two outcomes, whose forecasts vary and overlap."};
}

template <Interval LineIntervals::* Part, double Interval::* End>
constexpr FigureInfo line_end(std::string_view name) {
  FigureInfo info =
      of_line<&CalibrationLine::slope>(name, "That end of a 95% interval, by the usual test");
  info.when_undefined = "An interval for slope or intercept needs that figure, and five rounds.";
  return info.by([](Figures& f) {
    const BinaryRows& rows = of_classes(f).event(0);
    const std::optional<CalibrationLine> line = calibration_line(rows);
    const auto intervals = line ? line_intervals(rows, *line, f.rounds()) : std::nullopt;
    return intervals ? Figure((*intervals).*Part.*End) : std::nullopt;
  });
}

constexpr auto kProbabilityScores = std::to_array<FigureInfo>({
    {.name = "brier",
     .heading = "Brier",
     .meaning = "The mean squared error, summed over any categories",
     .source = "Brier 1950",
     .range = {0, 2},
     .scales_with_rate = true,
     .prominence = Prominence::kSummary,
     .compute = [](Figures& f) { return Figure(of_classes(f).means().brier); }},
    kLogScore.by([](Figures& f) { return Figure(of_classes(f).means().log); }),
    {.name = "spherical",
     .heading = "spherical",
     .meaning = "1 less that probability over the forecast's length",
     .source = "Roby 1965",
     .scales_with_rate = true,
     .compute = [](Figures& f) { return Figure(of_classes(f).means().spherical); }},
    {.name = "rps",
     .heading = "RPS",
     .meaning = "The ranked probability score, which forgives near misses",
     .source = "Epstein 1969",
     .scales_with_rate = true,
     .prominence = Prominence::kSentence,
     .accepts = [](Kind kind) { return kind.is_one_event() || kind.is_ordinal(); },
     .redundant = [](Kind kind) { return !kind.is_ordinal(); },
     .compute = [](Figures& f) { return Figure(of_classes(f).means().rps); },
     .when_undefined = "rps needs categories that have an order."},
    kMcb.by(summed<&Corp::mcb>),
    kDsc.by(summed<&Corp::dsc>),
    kUnc.by(summed<&Corp::unc>),
    kSkill.by(skill_of),
    kBaselineSkill.by([](Figures& f) { return baseline_skill(f.scored()); }),
    {.name = "auc",
     .heading = "AUC",
     .meaning = "The chance that an event was forecast above a non-event",
     .source = "Bamber 1975",
     .better = Better::kHigher,
     .prominence = Prominence::kSummary,
     .accepts = is_of_one_event,
     .compute = [](Figures& f) { return of_classes(f).events().front().auc; },
     .when_undefined = "auc needs exactly two outcomes, both of which happened."},
    {.name = "accuracy",
     .heading = "accuracy",
     .meaning = "The share of rows whose likeliest category happened",
     .better = Better::kHigher,
     .prominence = Prominence::kSentence,
     .accepts = has_likeliest,
     .compute = accuracy_of,
     .when_undefined = "accuracy needs forecasts of categories."},
});

constexpr auto kProbabilityFigures = std::to_array<FigureInfo>({
    {.name = "ece",
     .heading = "ECE",
     .meaning =
         "The expected calibration error, on ten bins; with more classes than two, their mean",
     .source = "Naeini, Cooper and Hauskrecht 2015",
     .compute = [](Figures& f) { return of_classes(f).ece(); },
     .takes_counts = true},
    {.name = "top_label_ece",
     .meaning = "The same for the probability of each row's likeliest category",
     .source = "Guo, Pleiss, Sun and Weinberger 2017",
     .accepts = has_likeliest,
     .compute =
         [](Figures& f) {
           return f.record().kind.is_top_label() ? of_classes(f).ece() : top_label(f.scored()).ece;
         },
     .when_undefined = "top_label_ece needs forecasts of categories."},
    {.name = "gini",
     .meaning = "The accuracy ratio: 2 auc - 1",
     .better = Better::kHigher,
     .range = {-1, 1},
     .accepts = is_of_one_event,
     .compute = gini_of,
     .when_undefined = "gini needs exactly two outcomes, both of which happened.",
     .takes_counts = true},
    {.name = "auc_lower",
     .meaning = "The lower end of a 95% interval for auc, if rows are independent",
     .source = "DeLong, DeLong and Clarke-Pearson 1988",
     .better = Better::kHigher,
     .accepts = is_of_one_event,
     .compute = auc_lower_of,
     .when_undefined = "auc_lower needs exactly two outcomes, and 10 rows of each.",
     .takes_counts = true},
    of_line<&CalibrationLine::slope>(
        "slope", "Of a logistic fit to the forecasts' log odds: under 1 if they are too extreme"),
    of_line<&CalibrationLine::intercept>("intercept", "Of that fit: 0 for the truth"),
    line_end<&LineIntervals::slope, &Interval::lower>("slope_lower"),
    line_end<&LineIntervals::slope, &Interval::upper>("slope_upper"),
    line_end<&LineIntervals::intercept, &Interval::lower>("intercept_lower"),
    line_end<&LineIntervals::intercept, &Interval::upper>("intercept_upper"),
    {.name = "jeffreys_min_p",
     .meaning = "The least one-sided Jeffreys p-value of any grade with an event; small if too low",
     .source = "Brown, Cai and DasGupta 2001",
     .better = Better::kHigher,
     .accepts = is_of_one_event,
     .compute = [](Figures& f) { return Figure(least_jeffreys_p(f.scored())); },
     .when_undefined = "jeffreys_min_p needs exactly two outcomes.",
     .takes_counts = true},
    p_value<Classical::kHosmerLemeshow>(
        "hosmer_lemeshow_p",
        "hosmer_lemeshow_p is undefined when too few outcomes are expected to fill a group."),
    p_value<Classical::kSpiegelhalter>(
        "spiegelhalter_p", "spiegelhalter_p is undefined when every forecast is 0, 1/2 or 1."),
    p_value<Classical::kKuiper>("kuiper_p", "kuiper_p is undefined when every forecast is 0 or 1."),
    p_value<Classical::kKs>("ks_p", "ks_p is undefined when every forecast is 0 or 1."),
});

template <Classical Test>
constexpr CheckInfo classical_check(std::string_view name, std::string_view meaning,
                                    std::string_view source) {
  return {.name = name,
          .meaning = meaning,
          .source = source,
          .guarantee = Guarantee::kApproximate,
          .make = at_level<ClassicalCheck, Test>};
}

constexpr auto kProbabilityChecks = std::to_array<CheckInfo>({
    {.name = "biased",
     .meaning =
         "Does better than anyone could against a fair coin (Chung, Lui and Pass, Theorem 19)",

     .guarantee = Guarantee::kOneLook,
     .accepts = [](const Record& record) { return record.kind.is_one_event(); },
     .make = [](double level) -> std::unique_ptr<Check> {
       return std::make_unique<BiasedCheck>(std::nullopt, level);
     },
     .label = "beats a coin"},
    {.name = "segment",
     .meaning =
         "Each segment's first forecast is near its frequency (Chung, Lui and Pass, Theorem 29)",

     .guarantee = Guarantee::kOneLook,
     .better = Better::kLower,
     .accepts =
         [](const Record& record) {
           return record.kind.is_one_event() && !record.frame.segments.empty();
         },
     .make = [](double) -> std::unique_ptr<Check> { return std::make_unique<SegmentCheck>(); }},
    classical_check<Classical::kHosmerLemeshow>("hosmer_lemeshow",
                                                "Chi-squared test of calibration in ten groups",
                                                "Hosmer and Lemeshow 1980"),
    classical_check<Classical::kSpiegelhalter>(
        "spiegelhalter", "Z test that the Brier score is what the forecasts imply",
        "Spiegelhalter 1986"),
    classical_check<Classical::kKuiper>("kuiper",
                                        "Range of the errors cumulated in order of forecast",
                                        "Arrieta-Ibarra et al. 2022"),
    classical_check<Classical::kKs>(
        "ks", "Largest magnitude of the errors cumulated in order of forecast",
        "Arrieta-Ibarra et al. 2022"),
});

}  // namespace

const KindInfo& ProbabilityKind::info() const {
  static constexpr KindInfo kInfo = {
      .scores = kProbabilityScores,
      .other_figures = kProbabilityFigures,
      .checks = kProbabilityChecks,
      .constant = "the base rate",
      .when_rough = "Too few outcomes are expected for an approximate p-value.",
      .most_decoy_rows = 100'000};
  return kInfo;
}

}  // namespace forecheck
