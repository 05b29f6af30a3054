#include "forecheck/script/players.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <csignal>
#include <string>
#include <utility>
#include <vector>

#include "forecheck/core/stopping.hpp"
#include "forecheck/game/play.hpp"
#include "forecheck/natures/contrarian.hpp"
#include "forecheck/natures/periodic.hpp"
#include "support/processes.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr double kPatient = 60;

OwnedRecord three_days_of(Forecaster& forecaster) {
  PeriodicNature nature({1, 0});
  return play(nature, forecaster, 3, 0, 0);
}

std::string command_fault(const std::string& command, double timeout = kPatient) {
  return refusal_of([&] { three_days_of(*exec_forecaster(command, timeout)()); });
}

std::string answering(const std::string& line) {
  return "while read -r request; do printf '" + line + "\\n'; done";
}

bool has_children() { return waitpid(-1, nullptr, WNOHANG) != -1; }

TEST(Exec, AsksOnceADayAndKeepsOneProcessAcrossGames) {
  const TempFile log("requests", "");
  {
    const auto forecaster = exec_forecaster(
        "while read -r request; do echo \"$request\" >&3; echo 0.25; done 3>" + log.path(),
        kPatient)();
    EXPECT_THAT(three_days_of(*forecaster).forecasts, ElementsAre(0.25, 0.25, 0.25));
    three_days_of(*forecaster);
  }
  EXPECT_FALSE(has_children());
  const std::string seed = std::to_string(RandomStream(0, Purpose::kForecaster).bits() >> 33U);
  const auto request = [&](const std::string& day, const std::string& last) {
    return R"({"version":1,"day":)" + day + R"(,"days":3,"classes":2,"seed":)" + seed +
           R"(,"last":)" + last + "}\n";
  };
  const std::string game = request("1", "null") + request("2", "1") + request("3", "0");
  EXPECT_EQ(file_contents(log.path()), game + game);
}

TEST(Exec, TakesANumberAListOrAnObject) {
  for (const char* line : {"0.75", " 7.5e-1\\r", "[0.25, 0.75]", R"({"forecast": 0.75, "x": 1})"}) {
    EXPECT_THAT(three_days_of(*exec_forecaster(answering(line), kPatient)()).forecasts, Each(0.75));
  }
  Contrarian contrarian;
  const auto hedger = exec_forecaster(answering(R"({"forecast": 1, "expected": 0.4})"), kPatient)();
  EXPECT_THAT(play(contrarian, *hedger, 3, 0, 0).outcomes, Each(1));
}

TEST(Exec, SaysWhatWentWrongAndLeavesNoChild) {
  for (const auto& [command, words] : std::vector<std::pair<std::string, std::string>>{
           {"read -r x; echo 1; read -r x; exit 3", "on day 2, the command"},
           {"exit 3", "exited with status 3 without answering"},
           {"no-such-forecaster 2>/dev/null", "exited with status 127"},
           {"kill -KILL $$", "was killed by signal 9"},
           {"exec >&-; sleep 100", "closed its output"},
           {answering("hello"), "answered \"hello\", but it is not JSON"},
           {answering("\\033[2J"), "\\x1b[2J"},
           {answering(""), "not JSON"},
           {answering("70"), "70 is not a probability"},
           {answering("null"), "holds no forecast"},
           {answering(R"({"p": 0.5})"), "holds no forecast"},
           {answering(R"("0.5")"), "made of numbers"},
           {answering("0.5\\n0.5"), "more than one line"},
           {"read -r x; echo 0.3; sleep 0.2; echo 0.9; sleep 100",
            "before it had read the request"},
           {"cat /dev/zero", "without ending the line"}}) {
    EXPECT_THAT(command_fault(command), HasSubstr(words));
    EXPECT_FALSE(has_children()) << command;
  }
}

TEST(Exec, EndsAHungChildAndWhatItStarted) {
  const TempFile pid("pid", "");
  EXPECT_THAT(command_fault("trap '' TERM; sleep 100 & echo $! >" + pid.path() + "; wait", 0.5),
              HasSubstr("did not answer within 0.5 s"));
  EXPECT_TRUE(ends_soon(pid.path()));
  EXPECT_FALSE(has_children());
}

TEST(Exec, AChildDiesOfABrokenPipeThoughWeIgnoreIt) {
  const auto before = std::signal(SIGPIPE, SIG_IGN);
  const std::string fault = command_fault("kill -PIPE $$; exit 3");
  std::signal(SIGPIPE, before);
  EXPECT_THAT(fault, HasSubstr("was killed by signal 13"));
}

TEST(Exec, StopsWaitingWhenTheJobIsStopped) {
  const std::function<bool()> at_once = [] { return true; };
  const StopScope scope(&at_once);
  EXPECT_THROW(three_days_of(*exec_forecaster("sleep 100", kPatient)()), Cancelled);
  EXPECT_FALSE(has_children());
}

}  // namespace
}  // namespace forecheck
