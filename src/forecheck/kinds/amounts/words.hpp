#pragma once

#include "forecheck/kinds/amounts/kind.hpp"

namespace forecheck::report {

/// For example: "90%", or "83.3%".
[[nodiscard]] std::string level_words(double share);

class AmountWords final : public KindWords {
 public:
  [[nodiscard]] std::string outcome_words(const Overview& overview) const override;
  [[nodiscard]] std::string counted(std::size_t count, std::size_t event, const Findings& findings,
                                    const Overview& overview) const override;
  [[nodiscard]] std::optional<std::string> scanned_event(std::size_t event,
                                                         const Findings& findings,
                                                         const Overview& overview) const override;
  [[nodiscard]] std::string calibration_sentence(const std::string& verdict,
                                                 const ForecasterResult& forecaster,
                                                 const Overview& overview) const override;
  [[nodiscard]] Sentences figure_sentences(const ForecasterResult& forecaster,
                                           const ScoreResult& result) const override;
  [[nodiscard]] Sentences score_caveats(const ForecasterResult& forecaster) const override;
  [[nodiscard]] int score_places(const ScoreResult& result, int least) const override;
  [[nodiscard]] std::string scores_key(const ScoreResult& result) const override;
  void add_columns(const ScoreResult& result, const Forecasters& shown,
                   Table& table) const override;
  [[nodiscard]] std::string decoys_sentence(const Findings& findings) const override;
  [[nodiscard]] std::string copied_axis(const CopyEvidence& copy,
                                        const Overview& overview) const override;
  void add_charts(const Forecasters& forecasters, const Overview& overview,
                  Document& document) const override;
  void add_score_charts(const Forecasters& forecasters, bool with_verdicts,
                        const Overview& overview, Document& document) const override;
  void add_contest_charts(const Forecasters& forecasters, const std::string& prefix,
                          Document& document) const override;
  void add_score_keys(Keys& keys, const ForecasterResult& forecaster,
                      const Overview& overview) const override;
  void add_finding_keys(Keys& keys, const ForecasterResult& forecaster, const Overview& overview,
                        bool with_curves) const override;
};

}  // namespace forecheck::report
