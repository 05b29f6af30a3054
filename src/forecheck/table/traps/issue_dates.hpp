#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "forecheck/table/panels/alignment.hpp"
#include "forecheck/table/panels/timeline.hpp"

namespace forecheck::table {

/// Holds the times of --issued against those of --time, when the outcomes became known. A forecast
/// and an outcome that may be of the same moment are given the benefit of the doubt.
class IssueDates {
 public:
  IssueDates(const Context& context, const Timeline& resolved, const Timeline& issued);

  /// Takes a row whose forecast counts, to see whether it came after its outcome.
  void check_forecast(const Rows& rows, std::size_t row);

  /// Takes a panel's events, to see whether their forecasts came before earlier outcomes.
  void check_lead(std::span<const Series> group, const Alignment& alignment);

  void report() const;

 private:
  struct Late {
    RowIndex origin = 0;
    Code issued = 0;
    Code resolved = 0;
  };

  const Context& context_;
  const Timeline& resolved_;
  const Timeline& issued_;
  bool wanted_;
  bool comparable_;
  double slack_ = 0;  ///< Seconds, for a time zone that only one column gives.
  std::optional<Late> first_late_;
  std::size_t late_ = 0;
  std::size_t early_ = 0;
  std::size_t longest_lead_ = 0;
};

}  // namespace forecheck::table
