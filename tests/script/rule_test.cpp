#include "forecheck/script/rule.hpp"

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "forecheck/checks/kind.hpp"
#include "forecheck/core/owned_record.hpp"
#include "support/refusal.hpp"

namespace forecheck {
namespace {

using testing::HasSubstr;

const OwnedRecord kRecord{.outcomes = {1, 0, 1, 1}, .forecasts = {0.75, 0.25, 0.75, 0.25}};

Verdict verdict_of(const std::string& rule, const OwnedRecord& record = kRecord) {
  Figures figures(record.view());
  RandomStream coins;
  return RuleCheck(rule).judge(figures, coins);
}

TEST(Rule, EvaluatesTheRecordsFigures) {
  EXPECT_TRUE(verdict_of("rows == 4 and brier == 0.1875 and ece == .25 and unc == 3/16").passed);
  EXPECT_TRUE(verdict_of("math.abs(auc - 5/6) < 1e-9 and not (log > 1 or ece ~= ece)").passed);
  EXPECT_TRUE(verdict_of("ece < 0.3\nand\tknowledge_log_e < math.log(20)").passed);
  const Verdict failed = verdict_of("ece < 0.25");
  EXPECT_FALSE(failed.passed);
  EXPECT_EQ(failed.statistic, 0);
}

TEST(Rule, FailsOnAnUndefinedFigureWhereverItIsNamed) {
  const OwnedRecord one_class{.outcomes = {1, 1}, .forecasts = {0.5, 0.5}};
  for (const char* rule : {"auc > 0.5", "not (auc > 0.5)", "rows > 0 or auc > 0.5"}) {
    const Verdict verdict = verdict_of(rule, one_class);
    EXPECT_FALSE(verdict.passed || verdict.statistic) << rule;
    EXPECT_THAT(verdict.meaning, HasSubstr("auc needs"));
  }
  EXPECT_TRUE(verdict_of("rows > 0", one_class).passed);
}

TEST(Rule, MayNameEveryFigureAtOnce) {
  OwnedRecord record;
  for (std::size_t row = 0; row < 40; ++row) {
    record.outcomes.push_back(kRecord.outcomes[row % 4] ^ (row < 4 ? 1 : 0));  // So a line fits.
    record.forecasts.push_back(kRecord.forecasts[row % 4]);
  }
  record.baseline.assign(40, 0.5);
  std::string rule = "true";
  const KindInfo& kind = kind_of(record.kind).info();
  for (const auto table : {kind.scores, kind.other_figures}) {
    for (const FigureInfo& figure : table) {
      if (figure.accepts == nullptr || figure.accepts(record.kind))
        rule += " and " + std::string(figure.name) + " < 50";
    }
  }
  EXPECT_TRUE(verdict_of(rule, record).passed);
}

TEST(Rule, IsRefusedBeforeAnyGameIfItIsNoCondition) {
  for (const auto& [rule, words] : std::vector<std::pair<std::string, std::string>>{
           {"true or ecee < 1", "\"ecee\", which is unknown\n  The figures are brier, log"},
           {"ece < 0.1 && auc > 0.5", "cannot be read at \"&& auc > 0.5\""},
           {"ece != 0", "cannot be read at \"!= 0\""},
           {"ece = 0", "cannot be read"},
           {"ece <", "cannot be read: unexpected symbol"},
           {"ece < 5%", "cannot be read"},
           {"ece and brier < 0.3", "compares ece with nothing"},
           {"ece", "is not true or false"},
           {" ", "is not true or false"},
           {"ece < 0,05", "is not true or false"},
           {"ece < 0.1 or 0.2", "is not true or false"},
           {"0 < ece < 1", "cannot be evaluated: attempt to compare boolean"},
           {"ece < 1 --0.5 and false", "would ignore the rest"},
           {"math.random() < 0.5", "\"math.random\", which is unknown"},
           {"(function() while true do end end)()", "\"function\", which is unknown"},
           {"os.exit()", "\"os.exit\", which is unknown"},
           {std::string(1000, '(') + "true" + std::string(1000, ')'), "cannot be read"},
           {std::string(10'001, ' '), "10,000 bytes"}}) {
    const std::string& text = rule;
    EXPECT_THAT(refusal_of([&] { const RuleCheck check(text); }), HasSubstr(words)) << rule;
  }
}

}  // namespace
}  // namespace forecheck
