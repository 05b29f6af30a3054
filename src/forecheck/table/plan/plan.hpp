#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "forecheck/table/findings.hpp"
#include "forecheck/table/plan/condition.hpp"
#include "forecheck/table/plan/header.hpp"
#include "forecheck/table/read_dataset.hpp"

namespace forecheck::table {

/// One T for each thing that a row's texts identify.
template <class T>
struct Keys {
  T time = {};
  T issued = {};
  T event = {};
  T category = {};
  T segment = {};
  T side = {};

  static constexpr std::size_t kCount = 6;
  [[nodiscard]] T& operator[](std::size_t i) { return this->*members()[i]; }
  [[nodiscard]] const T& operator[](std::size_t i) const { return this->*members()[i]; }

 private:
  static constexpr std::array<T Keys::*, kCount> members() {
    return {&Keys::time, &Keys::issued, &Keys::event, &Keys::category, &Keys::segment, &Keys::side};
  }
};

/// Indexes the numbers that a row may have beside its forecasts.
enum Amount : std::uint8_t { kWeight, kSuccesses, kTrials, kAmountCount };

/// Where one forecast in each row comes from.
struct Source {
  std::string name;
  std::vector<Names> sums = {};  ///< For each probability given, the columns that add up to it.
  std::optional<double> constant = {};
  bool only_baseline = false;

  /// In a long file, such a source belongs to no one forecaster.
  [[nodiscard]] bool is_shared() const noexcept { return constant || only_baseline; }
};

/// The flags, resolved against the first file's header. A list of no names means not read.
struct Plan {
  std::vector<Source> sources;
  std::optional<std::size_t> baseline;  ///< The source; empty if --baseline must be a forecaster.
  Names labels;                         ///< Of the categories, where the flags give them.
  Names outcome;
  std::vector<double> thresholds;
  Keys<Names> keys;
  std::array<Names, kAmountCount> amounts;
  Names by;
  Names forecaster;
  std::vector<Condition> conditions;
  bool time_was_chosen = false;
  Names long_periods;  ///< Such as a month, within which a chosen column of days may count.

  [[nodiscard]] bool has_counts() const noexcept { return !amounts[kTrials].empty(); }
};

/// `truth` is the header of the --truth file, or null. Notes the columns that it chooses.
[[nodiscard]] Plan make_plan(const RecordOptions& options, ReadFor purpose, const Header& header,
                             const Header* truth, Findings& findings);

}  // namespace forecheck::table
