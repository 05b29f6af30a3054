#pragma once

#include <cmath>

#include "forecheck/shape/collect.hpp"

// Lookouts for options that were likely meant, but not given.

namespace forecheck::reading {

/// Looks for the probabilities, in case the column that was chosen by its name holds only labels.
class HardLabels final : public Lookout {
 public:
  explicit HardLabels(const Recipe& recipe);

  void start_file(const Binding& columns) override;
  [[nodiscard]] Sequel look(const Chunk& chunk, const CodedColumn& submitters) override;

  /// Throws if every forecast is 0 or 1 and another column could be the probabilities.
  [[nodiscard]] Diagnostics report(const Table& table) const;

 private:
  std::string chosen_;  ///< Empty if its name says that it holds probabilities.
  Columns unused_;
  Names fractions_;
};

/// Looks at when each file's rows are, where each file is taken as a forecaster.
class FileSpans final : public Lookout {
 public:
  explicit FileSpans(const Recipe& recipe);

  void start_file(const Binding& columns) override;
  [[nodiscard]] Sequel look(const Chunk& chunk, const CodedColumn& submitters) override;

  [[nodiscard]] Diagnostics report() const;

 private:
  struct Span {
    double first = HUGE_VAL;
    double last = -HUGE_VAL;
  };

  const Recipe& recipe_;
  bool applies_;
  std::size_t column_ = 0;
  std::array<std::vector<Span>, 2> spans_;  ///< By DateOrder, and by file.
  std::array<bool, 2> may_be_apart_ = {applies_, applies_};
};

}  // namespace forecheck::reading
