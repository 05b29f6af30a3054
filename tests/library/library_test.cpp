#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "forecheck/library/forecheck.hpp"
#include "support/program.hpp"

namespace forecheck {
namespace {

constexpr const char* kExample = FORECHECK_SOURCE_DIR "/examples/rain.csv";

TEST(Library, SaysWhatTheCommandSays) {
  const AuditReport report = audit_file(
      kExample, {{"require", "knowledge"}, {"require", "calibration"}, {"independent", ""}});
  const std::string command = std::string("forecheck audit --require knowledge --require ") +
                              "calibration --independent " + kExample;
  EXPECT_EQ(report.text, run_shell(command).out);
  EXPECT_EQ(report.json, run_shell(command + " --json").out);
  EXPECT_EQ(report.forecasters.at(0).knowledge_shown, true);
  EXPECT_EQ(report.forecasters.at(1).knowledge_shown, false);
  EXPECT_EQ(report.unmet.size(), 1U);
}

TEST(Library, ArraysFollowTheRulesOfAFile) {
  const std::vector<std::uint8_t> outcomes = {1, 0, 1};
  const Assessment ours =
      audit_arrays(std::vector{0.5, 0.5, std::stod("nan")}, outcomes).forecasters.at(0);
  EXPECT_EQ(ours.rows, 2U);
  EXPECT_EQ(ours.brier, 0.25);
  EXPECT_THROW(static_cast<void>(audit_arrays(std::vector{0.5, 70.0, 0.1}, outcomes)),
               std::invalid_argument);
  EXPECT_THROW(static_cast<void>(audit_arrays(std::vector{0.5}, outcomes)), std::invalid_argument);
}

TEST(Library, RefusesFlagsThatItWouldOtherwiseMisread) {
  for (const Flags& flags : {Flags{{"levle", "0.1"}}, Flags{{"independent", "false"}},
                             Flags{{"lead", "1"}, {"lead", "2"}}, Flags{{"lead", "soon"}}}) {
    EXPECT_THROW(static_cast<void>(audit_file(kExample, flags)), std::invalid_argument);
  }
}

}  // namespace
}  // namespace forecheck
