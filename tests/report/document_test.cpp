#include "forecheck/document/document.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <limits>
#include <string>

#include "forecheck/checks/findings.hpp"
#include "forecheck/checks/kind.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string page_of(const Document& document, Caller caller = Caller::kCommandLine) {
  const std::string page = render_html(document, {}, caller);
  const std::size_t start = page.find("<body>");
  return page.substr(start, page.find("<footer>") - start);
}

Chart one_dot(const std::string& label) {
  return {"title", {"x"}, {"y"}, {{"dots", Mark::kDots, Ink::kBlue, {{0.123456, 2, label}}}}};
}

TEST(Document, EachMediumShowsItsOwnSectionsBlocksAndWords) {
  Document document{"Test", "subject", either("LOUD", "Calm.")};
  document.section("Shared")
      .add("one" + text_only(" t" + page_only("never")) + page_only(" p"), Spacing::kUnder)
      .add_detail(Paragraph{"detail"})
      .add_brief(List{{"brief"}}, Spacing::kInset)
      .add(Charts{"caption", {one_dot("")}});
  document.detail("Aside").add("inner");
  document.list("Empty", {});

  EXPECT_EQ(render_text(document, {}), "subject\n\nLOUD\n\nShared\n  one t\n\n  - brief\n");
  const std::string page = page_of(document);
  for (const char* shown :
       {"<h1>Calm.<", ">one p<", ">detail<", ">caption<", ">Aside<", ">inner<"}) {
    EXPECT_THAT(page, HasSubstr(shown));
  }
  for (const char* hidden : {"LOUD", "never", "brief", "Empty"}) {
    EXPECT_THAT(page, Not(HasSubstr(hidden)));
  }
}

TEST(Document, OptionsAreSpelledForTheCallerBeforeColumnsAreLinedUp) {
  Document document{"Test"};
  document.section().add(Table{{{"⟦--time COL⟧", {{"a"}}}, {"n", {{"1"}}}}});
  document.detail("").add(Charts{"", {one_dot("⟦--time COL⟧")}});
  EXPECT_EQ(render_text(document, Caller::kCommandLine), "--time COL  n\na           1\n");
  EXPECT_EQ(render_text(document, Caller::kPython), "time=\"COL\"  n\na           1\n");
  EXPECT_THAT(page_of(document, Caller::kPython),
              AllOf(HasSubstr("time="), Not(HasSubstr("--time"))));
  EXPECT_THAT(render_charts(document, Caller::kPython), HasSubstr("time="));
}

TEST(Document, APrintableNameIsNeverMarkup) {
  const std::string name = printable(page_only("a") + text_only("b") + "⟦--c⟧ 10^7 to 1");
  for (const Medium medium : {Medium::kText, Medium::kPage}) {
    EXPECT_EQ((Audience{medium, Caller::kPython}.reads(name)), name);
  }
}

TEST(Document, OnlyAPageRaisesAnExponent) {
  Document document{"Test"};
  document.section().add(Table{.columns = {{"odds", {odds_words(317.04), {"second"}}}}});
  EXPECT_EQ(render_text(document, {}), "odds\n10^137 to 1\nsecond\n");
  EXPECT_THAT(page_of(document), HasSubstr("10¹³⁷ to 1"));
}

TEST(Document, ChartsComeAsDataUnderTheirHeadings) {
  Chart chart = one_dot("label");
  chart.traces[0].points.push_back({1, std::numeric_limits<double>::infinity()});
  chart.traces[0].points.push_back({1e-320, 3});
  Document document{"Test"};
  document.detail("Heading").add(Charts{"", {chart, chart, chart}}).add(Charts{"", {chart}});

  const auto groups = nlohmann::json::parse(render_charts(document, {}));
  ASSERT_EQ(groups.size(), 2U);
  EXPECT_EQ(groups[0]["heading"], "Heading");
  EXPECT_EQ(groups[0]["columns"], 2);
  EXPECT_EQ(groups[1]["heading"], "");
  const auto& points = groups[1]["charts"][0]["series"][0]["points"];
  ASSERT_EQ(points.size(), 2U);
  EXPECT_EQ(points[0].dump(), R"([0.12346,2.0,"label"])");
  EXPECT_NEAR(points[1][0], 0, 1e-300);
}

TEST(Document, EveryDescribedScoreIsInTheTextThePageAndTheJson) {
  ScoreResult result;
  result.overview.labels = {"no", "yes"};
  result.overview.label_counts = {1, 1};
  const auto table = kind_of(result.overview.kind).info().scores;
  Scores& scores = result.forecasters.emplace_back().scores.emplace();
  for (std::size_t i = 0; i < table.size(); ++i) {
    scores.values.emplace_back(0.101 + 0.01 * static_cast<double>(i));
  }

  const std::string text = to_text(result);
  const std::string page = page_of(document_of(result));
  const auto json = nlohmann::json::parse(to_json(result))["forecasters"][0]["scores"];
  for (const FigureInfo& score : table) {
    EXPECT_EQ(json.at(std::string(score.name)), scores[score.name].value_or(-1));
    const auto shown = HasSubstr(decimals(scores[score.name], 3));
    EXPECT_EQ(testing::Value(text, shown), score.is_tabled(result.overview.kind)) << score.name;
    EXPECT_EQ(testing::Value(page, shown), score.is_tabled(result.overview.kind)) << score.name;
  }
}

}  // namespace
}  // namespace forecheck::report
