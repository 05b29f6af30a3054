#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <functional>
#include <regex>
#include <set>
#include <string>

#include "support/program.hpp"
#include "support/temp_file.hpp"

// Input at the edges: of size, of length and of range.

namespace forecheck {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Each forecaster answers the same few events.
std::string crowd(int forecasters, const std::function<std::string(int)>& name) {
  std::string table = "forecaster,question,prob,outcome\n";
  for (int who = 0; who < forecasters; ++who) {
    for (int event = 0; event < 6; ++event) {
      table += fmt::format("{},{},0.{},{}\n", name(who), event, 1 + (who + event) % 9, event % 2);
    }
  }
  return table;
}

std::string numbered(int who) { return fmt::format("f{}", who); }

ProgramRun run_by_event(const TempFile& file, const std::string& command, const std::string& rest) {
  return run_shell(
      fmt::format("forecheck {} {} --event question --unordered {}", command, file.path(), rest),
      file.folder());
}

std::set<std::string> shortened_names_in(const std::string& text) {
  const std::regex name("x{32}…[0-9a-f]{10}…x{32}");
  return {std::sregex_token_iterator(text.begin(), text.end(), name), {}};
}

TEST(LongNames, AreShortAndDistinctAndTheSameInTextAndOnAPage) {
  const std::string half(10'000, 'x');
  const TempFile file("long.csv", crowd(3, [&](int who) { return half + numbered(who) + half; }));
  for (const std::string command : {"score", "audit", "compare"}) {
    const ProgramRun run =
        run_by_event(file, command, command == "score" ? "" : "--html page.html");
    EXPECT_LT(run.out.size() + run.err.size(), half.size()) << command;
    EXPECT_EQ(shortened_names_in(run.out).size(), 3U) << run.out;
    EXPECT_THAT(run_by_event(file, command, "--json").out,
                HasSubstr(fmt::format("{0}f1{0}", half)));
    if (command == "score") continue;
    const std::string page = file_contents(file.folder() + "/page.html");
    for (const std::string& name : shortened_names_in(run.out)) EXPECT_THAT(page, HasSubstr(name));
  }
}

TEST(LongNames, OfGroupsAreShortToo) {
  const std::string half(10'000, 'x');
  const TempFile file("long.csv", crowd(2, [&](int who) { return half + numbered(who) + half; }));
  for (const char* command : {"score", "audit", "compare"}) {
    const ProgramRun run =
        run_by_event(file, command, "--forecast prob --constant 0.5 --by forecaster");
    EXPECT_LT(run.out.size() + run.err.size(), half.size()) << command;
    EXPECT_EQ(shortened_names_in(run.out).size(), 2U) << run.out << run.err;
  }
}

TEST(LongLists, AreLaidOutAsIfWrittenAtOnce) {
  const TempFile file("crowd.csv", crowd(80, numbered));
  const std::string text = run_by_event(file, "compare", "--json").out;
  ASSERT_GT(text.size(), 2'000'000U);  // Several batches.
  const auto json = nlohmann::ordered_json::parse(text);
  EXPECT_EQ(json["pairs"].size(), 80U * 79 / 2);
  EXPECT_TRUE(json.dump(2) + "\n" == text);
}

TEST(HtmlFlag, WritesTheFileThoughTheReaderOfTheTextHasGone) {
  const TempFile file("crowd.csv", crowd(40, numbered));  // Its JSON overfills a pipe.
  EXPECT_EQ(run_by_event(file, "compare", "--json --html page.html | head -n 1").out, "{\n");
  EXPECT_THAT(file_contents(file.folder() + "/page.html"), HasSubstr("</html>"));
}

TEST(Weights, OnlyTheirRatiosMatter) {
  // Each forecaster has rows of its own, so the scale of one's weights is nothing to the other.
  const auto scores_at = [](int exponent) {
    std::string table = "forecaster,question,prob,outcome,w\n";
    for (int row = 0; row < 60; ++row) {
      table += fmt::format("f{},{},0.{},{},{}e{}\n", row % 2, row, 1 + row % 9,
                           int{row % 7 < row % 9}, 1 + row % 5, row % 2 * exponent);
    }
    return run_by_event(TempFile("w.csv", table), "score", "--weight w --json")
        .json()["forecasters"];
  };
  const nlohmann::json plain = scores_at(0);
  for (const int exponent : {160, -170, 307, -307}) {
    const nlohmann::json scaled = scores_at(exponent);
    for (const char* score : {"brier", "log", "spherical", "mcb", "dsc", "unc", "auc"}) {
      for (const int who : {0, 1}) {
        EXPECT_NEAR(scaled[who]["scores"][score], plain[who]["scores"][score], 1e-12)
            << score << " at 1e" << exponent;
      }
    }
  }
}

TEST(InvertedForecasts, DrawAWarningFromEveryCommand) {
  std::string table = "question,amount,good,poor\n";  // Both forecast an amount of 0 or less.
  for (int row = 0; row < 8; ++row) {
    table += fmt::format("{},{},{},0.5\n", row, row % 2 * 2 - 1, row % 2 == 0 ? 0.95 : 0.05);
  }
  const TempFile file("below.csv", table);
  for (const char* command :
       {"score", "audit", "compare", "attack --check ks --rounds 2 --trials 5 --like"}) {
    const std::string flags = "--forecast good,poor --outcome amount ";
    EXPECT_THAT(unwrapped(run_by_event(file, command, flags + "--thresholds 0").err),
                HasSubstr("The forecasts of \"good\" look inverted"));
    const ProgramRun upright = run_by_event(file, command, flags + "--happened=-1");
    EXPECT_EQ(upright.status, 0) << upright.err;
    EXPECT_THAT(upright.err, Not(HasSubstr("inverted")));
  }
}

}  // namespace
}  // namespace forecheck
