#pragma once

#include <gmock/gmock.h>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "forecheck/screen/read_dataset.hpp"

namespace forecheck {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsNan;
using testing::Not;

/// A dataset, with its diagnostics as the command line words them.
struct Worded : Dataset {
  Worded(Dataset dataset = {});

  std::vector<std::string> notes;
  std::vector<std::string> warnings;  ///< Less the one below.
  std::optional<std::string> verdicts_withheld;
};

/// From flags and file names as they would be typed. Single quotes keep words together.
[[nodiscard]] RecordOptions options_of(const std::string& flags);

/// Reads `text` as the file in.csv.
[[nodiscard]] Worded read_text(const std::string& text, const std::string& flags = "",
                               ReadFor purpose = ReadFor::kVerdicts);

/// The message with which reading fails; the test fails if there is none.
[[nodiscard]] std::string refusal(const std::string& text, const std::string& flags = "",
                                  ReadFor purpose = ReadFor::kVerdicts);

/// The one panel that reading gives.
[[nodiscard]] Panel panel_of(const std::string& text, const std::string& flags = "");

/// The forecasts of that panel's one forecaster.
[[nodiscard]] std::vector<double> forecasts_of(const std::string& text,
                                               const std::string& flags = "");

[[nodiscard]] std::vector<std::string> names_in(const Panel& panel);

/// Every number that a statistic could depend on, exactly, and no name.
[[nodiscard]] std::string numbers_in(const Dataset& dataset);

/// A header, then row(0), row(1)... each on its own line.
[[nodiscard]] std::string lines_of(const std::string& header, std::size_t count,
                                   const std::function<std::string(std::size_t)>& row);

}  // namespace forecheck
