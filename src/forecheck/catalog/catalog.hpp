#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/catalog_entry.hpp"
#include "forecheck/core/diagnostic.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/game/players.hpp"
#include "forecheck/hardness/challenge.hpp"
#include "forecheck/natures/pool.hpp"

// From `name` or `name(key=value, key=[a, b])` to the thing. Each function reads any files and
// checks every value at once, throwing InputError; the factories may be called from any thread.
// With `levels`, the games are on amounts, which have checks, natures and forecasters of their own.

namespace forecheck {

using Levels = std::vector<double>;

/// `level` is used where the check takes one and the string gives none.
[[nodiscard]] Factory<Check> make_check(std::string_view spec, double level,
                                        const Levels& levels = {});

/// The check with every parameter written out, its level and a script's text included, so that
/// make_check() reads it the same whatever happens to defaults and files.
[[nodiscard]] std::string full_check_spec(std::string_view spec, double level,
                                          const Levels& levels = {});

/// Refuses a check that needs what forecasts of those quantiles, over so many days, cannot give.
void require_playable(Check& check, const Levels& levels, std::size_t days);

/// A Lua expression over a record's figures, as a string for make_check().
[[nodiscard]] std::string rule_spec(std::string_view expression);

[[nodiscard]] Factory<Check> make_rule(std::string_view expression);

/// Refuses a source that is not a nature.
[[nodiscard]] PoolMember make_nature(std::string_view spec, const Levels& levels = {});

/// A named pool, a list of natures in square brackets, or the path of a file with a nature a line.
/// It is never empty, and its natures agree in classes and state bits. What its user should be
/// told, such as that duplicates were skipped, is added to `notes`.
[[nodiscard]] Pool make_pool(std::string_view spec, std::size_t days, Diagnostics* notes = nullptr,
                             const Levels& levels = {});

/// A nature, or any other source.
[[nodiscard]] SourceChoice make_source(std::string_view spec, const Levels& levels = {});

[[nodiscard]] ForecasterChoice make_forecaster(std::string_view spec, const Levels& levels = {});

/// As full_check_spec() is for a check.
[[nodiscard]] std::string full_forecaster_spec(std::string_view spec, const Levels& levels = {});

/// What a nature does, as a noun phrase. Empty if its string says that as well as words would.
[[nodiscard]] std::string nature_in_words(std::string_view full_spec, const Levels& levels = {});

/// A catalog string tidied for a person to read.
[[nodiscard]] std::string spec_label(std::string_view spec);

/// Everything that can be named: checks, forecasters, natures, sources and pools.
[[nodiscard]] std::vector<CatalogSection> list_catalog();

/// A small text file, without its byte-order mark. Throws InputError if it cannot be read.
[[nodiscard]] std::string read_small_file(const std::filesystem::path& path);

/// For a challenge: the forecasters who know nothing, and the default epsilon.
[[nodiscard]] hardness::Lineup usual_lineup(std::uint64_t seed, const Progress& progress);

}  // namespace forecheck
