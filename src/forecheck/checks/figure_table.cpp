#include "forecheck/checks/figure_table.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "forecheck/checks/amount_figures.hpp"
#include "forecheck/checks/backtest.hpp"
#include "forecheck/checks/classical.hpp"
#include "forecheck/checks/figures.hpp"
#include "forecheck/stats/calibration_line.hpp"
#include "forecheck/stats/default_tests.hpp"
#include "forecheck/stats/delong.hpp"
#include "forecheck/stats/top_label.hpp"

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

Figure stable_log_e(Figures& figures) {
  if (!figures.record().frame.timing.ordered) return std::nullopt;
  return figures.stability().evidence.log_e;
}

constexpr FigureInfo log_e(std::string_view name, Better better, Figure (*compute)(Figures&)) {
  return {.name = name,
          .meaning = "The logarithm of the e-value of the check of that name",
          .better = better,
          .range = {-kEndless, kEndless},
          .compute = compute,
          .of_amounts = compute};
}

template <Figure amount::MeanLosses::* Loss>
Figure mean_loss(Figures& figures) {
  return figures.amounts().means().*Loss;
}

template <Figure amount::MeanLosses::* Loss>
constexpr FigureInfo amount_score(std::string_view name, std::string_view heading,
                                  std::string_view meaning, std::string_view source,
                                  std::string_view when_undefined,
                                  Prominence prominence = Prominence::kTable) {
  return {.name = name,
          .heading = heading,
          .meaning = meaning,
          .source = source,
          .range = {0, kEndless},
          .scales_with_rate = true,
          .prominence = prominence,
          .of_amounts = mean_loss<Loss>,
          .when_undefined = when_undefined};
}

/// A function of an amount's WIS or CRPS: as given, once recalibrated, and for climatology.
template <Figure (*Part)(double given, double recalibrated, double constant)>
Figure of_split(Figures& figures) {
  const std::optional<amount::Recalibrated>& split = figures.amounts().split();
  return split ? Part(figures.amounts().means().main(), split->loss, split->constant_loss)
               : std::nullopt;
}
Figure split_mcb(double given, double recalibrated, double /*constant*/) {
  return given - recalibrated;
}
Figure split_dsc(double /*given*/, double recalibrated, double constant) {
  return constant - recalibrated;
}
Figure split_unc(double /*given*/, double /*recalibrated*/, double constant) { return constant; }
Figure split_skill(double given, double /*recalibrated*/, double constant) {
  return constant > 0 ? Figure(1 - given / constant) : std::nullopt;
}
bool is_of_amounts(Kind kind) { return kind.is_amount(); }
Figure count_rows(Figures& figures) { return static_cast<double>(figures.scored().rows()); }

template <int Percent>
constexpr FigureInfo coverage_at(std::string_view name) {
  return {.name = name,
          .meaning = "The share of amounts inside that central interval, ends included",
          .better = Better::kNeither,
          .of_amounts = [](Figures& f) { return f.amounts().coverage(Percent / 100.0); },
          .when_undefined = "A coverage needs forecasts of amounts that have that interval."};
}

template <Backtest Test>
constexpr FigureInfo backtest_p(std::string_view name) {
  return {.name = name,
          .meaning = "The p-value of the check of that name",
          .better = Better::kHigher,
          .of_amounts = [](Figures& f) { return BacktestCheck(Test).judge(f).p_value; },
          .is_rough = [](Figures& f) { return BacktestCheck(Test).judge(f).rough; },
          .when_undefined = "A backtest needs forecasts of amounts, in time order."};
}

bool is_of_one_event(Kind kind) { return kind.is_one_event(); }
bool is_of_categories(Kind kind) { return !kind.is_binary(); }

Figure gini_of(Figures& figures) {
  const Figure auc = figures.events().front().auc;
  return auc ? Figure(2 * *auc - 1) : std::nullopt;
}

Figure auc_lower_of(Figures& figures) {
  const std::optional<AucEstimate> auc = delong_auc(figures.ranked(0));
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
                const std::optional<CalibrationLine> line = calibration_line(f.event(0));
                return line ? Figure((*line).*Part) : std::nullopt;
              },
          .when_undefined =
              "slope and intercept need exactly two outcomes, whose forecasts vary and overlap."};
}

