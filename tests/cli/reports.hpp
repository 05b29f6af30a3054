#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <string>
#include <vector>

#include "cli/browser.hpp"
#include "support/program.hpp"
#include "support/simulated.hpp"
#include "support/temp_file.hpp"

// Making reports, and reading them in a browser.

namespace forecheck::reports {

inline constexpr int kDesktop = 1100;
inline constexpr int kPhone = 360;
inline constexpr int kPaper = 680;  // A4, less the page's margins.
inline constexpr std::size_t kMostBytes = 2'000'000;

/// A folder that holds the example as rain.csv, in which commands write report.html.
class Folder {
 public:
  [[nodiscard]] ProgramRun run(const std::string& command) const {
    return run_shell(command, example_.folder());
  }
  [[nodiscard]] std::string path(const std::string& name) const {
    return example_.folder() + "/" + name;
  }
  void add(const std::string& name, const std::string& contents) const {
    std::ofstream(path(name)) << contents;
  }

  /// Returns the report's source.
  [[nodiscard]] std::string report(const std::string& command, int status = 0) const {
    const ProgramRun done = run(command + " --html report.html");
    EXPECT_EQ(done.status, status) << done.err;
    return file_contents(path("report.html"));
  }
  [[nodiscard]] std::string sha256sum(const std::string& name) const {
    return run("sha256sum " + name).out.substr(0, 64);
  }

 private:
  TempFile example_{"rain.csv", file_contents(FORECHECK_SOURCE_DIR "/examples/rain.csv")};
};

struct Seen {
  std::string headline;
  std::string text;
  nlohmann::json charts;
  std::vector<std::string> cards;

  [[nodiscard]] std::vector<std::string> y_axes() const {
    std::vector<std::string> titles;
    for (const nlohmann::json& chart : charts) titles.push_back(chart.at("y"));
    return titles;
  }
  [[nodiscard]] const nlohmann::json& series(std::size_t chart, std::size_t place) const {
    return charts.at(chart).at("series").at(place);
  }
  [[nodiscard]] std::vector<std::string> tips(std::size_t chart, std::size_t place) const {
    return series(chart, place).at("tips");
  }
  /// How high a series ends, in pixels.
  [[nodiscard]] double height(std::size_t chart, std::size_t place) const {
    return series(chart, place).at("heights").back();
  }
};

inline nlohmann::json inspect(Browser& browser) {
  return browser.evaluate(file_contents(FORECHECK_SOURCE_DIR "/tests/cli/inspect_report.js"));
}

/// Makes a report, and opens it on a phone, on paper and on a desktop, expecting no fault of any
/// kind.
inline Seen see(Browser& browser, const Folder& folder, const std::string& command,
                int status = 0) {
  SCOPED_TRACE(command);
  EXPECT_LT(folder.report(command, status).size(), kMostBytes);
  nlohmann::json page;
  for (const int width : {kPhone, kPaper, kDesktop}) {
    browser.open(folder.path("report.html"), width, width == kPaper);
    EXPECT_THAT(browser.visit().console, testing::IsEmpty());
    page = inspect(browser);
    EXPECT_EQ(page.at("faults"), nlohmann::json::array()) << "at width " << width;
    EXPECT_THAT(browser.visit().requests, testing::IsEmpty());
  }
  return {page.at("headline"), page.at("text"), page.at("charts"), page.at("cards")};
}

/// A long table in which every other forecaster sees each event's true chance, and the rest guess.
inline std::string tournament(std::size_t forecasters, std::size_t events, std::size_t groups = 1,
                              const std::string& stem = "f") {
  RandomStream coins(kSeed, Purpose::kSource);
  std::string table = "time,region,forecaster,prob,outcome\n";
  for (std::size_t event = 0; event < events * groups; ++event) {
    const double truth = coins.uniform();
    const int outcome = coins.uniform() < truth ? 1 : 0;
    for (std::size_t i = 0; i < forecasters; ++i) {
      table += fmt::format("{0},{1}g{2},{1}{3},{4:.5f},{5}\n", event, stem, event % groups, i,
                           i % 2 == 0 ? truth : coins.uniform(), outcome);
    }
  }
  return table;
}

class InBrowser : public testing::Test {
 protected:
  Seen shown(const std::string& command) { return see(browser, folder, "forecheck " + command); }

  Folder folder;
  Browser browser;
};

}  // namespace forecheck::reports
