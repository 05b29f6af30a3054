#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <string>

#include "forecheck/checks/figure_table.hpp"
#include "forecheck/checks/kind.hpp"
#include "support/program.hpp"
#include "support/simulated.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

using Json = nlohmann::json;

/// Three classes, wide and long, and whether the last of them happened.
std::string table_of_every_kind(std::size_t rows) {
  RandomStream coins(kSeed, Purpose::kSource);
  const OwnedRecord record = categorical_record(coins, rows, 3);
  std::string table = "day,label,p,a,b,c,not_c,even,three,two\n";
  for (std::size_t row = 0; row < rows; ++row) {
    const auto p = record.view().forecast(row);
    const Outcome y = record.outcomes[row];
    for (std::size_t k = 0; k < 3; ++k) {
      table += fmt::format("{},{},{},{},{},{},{},0.5,{},{}\n", row, "abc"[k], p[k], p[0], p[1],
                           p[2], 1 - p[2], "abc"[y], y == 2 ? "yes" : "no");
    }
  }
  return table;
}

/// Where the JSON of an audit has a figure.
Json reported(const Json& forecaster, const std::string& name) {
  const std::map<std::string, std::string> places = {
      {"rows", "/rows"},
      {"ece", "/calibration/ece"},
      {"top_label_ece", "/calibration/top_label_ece"},
      {"knowledge_log_e", "/knowledge/log_e"},
      {"beats_base_rate_log_e", "/knowledge/beats_base_rate/log_e"},
      {"stable_log_e", "/stable/log_e"},
      {"calibration_log_e", "/calibration/log_e"}};
  const Json& auc = forecaster.at("scores").at("auc");
  if (name == "gini") return auc.is_null() ? auc : Json(2 * auc.get<double>() - 1);
  // With more classes the report fits a line to the worst of them, and a rule to none.
  if (name.starts_with("slope") || name.starts_with("intercept") || name.starts_with("ratio"))
    return forecaster.at("events").size() > 1 ? Json() : forecaster.at("calibration").at(name);
  if (places.contains(name)) return forecaster.at(Json::json_pointer(places.at(name)));
  for (const Json& check : forecaster.at("checks")) {
    if (check.at("name").get<std::string>() + "_p" == name) return check.at("p_value");
  }
  return forecaster.at("scores").at(name);
}

class EveryKind : public testing::TestWithParam<const char*> {};

TEST_P(EveryKind, ARuleReadsEachFigureAsItIsReported) {
  for (const std::size_t rows : {8, 200}) {  // On 8 rows the p-values are too rough to report.
    const TempFile file("kinds.csv", table_of_every_kind(rows));
    const auto audited = [&](const std::string& rule) {
      const std::string command = fmt::format(
          "forecheck audit kinds.csv --time day {} --rule '{}' --json", GetParam(), rule);
      return run_shell(command, file.folder()).json().at("forecasters").at(0);
    };
    const Json forecaster = audited("true");
    const KindInfo& own = kind_of(Kind::binary()).info();
    for (const FigureInfo& figure : figure_table()) {
      if (std::ranges::count(own.scores, figure.name, &FigureInfo::name) +
                  std::ranges::count(own.other_figures, figure.name, &FigureInfo::name) ==
              0 &&
          !figure.name.ends_with("log_e") && !figure.name.starts_with("ratio") &&
          figure.name != "rows")
        continue;  // It is for amounts alone.
      if (figure.name == "auc_lower" || figure.name == "jeffreys_min_p")
        continue;  // Not an audit's.

      const Json value = reported(forecaster, std::string(figure.name));
      const std::string rule = fmt::format("math.abs({} - ({})) < 1e-12", figure.name,
                                           value.is_null() ? "0" : value.dump());
      EXPECT_EQ(audited(rule).at("checks").back().at("passed"),
                value.is_null() ? Json() : Json(true))
          << rule << " on " << rows << " rows";
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Figures, EveryKind,
    testing::Values("--where label=a --forecast c --outcome two",
                    "--where label=a --forecast c --baseline even --outcome two",
                    "--where label=a --categories no=not_c,yes=c --outcome two",
                    "--where label=a --categories a,b,c --outcome three",
                    "--event day --category label --forecast p --outcome three"));

}  // namespace
}  // namespace forecheck
