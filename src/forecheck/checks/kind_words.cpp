#include "forecheck/checks/kind_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "forecheck/core/names.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"

namespace forecheck {

using report::kInks;

std::string brief_name(const std::string& name) {
  constexpr std::ptrdiff_t kMostColumns = 8;
  if (std::ranges::count(name, ',') < kMostColumns) return name;
  return name.substr(0, name.find(',')) + ",…" + name.substr(name.rfind(','));
}

std::string title_of(const ForecasterResult& forecaster) {
  return short_name(brief_name(forecaster.name)) +
         (forecaster.group ? " [" + short_name(*forecaster.group) + "]" : "");
}

std::string files_words(const std::vector<std::string>& files) {
  if (files.size() != 1) return count_of(files.size(), "file");
  if (files.front() == "-") return "standard input";
  return printable(std::filesystem::path(files.front()).filename().string());
}

std::string expected_words(double expected) {
  return expected < 100 ? fmt::format("{:.{}f}", expected, expected < 10 ? 2 : 1)
                        : with_commas(std::llround(expected));
}

std::string split_sentence(std::string_view score, const ScoreResult& result,
                           const ForecasterResult& forecaster, int places) {
  const Scores& scores = *forecaster.scores;
  const auto figure = [&](std::string_view name) { return decimals(scores[name], places); };
  std::string whole = fmt::format("{} {}", find_figure(score)->heading, figure(score));
  if (scores["unc"])
    whole += fmt::format(" = {} uncertainty - {} discrimination + {} miscalibration", figure("unc"),
                         figure("dsc"), figure("mcb"));
  // A terminal has the scores of several in its table.
  return result.forecasters.size() > 1 ? report::page_only(whole) : whole;
}

std::vector<Members> groups_for_charts(Members forecasters) {
  std::vector<Members> groups((forecasters.size() + kInks - 1) / kInks);
  const auto start = [&](std::size_t i) { return i * forecasters.size() / groups.size(); };
  for (std::size_t i = 0; i < groups.size(); ++i) {
    groups[i] = forecasters.subspan(start(i), start(i + 1) - start(i));
  }
  return groups;
}

}  // namespace forecheck
