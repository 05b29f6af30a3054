#include "forecheck/catalog/catalog.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include "forecheck/catalog/value.hpp"
#include "forecheck/core/owned_record.hpp"
#include "forecheck/document/diagnostics.hpp"
#include "support/refusal.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

std::string nature_refusal(const std::string& spec) {
  return refusal_of([&] { std::ignore = make_nature(spec); });
}

std::string pool_refusal(const std::string& spec, std::size_t days = 10) {
  return refusal_of([&] { std::ignore = make_pool(spec, days); });
}

void expect_chances(const std::string& spec, const std::vector<Outcome>& outcomes,
                    const std::vector<double>& expected) {
  const auto nature = make_nature(spec).make();
  nature->start(outcomes.size());
  std::vector<double> chances(outcomes.size());
  for (std::size_t day = 0; day < outcomes.size(); ++day) {
    nature->distribution({&chances[day], 1});
    nature->observe(outcomes[day]);
  }
  EXPECT_THAT(chances, Pointwise(DoubleNear(1e-12), expected)) << spec;
}

Verdict verdict_of(const std::string& spec, std::vector<Outcome> outcomes,
                   std::vector<double> forecasts) {
  const OwnedRecord record{.outcomes = std::move(outcomes), .forecasts = std::move(forecasts)};
  Figures figures(record.view());
  RandomStream coins;
  return make_check(spec, 0.05)()->judge(figures, coins);
}

TEST(Spec, SpacesOrderAndQuotesDoNotMatter) {
  EXPECT_EQ(make_nature(" changepoint ( at = '0.25' ,before=0.1, ) ").spec,
            "changepoint(before=0.1, after=0.8, at=0.25, persistence=0)");
  EXPECT_EQ(make_nature("iid()").spec, make_nature("iid").spec);
}

TEST(Spec, AnyBytesSurviveBeingWrittenAsAscii) {
  RandomStream stream(1, Purpose::kSource);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text(stream.below(12), ' ');
    for (char& c : text) {
      c = stream.below(2) == 0 ? "\\\"'nx4,([ "[stream.below(10)]
                               : static_cast<char>(stream.bits());
    }
    const std::string written = catalog::write_spec({.text = text});
    ASSERT_EQ(catalog::parse_spec(written).text, text) << written;
    for (const char c : written) ASSERT_TRUE(' ' <= c && c <= '~');
  }
}

