#pragma once

#include <cstdint>
#include <string_view>

#include "forecheck/options/record.hpp"
#include "forecheck/table/plan/header.hpp"
#include "forecheck/table/text/csv_layout.hpp"

namespace forecheck::table {

enum class Role : std::uint8_t {
  kForecast,
  kOutcome,
  kTime,
  kForecaster,
  kLongPeriod,  ///< A year or month, without which a column of days gives no order.
  kSide,        ///< Whom a row is about, when both sides of a contest have one.
};

/// The columns that have a usual name for the role, in file order.
[[nodiscard]] Names usual_columns(const Header& header, Role role);

/// Recognises the usual names, and those that the flags give.
[[nodiscard]] IsExpectedName expected_names(const RecordOptions& options);

}  // namespace forecheck::table
