#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <string>

#include "support/program.hpp"
#include "support/temp_file.hpp"

// Tournaments, hubs and validation from end to end. python/tests holds their figures to peers.

namespace forecheck {
namespace {

using testing::HasSubstr;

struct ExampleRun {
  const char* arguments;
  int status;
  const char* says;
};

TEST(Examples, SayTheSameOnOneThreadAndTwo) {
  const TempFile scratch("empty", "");
  ASSERT_EQ(run_shell(fmt::format("cp {0}/examples/*.csv . && python3 {0}/examples/make_hub.py hub",
                                  FORECHECK_SOURCE_DIR),
                      scratch.folder())
                .status,
            0);
  for (const auto& [arguments, status, says] : {
           ExampleRun{"backtest loans.csv --grade grade --cohort year --require no_red --csv t.csv",
                      1, "3 red and 2 amber"},
           ExampleRun{"backtest loans.csv --cohort year --by channel --correlation 0.05 "
                      "--require 'gini > 0'",
                      0, "pd [broker]"},
           ExampleRun{"audit loans.csv --unordered --scan channel,ltv --require subgroups", 1,
                      "channel = broker"},
           ExampleRun{"audit stations.csv --forecast raw --outcome mm --thresholds 0.2 --last 200 "
                      "--scan station,climate --require stable",
                      1, "Judged on the last 200 steps"},
           ExampleRun{"audit tournament.csv --forecaster user --event question --unordered --crowd",
                      0, "1 adds to the crowd: insider"},
           ExampleRun{"compare tournament.csv --forecaster user --event question --unordered "
                      "--decoys --require 'wild>insider'",
                      1, "For a prize, use --rank crowd"},
           ExampleRun{"compare --hub hub --transform log1p --final", 0,
                      "2 cannot be ruled out as the best"},
           ExampleRun{"audit --hub hub --transform log1p --crowd", 0, "add to the crowd"},
       }) {
    SCOPED_TRACE(arguments);
    const auto on = [&, words = arguments](const char* flags) {
      return run_shell(fmt::format("forecheck {} {}", words, flags), scratch.folder());
    };
    const ProgramRun text = on("--html report.html");
    EXPECT_EQ(text.status, status) << text.err;
    EXPECT_THAT(unwrapped(text.out), HasSubstr(says));
    EXPECT_EQ(on("--json --threads 1").json(), on("--json --threads 2").json());
  }
}

}  // namespace
}  // namespace forecheck