TEST(Spec, EachMistakeIsNamedWithItsRemedy) {
  for (const auto& [spec, words] : std::vector<std::pair<std::string, std::string>>{
           {"idd", "no nature called \"idd\"\n  The natures are iid, markov, "},
           {"seasonal(amp=0.1)", "no parameter \"amp\"\n  It takes mean, amplitude, period"},
           {"iid(0.3)", "the value 0.3 has no name"},
           {"iid(p=0.3, p=0.4)", "p is given twice"},
           {"markov", "p is missing"},
           {"iid(p=0.3", "expected a comma or ) at the end"},
           {"iid(p=0.3) x", "expected nothing more at \"x\""},
           {"iid(p='0.3)", "expected a closing '"},
           {"iid(p=)", "expected a name or a value"},
           {"", "expected a name or a value"},
           {"iid(p=30%)", "p is \"30%\""},
           {"iid(p=nan)", "Give it a number"},
           {"iid(p=1.5)", "from 0 to 1"},
           {"iid(p=[0.5, 0.6])", "sums to 1.1"},
           {"markov(p=[0.1, 0.2, 0.3])", "cannot have 3 probabilities"},
           {"markov(p=[0.1, [0.2, 0.3, 0.5]])", "the same number of outcomes"},
           {"seasonal(mean=0.1)", "amplitude is 0.3"},
           {"sequence(bits=012)", "digits from 0 to 1"},
           {"sequence(bits='')", "bits is empty"},
           {"segments(k=-1)", "a whole number from 1"},
           {"segments(k=4, xor=yes)", "true or false"},
           {"segments(k=4, xor=true, seed=1)", "Leave out between and seed"},
           {"public_state(bits=65)", "from 1 to 64"},
           {"mixture(of=[iid], weights=[0.5])", "weights sums to 0.5"},
           {"mixture(of=[iid, iid], weights=[1])", "2 natures and 1 weight"},
           {"mixture(of=[iid, iid(p=2)])", "nature mixture: nature iid: p is 2"},
           {"lua(file=/no/such.lua)", "/no/such.lua: cannot be read"},
           {"lua(file=/)", "cannot be read"},
           {"iid(p=" + std::string(100'000, '['), "16 levels"},
           {std::string(catalog::kMaxSpecBytes + 1, 'x'), "16,777,216 bytes"},
           {"\x1b[31m", "\\x1b"}}) {
    EXPECT_THAT(nature_refusal(spec), HasSubstr(words));
  }
}

TEST(Natures, GiveTheProbabilitiesThatTheirParametersSay) {
  expect_chances("iid(p=[0.7, 0.3])", {0, 1}, {0.3, 0.3});
  expect_chances("markov(p=[0.1, 0.2, 0.3, 0.4])", {1, 1, 0, 0, 0}, {0.1, 0.2, 0.4, 0.3, 0.1});
  expect_chances("periodic(p=[0.1, 0.9])", {0, 0, 0}, {0.1, 0.9, 0.1});
  expect_chances("sequence(bits=011)", {0, 1, 1, 0}, {0, 1, 1, 0});
  expect_chances("seasonal(period=4, phase=0.25)", {0, 0, 0}, {0.8, 0.5, 0.2});
  expect_chances("changepoint(at=0.5, persistence=0.5)", {1, 0, 1, 0}, {0.1, 0.6, 0.4, 0.9});
  expect_chances("segments(k=3, xor=true)", {1, 0, 1, 1, 1, 0}, {0.5, 0.5, 1, 0.5, 0.5, 0});
  expect_chances("mixture(of=[iid(p=0.2), iid(p=0.8)])", {1, 0, 0}, {0.5, 0.68, 0.5});
  expect_chances("mixture(of=[sequence(bits=00), sequence(bits=01)])", {1, 1}, {0, 0.5});
}

TEST(Checks, LikelihoodRatioFailsOnceTheRivalIsTwentyTimesLikelier) {
  const std::string spec = "likelihood_ratio(rival=sequence(bits=1))";
  EXPECT_TRUE(verdict_of(spec, std::vector<Outcome>(4, 1), std::vector(4, 0.5)).passed);
  EXPECT_FALSE(verdict_of(spec, std::vector<Outcome>(5, 1), std::vector(5, 0.5)).passed);
  EXPECT_NEAR(*verdict_of(spec, std::vector<Outcome>(5000, 1), std::vector(5000, 0.5)).statistic,
              5000 * std::log(2), 1e-8);
  EXPECT_TRUE(verdict_of(spec, {0}, {0.999}).passed);
  EXPECT_FALSE(verdict_of(spec, {1}, {0}).passed);
  EXPECT_FALSE(verdict_of(spec, {0}, {1}).statistic);
}

TEST(Checks, EntropyComparesTheLogScoreWithTheNamedNatures) {
  EXPECT_NEAR(*verdict_of("entropy(nature=iid)", {1, 0}, {0.5, 0.5}).statistic, 0, 1e-15);
  const Verdict worse = verdict_of("entropy(nature=iid)", {1, 0}, {0.25, 0.75});
  EXPECT_NEAR(*worse.statistic, std::log(2), 1e-15);
  EXPECT_FALSE(worse.passed);
  EXPECT_THAT(refusal_of([] { verdict_of("entropy(nature=iid(p=[0, 0, 1]))", {1}, {0.5}); }),
              HasSubstr("has 3 outcomes, and the record has 2"));
  EXPECT_THAT(refusal_of([] { verdict_of("entropy(nature=public_state)", {1}, {0.5}); }),
              HasSubstr("which no check sees"));
}

TEST(Checks, EceAndSegmentGoByTheirParameters) {
  EXPECT_TRUE(verdict_of("ece(max=0.25)", {1, 0}, {0.75, 0.75}).passed);
  EXPECT_FALSE(verdict_of("ece(max=0.24)", {1, 0}, {0.75, 0.75}).passed);
  EXPECT_EQ(verdict_of("segment(k=2)", {1, 1, 0, 1}, {0.5, 0, 0.5, 0}).statistic, 0.25);
}

TEST(Pools, HaveTheSizesAndRangesPromised) {
  EXPECT_EQ(make_pool("sequences", 10).size(), 1024U);
  EXPECT_EQ(make_pool("machines(count=5, advice=3)", 10).size(), 40U);
  EXPECT_EQ(make_pool("public_states(bits=3)", 10).front().state_bits, 3U);
  EXPECT_NE(make_pool("random_markov(seed=1)", 10)[0].spec, make_pool("random_markov", 10)[0].spec);
  std::vector<double> entries;
  for (const PoolMember& member : make_pool("random_markov(order=0, count=2000)", 10)) {
    member.make()->distribution({&entries.emplace_back(), 1});
  }
  const auto [least, most] = std::ranges::minmax(entries);
  EXPECT_TRUE(0.02 <= least && least < 0.03) << least;  // Fails on 2e-9 of seeds, with the next.
  EXPECT_TRUE(0.97 < most && most <= 0.98) << most;
}

TEST(Pools, MachinesSayHowManyProgramsTheySkipped) {
  Diagnostics notes;
  EXPECT_EQ(make_pool("machines(count=3)", 10, &notes).back().spec, "machine(index=5, steps=1000)");
  EXPECT_THAT(notes_in(notes),
              ElementsAre(HasSubstr("keeps 3 of the first 6 programs. It skips 3")));
}

TEST(Pools, AFileMayBeSavedAnyWayAndNamesScriptsBesideItself) {
  const TempFile file("my pool (2).txt",
                      "\xef\xbb\xbf# Rates\r\niid(p=0.1)\r\n\r\n  lua(file=near.lua)\riid");
  std::ofstream(file.folder() + "/near.lua") << "\xef\xbb\xbf"
                                                "function forecast() return 1 end\r\n";
  const Pool pool = make_pool(file.path(), 10);
  ASSERT_EQ(pool.size(), 3U);
  EXPECT_EQ(pool[0].spec, "iid(p=0.1)");
  EXPECT_THAT(pool[1].spec, HasSubstr("source=\"function forecast()"));
}

TEST(Pools, RefuseWhatIsEmptyMixedOrTooLarge) {
  const TempFile faulty("pool.txt", "iid\r\n\r\niid(p=2)\n");
  EXPECT_THAT(pool_refusal(faulty.path()), HasSubstr("pool.txt, line 3: nature iid: p is 2"));
  EXPECT_THAT(pool_refusal(TempFile("pool.txt", "# Nothing\n").path()), HasSubstr("no nature"));
  EXPECT_THAT(pool_refusal("[]"), HasSubstr("holds no nature"));
  EXPECT_THAT(pool_refusal("standrd"), HasSubstr("random_markov, sequences"));
  EXPECT_THAT(pool_refusal("[iid, iid(p=[0, 0, 1])]"), HasSubstr("iid has 2 outcomes, but"));
  EXPECT_THAT(pool_refusal("[iid, public_state]"), HasSubstr("0 state bits, but"));
  EXPECT_THAT(pool_refusal("[contrarian]"), HasSubstr("not a nature"));
  EXPECT_THAT(pool_refusal("sequences", 21), HasSubstr("the limit is 2^20"));
  EXPECT_THAT(pool_refusal("sequences(count=9)", 3), HasSubstr("from 1 to 8"));
  EXPECT_THAT(pool_refusal("random_markov(order=16, classes=200)"), HasSubstr("20,000,000"));
}

}  // namespace
}  // namespace forecheck