constexpr std::string_view kWis = "Bracher, Ray, Gneiting and Reich 2021";
constexpr std::string_view kNeedsMirrors = "The parts of wis need quantiles at mirrored levels.";
constexpr std::string_view kNeedsSplit =
    "For amounts, mcb, dsc and unc need at most a million quantiles.";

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
    {.name = "wis",
     .heading = "WIS",
     .meaning = "The weighted interval score: twice the pinball loss",
     .source = kWis,
     .range = {0, kEndless},
     .scales_with_rate = true,
     .prominence = Prominence::kSummary,
     .of_amounts =
         [](Figures& f) {
           return f.amounts().means().pinball ? Figure(f.amounts().means().main()) : std::nullopt;
         },
     .when_undefined = "wis needs quantiles."},
    amount_score<&amount::MeanLosses::dispersion>(
        "dispersion", "width", "The part of wis that is due to the intervals' width", kWis,
        kNeedsMirrors),
    amount_score<&amount::MeanLosses::overprediction>(
        "overprediction", "over", "The part of wis that is due to forecasting too high", kWis,
        kNeedsMirrors),
    amount_score<&amount::MeanLosses::underprediction>(
        "underprediction", "under", "The part of wis that is due to forecasting too low", kWis,
        kNeedsMirrors),
    {.name = "pinball",
     .heading = "pinball",
     .phrase = "pinball loss",
     .meaning = "The quantile loss, as a mean over the levels",
     .source = "Koenker and Bassett 1978",
     .range = {0, kEndless},
     .scales_with_rate = true,
     .prominence = Prominence::kSentence,
     .of_amounts = mean_loss<&amount::MeanLosses::pinball>,
     .when_undefined = "pinball needs quantiles."},
    amount_score<&amount::MeanLosses::crps>(
        "crps", "CRPS", "The continuous ranked probability score", "Matheson and Winkler 1976",
        "crps needs an ensemble or a distribution.", Prominence::kSummary),
    amount_score<&amount::MeanLosses::crps_fair>(
        "crps_fair", "fair CRPS", "The crps that an ensemble would have with endless members",
        "Ferro 2014", "crps_fair needs ensembles of two members or more.", Prominence::kSentence),
    amount_score<&amount::MeanLosses::median_error>(
        "ae_median", "MAE", "The mean absolute error of the forecasts' median", "",
        "ae_median needs forecasts of amounts that have a median.", Prominence::kSentence),
    {.name = "log",
     .heading = "log",
     .phrase = "log score",
     .meaning = "The mean of -ln(the probability or density given to what happened)",
     .source = "Good 1952",
     .range = {0, kEndless},
     .scales_with_rate = true,
     .prominence = Prominence::kSentence,
     .compute = [](Figures& f) { return Figure(f.means().log); },
     .of_amounts = mean_loss<&amount::MeanLosses::log>,
     .when_undefined = "log needs probabilities or a distribution."},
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
     .meaning =
         "Miscalibration: the Brier score, WIS or CRPS that recalibrating in hindsight would save",
     .source = kCorp,
     .range = {0, 2},
     .scales_with_rate = true,
     .redundant = is_of_amounts,
     .compute = summed<&Corp::mcb>,
     .of_amounts = of_split<split_mcb>,
     .when_undefined = kNeedsSplit},
    {.name = "dsc",
     .heading = "DSC",
     .meaning = "Discrimination: what the recalibrated forecasts gain on the base rate",
     .source = kCorp,
     .better = Better::kHigher,
     .scales_with_rate = true,
     .redundant = is_of_amounts,
     .compute = summed<&Corp::dsc>,
     .of_amounts = of_split<split_dsc>,
     .when_undefined = kNeedsSplit},
    {.name = "unc",
     .heading = "UNC",
     .meaning = "Uncertainty: that score of the base rate, or of climatology",
     .source = kCorp,
     .better = Better::kNeither,
     .scales_with_rate = true,
     .redundant = is_of_amounts,
     .compute = summed<&Corp::unc>,
     .of_amounts = of_split<split_unc>,
     .when_undefined = kNeedsSplit},
    {.name = "skill",
     .heading = "skill",
     .meaning = "1 - that score / unc",
     .better = Better::kHigher,
     .range = {-kEndless, 1},
     .prominence = Prominence::kSentence,
     .compute = skill_of,
     .of_amounts = of_split<split_skill>,
     .when_undefined = "skill is undefined when only one outcome happened."},
    {.name = "baseline_skill",
     .heading = "vs baseline",
     .phrase = "skill against the baseline",
     .meaning = "1 - that score / the baseline's, on the rows that both forecast",
     .better = Better::kHigher,
     .range = {-kEndless, 1},
     .prominence = Prominence::kSentence,
     .compute = [](Figures& f) { return baseline_skill(f.scored()); },
     .of_amounts = [](Figures& f) { return f.amounts().baseline_skill(); },
     .when_undefined = "baseline_skill needs a baseline that is not perfect."},
    {.name = "auc",
     .heading = "AUC",
     .meaning = "The chance that an event was forecast above a non-event",
     .source = "Bamber 1975",
     .better = Better::kHigher,
     .prominence = Prominence::kSummary,
     .accepts = is_of_one_event,
     .compute = [](Figures& f) { return f.events().front().auc; },
     .when_undefined = "auc needs exactly two outcomes, both of which happened."},
    {.name = "accuracy",
     .heading = "accuracy",
     .meaning = "The share of rows whose likeliest category happened",
     .better = Better::kHigher,
     .prominence = Prominence::kSentence,
     .accepts = is_of_categories,
     .compute = [](Figures& f) { return Figure(top_label(f.scored()).accuracy); },
     .when_undefined = "accuracy needs forecasts of categories."},

    {.name = "rows",
     .meaning = "The rows that have a forecast",
     .better = Better::kNeither,
     .range = {1, kEndless},
     .compute = count_rows,
     .of_amounts = count_rows},
    coverage_at<50>("coverage_50"),
    coverage_at<80>("coverage_80"),
    coverage_at<90>("coverage_90"),
    coverage_at<95>("coverage_95"),
    {.name = "miss_rate",
     .meaning = "The share of amounts beyond a lone quantile, or the interval nearest 90%",
     .better = Better::kNeither,
     .of_amounts =
         [](Figures& f) {
           return Figure(static_cast<double>(f.amounts().backtests().misses) / *count_rows(f));
         },
     .when_undefined = "miss_rate needs forecasts of amounts."},
    {.name = "traffic_light",
     .meaning = "Basel's zone for the last 250 rows: 0 is green, 1 yellow and 2 red",
     .range = {0, 2},
     .of_amounts =
         [](Figures& f) {
           return Figure(static_cast<double>(f.amounts().backtests().latest.zone));
         },
     .when_undefined = "traffic_light needs forecasts of amounts."},
    backtest_p<Backtest::kKupiec>("kupiec_p"),
    backtest_p<Backtest::kChristoffersen>("christoffersen_p"),
    {.name = "ece",
     .heading = "ECE",
     .meaning =
         "The expected calibration error, on ten bins; with more classes than two, their mean",
     .source = "Naeini, Cooper and Hauskrecht 2015",
     .compute = [](Figures& f) { return f.ece(); }},
    {.name = "top_label_ece",
     .meaning = "The same for the probability of each row's likeliest category",
     .source = "Guo, Pleiss, Sun and Weinberger 2017",
     .accepts = is_of_categories,
     .compute = [](Figures& f) { return Figure(top_label(f.scored()).ece); },
     .when_undefined = "top_label_ece needs forecasts of categories."},
    {.name = "gini",
     .meaning = "The accuracy ratio: 2 auc - 1",
     .better = Better::kHigher,
     .range = {-1, 1},
     .accepts = is_of_one_event,
     .compute = gini_of,
     .when_undefined = "gini needs exactly two outcomes, both of which happened."},
    {.name = "auc_lower",
     .meaning = "The lower end of a 95% interval for auc, if rows are independent",
     .source = "DeLong, DeLong and Clarke-Pearson 1988",
     .better = Better::kHigher,
     .accepts = is_of_one_event,
     .compute = auc_lower_of,
     .when_undefined = "auc_lower needs exactly two outcomes, and 10 rows of each."},
    of_line<&CalibrationLine::slope>(
        "slope", "Of a logistic fit to the forecasts' log odds: under 1 if they are too extreme"),
    of_line<&CalibrationLine::intercept>("intercept", "Of that fit: 0 for the truth"),
    {.name = "jeffreys_min_p",
     .meaning = "The least one-sided Jeffreys p-value of any grade with an event; small if too low",
     .source = "Brown, Cai and DasGupta 2001",
     .better = Better::kHigher,
     .accepts = is_of_one_event,
     .compute = [](Figures& f) { return Figure(least_jeffreys_p(f.scored())); },
     .when_undefined = "jeffreys_min_p needs exactly two outcomes."},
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
    {.name = "stable_log_e",
     .meaning = "ln E of the check stable",
     .range = {-kEndless, kEndless},
     .compute = stable_log_e,
     .of_amounts = stable_log_e,
     .when_undefined = "stable_log_e needs rows that are in order of time."},
});

}  // namespace

std::optional<double> FigureInfo::of(Figures& figures) const {
  if (!suits(figures.record().kind) || figures.scored().rows() == 0) return std::nullopt;
  return (figures.record().kind.is_amount() ? of_amounts : compute)(figures);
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
