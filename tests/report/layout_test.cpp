#include "forecheck/report/layout.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <string>

#include "forecheck/document/numbers.hpp"
#include "forecheck/report/render/render.hpp"

namespace forecheck {
namespace {

std::string odds_text(double log_e) {
  return report::Audience{report::Medium::kText, {}}.reads(odds_words(log_e));
}

TEST(Numbers, EvidenceIsRoundedDownSoThatItNeverSeemsToReachAThreshold) {
  EXPECT_EQ(odds_text(std::log(19.999)), "19.9 to 1");
  EXPECT_EQ(odds_text(std::log(1234.9)), "1,234 to 1");
  EXPECT_EQ(odds_text(317.04), "10^137 to 1");
  EXPECT_EQ(odds_text(-3), "none");
  EXPECT_EQ(needed_text(-std::log(0.05)), "20");
}

TEST(Numbers, ShowInfinityAndNoNegativeZero) {
  EXPECT_EQ(decimals(std::numeric_limits<double>::infinity(), 3), "inf");
  EXPECT_EQ(decimals(-1e-9, 3), "0.000");
  EXPECT_EQ(decimals(std::nullopt, 3), "-");
  EXPECT_EQ(decimals(0.000123456, places_for(0.000123456, 3)), "0.000123");
}

TEST(Layout, WrapsUnderAHangingIndentButNeverBreaksACommand) {
  const std::string word(60, 'x');
  EXPECT_EQ(wrapped(word + " " + word, "- "), "- " + word + "\n  " + word + "\n");
  EXPECT_EQ(wrapped(" " + word + " " + word), " " + word + " " + word + "\n");
}

TEST(Layout, LinesUpColumnsByTheirWidthOnATerminal) {
  report::Document document{"Test"};
  document.section().add(report::Table{
      {{"name", {{"Zoë"}, {"東京都"}}}, {"n", {{"1"}, {"20"}}, report::Align::kRight}}});
  EXPECT_EQ(report::render_text(document, {}), "name     n\nZoë      1\n東京都  20\n");
}

}  // namespace
}  // namespace forecheck
