#include "forecheck/kinds/amounts/kind.hpp"

#include <array>

#include "forecheck/kinds/amounts/figures.hpp"
#include "forecheck/kinds/amounts/miss_check.hpp"

// The scores, the other figures and the checks that only forecasts of amounts have.
namespace forecheck {
namespace {

using Figure = std::optional<double>;

template <Figure amount::MeanLosses::* Loss>
Figure mean_loss(Figures& figures) {
  return of_amounts(figures).means().*Loss;
}

/// A point's would only repeat its MAE.
template <Figure amount::MeanLosses::* Loss>
Figure unless_point(Figures& figures) {
  return of_amounts(figures).form().is_point ? std::nullopt : mean_loss<Loss>(figures);
}

template <Figure amount::SeriesScores::* Score>
constexpr FigureInfo scaled_score(std::string_view name, std::string_view heading,
                                  std::string_view meaning) {
  return {.name = name,
          .heading = heading,
          .meaning = meaning,
          .source = "Hyndman and Koehler 2006",
          .range = {0, kEndless},
          .prominence = name == "rmsse" ? Prominence::kJson : Prominence::kSentence,
          .compute = [](Figures& f) { return of_amounts(f).series().*Score; },
          .when_undefined =
              "A scaled score needs a backtest or a stated season, and over a season of history."};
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
          .compute = unless_point<Loss>,
          .when_undefined = when_undefined};
}

template <Figure LossSplit::* Part>
Figure of_split(Figures& figures) {
  return of_amounts(figures).split().*Part;
}

bool always(Kind /*kind*/) { return true; }

template <int Percent>
constexpr FigureInfo coverage_at(std::string_view name) {
  return {.name = name,
          .meaning = "The share of amounts inside that central interval, ends included",
          .better = Better::kNeither,
          .compute = [](Figures& f) { return of_amounts(f).coverage(Percent / 100.0); },
          .when_undefined = "A coverage needs forecasts of amounts that have that interval."};
}

template <MissTest Test>
constexpr FigureInfo miss_p(std::string_view name) {
  return {.name = name,
          .meaning = "The p-value of the check of that name",
          .better = Better::kHigher,
          .compute = [](Figures& f) { return MissCheck(Test).judge(f).p_value; },
          .is_rough = [](Figures& f) { return MissCheck(Test).judge(f).rough; },
          .when_undefined = "A backtest needs forecasts of amounts, in time order."};
}

constexpr std::string_view kWis = "Bracher, Ray, Gneiting and Reich 2021";
constexpr std::string_view kNeedsMirrors = "The parts of wis need quantiles at mirrored levels.";

template <Figure amount::MeanLosses::* Loss>
constexpr FigureInfo of_median(std::string_view name, std::string_view heading,
                               std::string_view meaning,
                               Prominence prominence = Prominence::kJson) {
  return amount_score<Loss>(name, heading, meaning, "",
                            "It needs forecasts of amounts that have a median.", prominence)
      .by(mean_loss<Loss>);
}

constexpr FigureInfo bias() {
  FigureInfo score = of_median<&amount::MeanLosses::bias>(
      "bias", "bias", "The mean of the point or the median, less the outcome");
  score.better = Better::kNeither;
  score.range.lower = -kEndless;
  return score;
}

/// A density's logarithm does not grow with the amount.
constexpr FigureInfo log_density() {
  FigureInfo score = kLogScore.by(mean_loss<&amount::MeanLosses::log>);
  score.scales_with_rate = false;
  return score;
}

constexpr auto kAmountScores = std::to_array<FigureInfo>({
    amount_score<&amount::MeanLosses::wis>("wis", "WIS",
                                           "The weighted interval score: twice the pinball loss",
                                           kWis, "wis needs quantiles.", Prominence::kSummary),
    amount_score<&amount::MeanLosses::dispersion>(
        "dispersion", "spread", "The part of wis that is due to the intervals' width", kWis,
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
     .compute = unless_point<&amount::MeanLosses::pinball>,
     .when_undefined = "pinball needs quantiles."},
    amount_score<&amount::MeanLosses::crps>(
        "crps", "CRPS", "The continuous ranked probability score", "Matheson and Winkler 1976",
        "crps needs an ensemble or a distribution.", Prominence::kSummary),
    amount_score<&amount::MeanLosses::crps_fair>(
        "crps_fair", "fair CRPS", "The crps that an ensemble would have with endless members",
        "Ferro 2014", "crps_fair needs ensembles of two members or more.", Prominence::kSentence),
    of_median<&amount::MeanLosses::median_error>(
        "mae", "MAE", "The mean absolute error of the point, or of the median",
        Prominence::kSentence),
    of_median<&amount::MeanLosses::median_error>("ae_median", "MAE", "The same, as hubs call it"),
    of_median<&amount::MeanLosses::root_squared_error>("rmse", "RMSE",
                                                       "The root of its mean squared error"),
    bias(),
    scaled_score<&amount::SeriesScores::mase>(
        "mase", "MASE", "mae, over that of repeating the last season in each series' history"),
    scaled_score<&amount::SeriesScores::rmsse>("rmsse", "RMSSE", "The same for rmse"),
    scaled_score<&amount::SeriesScores::scaled_loss>("scaled_wis", "scaled",
                                                     "wis or crps, over the scale of mase"),
    log_density(),
    kMcb.by(of_split<&LossSplit::mcb>, always),
    kDsc.by(of_split<&LossSplit::dsc>, always),
    kUnc.by(of_split<&LossSplit::unc>, always),
    kSkill.by(of_split<&LossSplit::skill>),
    kBaselineSkill.by([](Figures& f) { return of_amounts(f).baseline_skill(); }),
});

constexpr auto kAmountFigures = std::to_array<FigureInfo>({
    coverage_at<50>("coverage_50"),
    coverage_at<80>("coverage_80"),
    coverage_at<90>("coverage_90"),
    coverage_at<95>("coverage_95"),
    {.name = "miss_rate",
     .meaning = "The share of amounts beyond a lone quantile, or the interval nearest 90%",
     .better = Better::kNeither,
     .compute =
         [](Figures& f) {
           return Figure(static_cast<double>(of_amounts(f).miss_tests().misses) /
                         static_cast<double>(f.scored().rows()));
         },
     .when_undefined = "miss_rate needs forecasts of amounts."},
    {.name = "traffic_light",
     .meaning =
         "Basel's zone for the last 250 days, of the worst series: 0 is green, 1 yellow and 2 red",
     .range = {0, 2},
     .compute =
         [](Figures& f) {
           if (!MissCheck(MissTest::kTrafficLight).judge(f).statistic) return Figure();
           return Figure(
               std::max(0.0, static_cast<double>(of_amounts(f).miss_tests().latest.zone) - 1));
         },
     .when_undefined = "traffic_light needs a lone quantile, and 250 days of each series."},
    miss_p<MissTest::kKupiec>("kupiec_p"),
    miss_p<MissTest::kChristoffersen>("christoffersen_p"),
});

template <MissTest Test>
constexpr CheckInfo miss_check(std::string_view name, std::string_view meaning,
                               std::string_view source) {
  return {.name = name,
          .meaning = meaning,
          .source = source,
          .guarantee = Guarantee::kApproximate,
          .better = Better::kLower,
          .accepts =
              [](const Record& record) {
                const Form& form = record.amounts.forecasts.form();
                return Test == MissTest::kTrafficLight ? form.is_value_at_risk() : !form.is_point;
              },
          .make = at_level<MissCheck, Test>};
}

constexpr auto kAmountChecks = std::to_array<CheckInfo>({
    miss_check<MissTest::kKupiec>("kupiec", "An amount misses as often as it should",
                                  "Kupiec 1995"),
    miss_check<MissTest::kChristoffersen>("christoffersen",
                                          "It does so, and one miss does not foretell another",
                                          "Christoffersen 1998"),
    miss_check<MissTest::kTrafficLight>(
        "traffic_light",
        "A value at risk is in the green zone over the last 250 days of each series",
        "Basel Committee 1996"),
});

}  // namespace

const KindInfo& AmountKind::info() const {
  // Each decoy needs a copy of its own, so they forecast fewer rows than decoys of classes do.
  static constexpr KindInfo kInfo = {
      .scores = kAmountScores,
      .other_figures = kAmountFigures,
      .checks = kAmountChecks,
      .constant = "climatology",
      .when_rough =
          "The p-value would mislead, since rows overlap or outcomes tie with the quantiles.",
      .most_decoy_rows = 20'000,
      .decoy_figure = "miss_rate"};
  return kInfo;
}

}  // namespace forecheck
