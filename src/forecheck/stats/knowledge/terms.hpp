#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <array>
#include "forecheck/stats/knowledge/columns.hpp"

// The terms that a copy is a sum of: a factor times a simple function of one column.
namespace forecheck::copy {

enum class Shape : std::uint8_t {
  kLine,
  kStep,
  kRampUp,    ///< 0 up to a bin, and a line from there.
  kRampDown,  ///< Its mirror image.
  kLevel,     ///< 1 in one bin.
  kTable      ///< A value for each level.
};

/// A product of earlier terms' functions, and of the rows' weights.
struct Factor {
  Values values;
  std::vector<const PublicColumn*> columns = {};
  double cost = 0;     ///< What it adds to a term's, for having been picked.
  double promise = 0;  ///< The worth of its best term, when it was last searched.
};

struct Proposal {
  const Factor* factor = nullptr;
  const PublicColumn* column = nullptr;
  Shape shape = Shape::kLine;
  std::size_t bin = 0;
  double gain = 0;  ///< The squared error that it would save.
  double cost = 0;  ///< What the best of its like would gain by luck, in variances of one row.

  [[nodiscard]] double worth(double variance) const noexcept { return gain / variance - cost; }
  /// The function alone. A table is fitted to what is left.
  [[nodiscard]] Values function(std::span<const double> left) const;
};

/// For each column, the best term with that factor. Their gains ignore the earlier terms, and so
/// are only a guide. `cost` is that of a line.
[[nodiscard]] std::vector<Proposal> propose(const Factor& factor,
                                            std::span<const PublicColumn* const> columns,
                                            std::span<const double> left, double variance,
                                            double cost);

/// The two columns, of which one is a probe or was discovered, whose product goes most with what is
/// left.
[[nodiscard]] std::array<const PublicColumn*, 2> best_pair(
    std::span<const PublicColumn* const> columns, std::span<const double> left,
    std::span<const double> weights);

}  // namespace forecheck::copy
