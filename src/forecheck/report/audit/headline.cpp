#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "forecheck/core/text.hpp"
#include "forecheck/report/audit/parts.hpp"

namespace forecheck::report {
namespace {

/// For example: "a, b and c". If that is long, it is `otherwise`.
std::string names_or(const Forecasters& some, const std::string& otherwise) {
  constexpr std::size_t kLongestList = 50;
  std::string list = short_name(title_of(*some.front()));
  for (std::size_t i = 1; i < some.size(); ++i) {
    list += (i + 1 == some.size() ? " and " : ", ") + short_name(title_of(*some[i]));
    if (list.size() > kLongestList) return otherwise;
  }
  return list;
}

std::string who_among(const Forecasters& some, const Forecasters& judged) {
  return names_or(some, fmt::format("{} of the {} judged", with_commas(some.size()),
                                    with_commas(judged.size())));
}

void add_knowers(const Forecasters& judged, const Overview& overview,
                 std::vector<std::string>& sentences) {
  const std::string beyond = crowd_or_market(overview);
  const Forecasters knowing = those(judged, std::mem_fn(&ForecasterResult::knows));
  const auto is_skilful = [&](const ForecasterResult& f) {
    return beyond.empty() && !f.knows() && f.findings->claims.beats_base_rate.suffices();
  };
  const Forecasters skilful = those(judged, is_skilful);
  const Forecasters rest =
      those(judged, [&](const auto& f) { return !f.knows() && !is_skilful(f); });
  if (!knowing.empty()) {
    sentences.push_back(fmt::format("{} {}{} {}.", who_among(knowing, judged),
                                    beyond.empty() ? "know" : "add", knowing.size() == 1 ? "s" : "",
                                    beyond.empty() ? "something" : "to " + beyond));
  }
  if (!skilful.empty()) {
    sentences.push_back(fmt::format(
        "{} {} skilful, but {}.", who_among(skilful, judged), skilful.size() == 1 ? "is" : "are",
        std::ranges::all_of(skilful, [](const auto* f) { return met_its_copy(*f->findings); })
            ? "copyable"
            : "not shown to know more than a copy"));
  }
  if (rest.empty()) return;
  const std::string many = (rest.size() == judged.size() ? "any of the " : "the other ") +
                           with_commas(rest.size()) + " judged";
  sentences.push_back(fmt::format("{} is not shown for {}.",
                                  beyond.empty() ? "Skill" : "Adding to " + beyond,
                                  names_or(rest, many)));
}

}  // namespace

std::string audit_headline(const Forecasters& judged, const Overview& overview) {
  std::vector<std::string> sentences;
  add_knowers(judged, overview, sentences);
  const auto add = [&](const auto& holds, const std::string& of_one, const std::string& of_many) {
    const Forecasters some = those(judged, [&](const auto& f) { return holds(*f.findings); });
    if (some.empty()) return;
    sentences.push_back(fmt::format("{} {}.", judged.size() == 1 ? "It" : who_among(some, judged),
                                    some.size() == 1 ? of_one : of_many));
  };
  add([](const Findings& f) { return f.claims.miscalibration.suffices(); }, "is miscalibrated",
      "are miscalibrated");
  add(std::mem_fn(&Findings::calibration_is_in_doubt), "has its calibration in doubt",
      "have their calibration in doubt");
  add(
      [](const Findings& f) {
        return f.seems_off() && !f.doubt.suffices() && !f.claims.miscalibration.suffices();
      },
      "is off by the usual test", "are off by the usual test");
  const auto has_drifted = [](const Findings& f) {
    return is_unstable(f) && (f.stability->change || !f.claims.miscalibration.suffices());
  };
  const Forecasters drifted =
      those(judged, [&](const auto& f) { return has_drifted(*f.findings); });
  const bool is_dated = drifted.size() == 1 && drifted.front()->findings->stability->change;
  add(has_drifted,
      is_dated ? "went off around " + change_time(*drifted.front()->findings->stability->change)
               : "is not stable",
      "are not stable");
  add(fails_in_subgroups, "fails in some subgroups", "fail in some subgroups");
  const Forecasters disputed =
      those(judged, [](const auto& f) { return !dissenting_tests(*f.findings).empty(); });
  if (!disputed.empty()) {
    sentences.push_back(
        fmt::format("Classical tests reject the calibration of {}.", who_among(disputed, judged)));
  }
  if (judged.front()->findings->claims.knowledge.is_final)
    sentences.emplace_back("One look, approximate.");
  return join(sentences, "\n");
}

std::string adders_sentence(const Forecasters& judged, const Overview& overview) {
  const std::string beyond = crowd_or_market(overview);
  if (beyond.empty() || judged.size() == 1) return "";
  std::vector<std::string> names;
  for (const ForecasterResult* one : those(judged, std::mem_fn(&ForecasterResult::knows)))
    names.push_back(title_of(*one));
  const std::string all = with_commas(judged.size());
  if (names.empty()) return fmt::format("None of the {} is shown to add to {}.", all, beyond);
  constexpr std::size_t kMostNamed = 10;
  return fmt::format("Of {}, {} {} to {}: {}.", all, with_commas(names.size()),
                     names.size() == 1 ? "adds" : "add", beyond, first_few(names, kMostNamed));
}

}  // namespace forecheck::report
