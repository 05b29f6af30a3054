#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/table/findings.hpp"
#include "forecheck/table/rows/probabilities.hpp"
#include "forecheck/table/rows/rows.hpp"

namespace forecheck::table {

/// Turns the cells of the outcome's columns into classes.
class OutcomeReader {
 public:
  enum class Rule : std::uint8_t {
    kYesNo,
    kHappened,
    kLabel,
    kThresholds,
    kOneHot,
    /// With --category, the column may name the category that happened or mark its row. Until
    /// all is read and that can be told, an outcome is an index into texts_seen().
    kUndecided,
  };

  OutcomeReader(const RecordOptions& options, const Plan& plan);

  [[nodiscard]] Rule rule() const noexcept { return rule_; }
  [[nodiscard]] const Names& texts_seen() const noexcept { return seen_; }

  /// The part of the work that may run beside other batches.
  void convert(const Batch& batch, const Columns& columns, TextColumn& texts,
               std::vector<Outcome>& outcomes) const;
  /// The part that must see the batches in order.
  void commit(const Batch& batch, const Columns& columns, const TextColumn& texts,
              std::vector<Outcome>& outcomes);

  /// The two labels of a record without categories.
  [[nodiscard]] Names binary_labels() const;

  /// Says what --happened counted as not happening. Throws if it looks misspelt.
  void report(Findings& findings) const;

 private:
  [[nodiscard]] Outcome classify(const Batch& batch, std::size_t column, const TextColumn& texts,
                                 Code code);
  void remember(std::string_view text);

  const RecordOptions& options_;
  const Plan& plan_;
  Rule rule_;
  Names seen_;
  bool event_seen_ = false;
};

}  // namespace forecheck::table
