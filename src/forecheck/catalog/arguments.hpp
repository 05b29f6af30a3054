#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/catalog/value.hpp"
#include "forecheck/checks/check.hpp"
#include "forecheck/core/catalog_entry.hpp"
#include "forecheck/core/diagnostic.hpp"
#include "forecheck/core/verdict.hpp"
#include "forecheck/game/players.hpp"
#include "forecheck/natures/pool.hpp"
#include "forecheck/script/players.hpp"

namespace forecheck::catalog {

/// What a string does not say for itself.
struct Setting {
  double level = kDefaultLevel;       ///< For checks.
  std::size_t days = 0;               ///< For pools.
  std::filesystem::path folder = {};  ///< What file names are relative to.
  Diagnostics* notes = nullptr;       ///< What a pool wants its user told. May be null.
  std::vector<double> levels = {};    ///< For games on amounts.
};

/// Distributions laid end to end, forecast_width(classes) numbers each.
struct Distributions {
  std::vector<double> numbers;
  std::size_t classes = 2;
};

/// One call's arguments, with defaults filled in. Each reader throws InputError if the value is not
/// of its kind or in its range.
class Arguments {
 public:
  /// Throws InputError on a parameter that is unknown, repeated or missing.
  Arguments(const CatalogEntry& entry, const Value& call, const Setting& setting);

  [[nodiscard]] std::string_view name() const noexcept { return entry_.name; }
  [[nodiscard]] const Setting& setting() const noexcept { return setting_; }
  [[nodiscard]] bool has(std::string_view key) const;

  [[nodiscard]] const std::string& text(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key) const;
  [[nodiscard]] double number(std::string_view key) const;
  [[nodiscard]] std::vector<double> numbers(std::string_view key) const;
  [[nodiscard]] std::uint64_t integer(
      std::string_view key, std::uint64_t lowest = 0,
      std::uint64_t highest = std::numeric_limits<std::uint64_t>::max()) const;
  /// Digits, each below `classes`.
  [[nodiscard]] std::vector<Outcome> digits(std::string_view key, std::size_t classes = 2) const;

  /// The event's probability, or a list with one for each class.
  [[nodiscard]] Distributions distribution(std::string_view key) const;
  /// A list of those.
  [[nodiscard]] Distributions distributions(std::string_view key) const;

  // These also write out, for full_spec(), what they found elsewhere.

  /// The parameter `level`, or else the setting's.
  [[nodiscard]] double level();
  /// The text of the parameter `source`, or else of the file named by `file`.
  [[nodiscard]] Script script();
  [[nodiscard]] PoolMember nature(std::string_view key);
  [[nodiscard]] Pool natures(std::string_view key);
  /// A list of natures, one nature or a named pool, but never a file.
  [[nodiscard]] Pool pool(std::string_view key);
  [[nodiscard]] Factory<Check> check(std::string_view key);
  /// One that sees past outcomes and nothing else.
  [[nodiscard]] ForecasterChoice forecaster(std::string_view key);
  [[nodiscard]] std::vector<ForecasterChoice> forecasters(std::string_view key);

  /// The call with every parameter written out.
  [[nodiscard]] std::string full_spec() const;

 private:
  [[nodiscard]] const Value& value(std::string_view key) const;
  void set(std::string_view key, Value value);

  const CatalogEntry& entry_;
  const Setting& setting_;
  std::vector<Value> values_;
};

}  // namespace forecheck::catalog
