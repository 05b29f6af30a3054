#include "forecheck/io/arrow.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "forecheck/core/random.hpp"
#include "forecheck/io/scalar.hpp"
#include "forecheck/io/supplied_table.hpp"
#include "support/reading/reading.hpp"

namespace forecheck {
namespace {

Worded read_lent(const std::shared_ptr<LentColumns>& columns, const std::string& flags = "") {
  const auto supplier = [&](const std::string& /*name*/) {
    return SuppliedTable{.stream = columns};
  };
  return read_dataset(options_of("arrays " + flags), {.supplier = supplier});
}

/// Several chunks of forecasts and outcomes.
class Arrays : public testing::Test {
 protected:
  Arrays() {
    RandomStream coins(7, Purpose::kSource);
    for (double& chance : chances_)
      outcomes_.push_back(coins.uniform() < (chance = coins.uniform()) ? 1 : 0);
  }
  [[nodiscard]] std::shared_ptr<LentColumns> table() const {
    return std::make_shared<LentColumns>(
        std::ssize(chances_),
        std::vector<LentColumn>{{"p", "g", {chances_.data()}}, {"y", "l", {outcomes_.data()}}});
  }
  [[nodiscard]] Column<double> forecasts(const std::string& flags = "") const {
    return read_lent(table(), flags).panels.at(0).forecasters.at(0).forecasts;
  }

  std::vector<double> chances_ = std::vector<double>(30'000);
  std::vector<std::int64_t> outcomes_;
};

TEST_F(Arrays, DoublesAreLentAndKeepTheirOwnerAlive) {
  chances_[20'000] = kNoForecast;
  std::shared_ptr<LentColumns> owner = table();
  const std::weak_ptr<LentColumns> watcher = owner;
  Column<double> lent = read_lent(owner).panels.at(0).forecasters.at(0).forecasts;
  owner.reset();
  EXPECT_EQ(lent.data(), chances_.data());
  EXPECT_EQ(lent.size(), chances_.size());
  EXPECT_FALSE(watcher.expired());
  lent = {};
  EXPECT_TRUE(watcher.expired());
}

TEST_F(Arrays, DoublesThatReadingChangesAreCopiedAndLeftAsTheyWere) {
  chances_[20'000] = -0.0;
  const Column<double> copied = forecasts();
  EXPECT_TRUE(std::ranges::equal(copied, chances_));
  EXPECT_FALSE(std::signbit(copied[20'000]));
  EXPECT_TRUE(std::signbit(chances_[20'000]));
  chances_[0] = 0.5;
  EXPECT_TRUE(std::isnan(forecasts("--na 0.5")[0]));
  EXPECT_EQ(forecasts("--percent")[1], chances_[1] / 100);
  EXPECT_EQ(forecasts("--where p>0").size(), chances_.size() - 1);
}

TEST(TypedColumns, ReadAsTheirSpellingsDo) {
  const std::array<float, 3> chances = {0.1F, 0.7F, 1e-7F};
  const std::uint8_t flags = 0b101;
  const std::array<std::int32_t, 3> dates = {19'725, -1, 19'725};
  const std::array<std::int64_t, 3> clocks = {43'200'000'000, 0, 0};
  const std::vector<LentColumn> columns = {{"p", "f", {chances.data()}},
                                           {"y", "b", {&flags}},
                                           {"on", "tdD", {dates.data()}},
                                           {"at", "ttu", {clocks.data()}}};
  const std::string text =
      "p,y,on,at\n0.1,true,2024-01-03,12:00:00\n0.7,false,1969-12-31,00:00:00\n1e-7,true,2024-01-"
      "03,00:00:00\n";
  for (const char* options : {"", "--time on", "--time on,at", "--time on --where on>2000-01-01"}) {
    const Worded typed = read_lent(std::make_shared<LentColumns>(3, columns), options);
    const Worded spelled = read_text(text, options);
    EXPECT_EQ(numbers_in(typed), numbers_in(spelled)) << options;
    EXPECT_EQ(typed.diagnostics, spelled.diagnostics) << options;
    EXPECT_EQ(typed.panels.at(0).frame.days, spelled.panels.at(0).frame.days) << options;
    EXPECT_EQ(typed.panels.at(0).first_time, spelled.panels.at(0).first_time) << options;
  }
}

TEST(TypedColumns, AFloatIsTheDoubleNearestToItsShortestSpelling) {
  const std::uint32_t end = std::bit_cast<std::uint32_t>(0x1p23F);
  for (const std::uint32_t stride : {1U << 23U, 20'011U}) {  // Powers of two, and all sorts.
    for (std::uint32_t bits = 0; bits < end; bits += stride) {
      const auto number = std::bit_cast<float>(bits);
      ASSERT_EQ(reading::as_written(number), std::stod(fmt::to_string(number))) << number;
    }
  }
}

}  // namespace
}  // namespace forecheck
