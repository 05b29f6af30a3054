#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "forecheck/checks/kind.hpp"
#include "forecheck/document/document.hpp"
#include "forecheck/document/keys.hpp"

// All that reports ask of a kind of forecast. A sentence may be empty.
namespace forecheck {

using Sentences = std::vector<std::string>;

class KindWords {
 public:
  virtual ~KindWords() = default;

  /// What the outcome is. For example: `the amount is "mm"`.
  [[nodiscard]] virtual std::string outcome_words(const Overview& overview) const = 0;
  /// For example: "17 events". `event` is one of KindFigures::watched_events().
  [[nodiscard]] virtual std::string counted(std::size_t count, std::size_t event,
                                            const Findings& findings,
                                            const Overview& overview) const = 0;
  /// One of KindFigures::scanned_events(). Empty if it is that the top label is right.
  [[nodiscard]] virtual std::optional<std::string> scanned_event(
      std::size_t event, const Findings& findings, const Overview& overview) const = 0;

  // A forecaster's card. It has findings, but for the caveats it needs only scores.
  /// `verdict` opens it, and has no full stop.
  [[nodiscard]] virtual std::string calibration_sentence(const std::string& verdict,
                                                         const ForecasterResult& forecaster,
                                                         const Overview& overview) const = 0;
  [[nodiscard]] virtual std::string remedy_sentence(const ForecasterResult& /*forecaster*/,
                                                    const Overview& /*overview*/) const {
    return "";
  }
  /// These end the card.
  [[nodiscard]] virtual Sentences figure_sentences(const ForecasterResult& forecaster,
                                                   const ScoreResult& result) const = 0;
  /// Why a score is infinite or undefined.
  [[nodiscard]] virtual Sentences score_caveats(const ForecasterResult& forecaster) const = 0;
  /// What the line on a lone forecaster has beside its scores.
  [[nodiscard]] virtual Sentences lone_figures(const ForecasterResult& /*forecaster*/) const {
    return {};
  }

  // The table of scores.
  /// The decimals for a score that `scales_with_rate`.
  [[nodiscard]] virtual int score_places(const ScoreResult& result, int least) const = 0;
  [[nodiscard]] virtual std::string scores_key(const ScoreResult& result) const = 0;
  virtual void add_columns(const ScoreResult& /*result*/, const Forecasters& /*shown*/,
                           report::Table& /*table*/) const {}

  // The checks, and what the verdicts rest on. Some forecaster has findings.
  [[nodiscard]] virtual std::string classical_note(const Overview& /*overview*/) const {
    return "";
  }
  [[nodiscard]] virtual std::string decoys_sentence(const Findings& /*findings*/) const {
    return "";
  }
  [[nodiscard]] virtual std::string limit_sentence(const ScoreResult& /*result*/) const {
    return "";
  }

  // The page.
  [[nodiscard]] virtual std::string copied_axis(const CopyEvidence& copy,
                                                const Overview& overview) const = 0;
  /// Each forecaster has findings.
  virtual void add_charts(const Forecasters& forecasters, const Overview& overview,
                          report::Document& document) const = 0;
  /// Each has scores. `with_verdicts` says that add_charts() was called too.
  virtual void add_score_charts(const Forecasters& forecasters, bool with_verdicts,
                                const Overview& overview, report::Document& document) const = 0;
  /// Those of them that a comparison shows too, with `prefix` before each heading.
  virtual void add_contest_charts(const Forecasters& /*forecasters*/, const std::string& /*prefix*/,
                                  report::Document& /*document*/) const {}

  // A forecaster's JSON. Every kind is asked, whatever the forecaster's own is.
  virtual void add_score_keys(report::Keys& keys, const ForecasterResult& forecaster,
                              const Overview& overview) const = 0;
  virtual void add_finding_keys(report::Keys& keys, const ForecasterResult& forecaster,
                                const Overview& overview, bool with_curves) const = 0;
};

[[nodiscard]] inline const KindWords& words_for(const Overview& overview) {
  return kind_of(overview.kind).words();
}

/// What a kind kept in a `details`. If it kept nothing, or was another kind, these are blank.
template <class Details>
[[nodiscard]] const Details& details_in(const auto& part) {
  static const Details blank{};
  const Details* const kept = part ? std::any_cast<Details>(&part->details) : nullptr;
  return kept != nullptr ? *kept : blank;
}

/// Beyond this many forecasters, text gives each a line, and the page details only some.
inline constexpr std::size_t kMostInDetail = 12;

/// For display. A forecaster of categories may be named by all its columns, and this keeps the
/// first and the last.
[[nodiscard]] std::string brief_name(const std::string& name);
/// That, and any group.
[[nodiscard]] std::string title_of(const ForecasterResult& forecaster);
[[nodiscard]] std::string files_words(const std::vector<std::string>& files);
[[nodiscard]] std::string expected_words(double expected);
/// A score, as the sum of its three parts if it has them.
[[nodiscard]] std::string split_sentence(std::string_view score, const ScoreResult& result,
                                         const ForecasterResult& forecaster, int places);

using Members = std::span<const ForecasterResult* const>;
/// In even groups, each small enough for one chart to tell them apart.
[[nodiscard]] std::vector<Members> groups_for_charts(Members forecasters);

}  // namespace forecheck
