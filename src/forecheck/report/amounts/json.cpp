#include "forecheck/report/amounts/json.hpp"

#include <fmt/core.h>

#include <array>

#include "forecheck/report/amounts/parts.hpp"

namespace forecheck::report {
namespace {

Json light_json(const amount::TrafficLight& light) {
  constexpr std::array kZones = {"green", "yellow", "red"};
  return {{"rows", light.rows},
          {"misses", light.misses},
          {"zone", kZones.at(static_cast<std::size_t>(light.zone))}};
}

Json ratio_json(const std::optional<ClassicalTest>& test) {
  return test ? Json{{"statistic", test->statistic}, {"p_value", test->p_value}} : Json();
}

}  // namespace

void add_amount_scores(const ForecasterResult& forecaster, Json& json) {
  json["scores"]["coverage"] = json["form"] = json["histogram"] = nullptr;
  if (!forecaster.scores) return;
  const auto& [form, ranks] = *forecaster.scores->of_amounts;
  Json& coverage = json["scores"]["coverage"] = Json::object();
  for (const amount::Coverage& interval : ranks.coverage)
    coverage[fmt::format("{:.6g}", interval.nominal)] = interval.observed;
  const std::string type = form.is_ensemble() ? "ensemble" : "quantiles";
  json["form"] = {{"type", form.is_distribution() ? form_words(form) : type},
                  {"levels", when(form.is_quantiles(), form.levels)},
                  {"members", when(form.is_ensemble(), form.width)}};
  json["histogram"] = {{"edges", ranks.edges}, {"shares", ranks.shares}};
}

void add_amount_findings(const ForecasterResult& forecaster, Json& json) {
  json["backtests"] = nullptr;
  if (!forecaster.findings) return;
  const AmountFindings& findings = *forecaster.findings->of_amounts;
  const amount::Backtests& tests = findings.backtests;
  const Form& form = forecaster.scores->of_amounts->form;
  json["calibration"].update({{"largest_term", name_of(findings.largest_wager.fault)},
                              {"ece", nullptr},
                              {"expected", tests.allowed * static_cast<double>(forecaster.rows)},
                              {"observed", tests.misses}});
  const Interval levels = amount::watched_levels(form);
  json["backtests"] = {
      {"levels", {levels.lower, levels.upper}},
      {"misses", tests.misses},
      {"ties", tests.ties},
      {"rough", tests.rough},
      {"kupiec", ratio_json(tests.kupiec)},
      {"independence", ratio_json(tests.independence)},
      {"christoffersen", ratio_json(tests.conditional_coverage)},
      {"traffic_light", when(form.is_value_at_risk(), light_json(tests.latest))},
      {"traffic_lights", form.is_value_at_risk() ? each(tests.years, light_json) : Json::array()}};
}

}  // namespace forecheck::report
