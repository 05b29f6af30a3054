#pragma once

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <vector>

#include "forecheck/catalog/arguments.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/catalog/host_functions.hpp"

// The catalog is a table for each kind of thing, in the file of that name. To add a thing, add a
// row: `list`, the error messages and the conformance tests all read these tables.

namespace forecheck::catalog {

template <class Made>
struct Row {
  /// One without help is in no list, since the command line cannot use it.
  CatalogEntry entry;
  /// Checks every value now, so that the factory it returns cannot fail on them later.
  Made (*build)(Arguments& arguments);
};

template <class Made>
using Table = std::vector<Row<Made>>;

inline constexpr CatalogParameter kScriptFile = {"file", kOptional, "the script"};
inline constexpr CatalogParameter kScriptSource = {"source", kOptional,
                                                   "its text, to use in place of reading a file"};

/// A row gives a factory alone, unless the nature has more of what PoolMember describes.
struct MadeNature {
  MadeNature(Factory<Nature> factory, std::size_t bits = 0)
      : make(std::move(factory)), state_bits(bits) {}

  Factory<Nature> make;
  std::size_t state_bits;
  decltype(PoolMember::with_secret) with_secret;
  bool scripted = false;
  decltype(PoolMember::amounts) amounts;
};

[[nodiscard]] const Table<Factory<Check>>& check_rows();
[[nodiscard]] const Table<ForecasterChoice>& forecaster_table();
[[nodiscard]] const Table<MadeNature>& nature_table();
[[nodiscard]] const Table<Factory<Source>>& source_table();
[[nodiscard]] const Table<Pool>& pool_table();

/// Those for games on amounts, which a setting with levels chooses.
[[nodiscard]] const Table<Factory<Check>>& amount_checks();
[[nodiscard]] const Table<ForecasterChoice>& amount_forecasters();
[[nodiscard]] const Table<MadeNature>& amount_natures();
[[nodiscard]] const Table<Pool>& amount_pools();
[[nodiscard]] std::string amounts_in_words(const AmountNature& nature);

/// The rows for what the challenges play.
[[nodiscard]] Table<Factory<Check>> hardness_checks();
[[nodiscard]] Table<ForecasterChoice> hardness_forecasters();
[[nodiscard]] Table<MadeNature> hardness_natures();
[[nodiscard]] Table<Factory<Source>> hardness_sources();

template <class Made>
[[nodiscard]] Table<Made> joined(std::initializer_list<Table<Made>> tables) {
  Table<Made> whole;
  for (const Table<Made>& table : tables) whole.insert(whole.end(), table.begin(), table.end());
  return whole;
}

/// Null if there is none.
template <class Made>
[[nodiscard]] const Row<Made>* find_row(const Table<Made>& table, std::string_view name) {
  const auto row = std::ranges::find(table, name, [](const Row<Made>& r) { return r.entry.name; });
  return row == table.end() ? nullptr : &*row;
}

/// The rows for a caller's own functions, which are found by that member of HostFunctions.
template <class Made, auto Member>
[[nodiscard]] Table<Made> host_rows() {
  const auto build = [](Arguments& a) { return Made{host_function(Member, a.text("name"))}; };
  const CatalogParameter name = {"name", kRequired, "a function's name"};
  return {{{"python", "", {name}}, build}, {{"function", "", {name}}, build}};
}

/// Makes one instance now, so that bad values are refused now.
template <class Base>
[[nodiscard]] Factory<Base> tried(Factory<Base> make) {
  make();
  return make;
}

/// Builds one instance now, which checks its arguments, and hands out copies of it.
template <class Base, class Thing>
[[nodiscard]] Factory<Base> copies_of(Thing prototype) {
  return [shared = std::make_shared<const Thing>(std::move(prototype))] {
    return std::make_unique<Thing>(*shared);
  };
}

[[nodiscard]] PoolMember build_nature(const Value& call, const Setting& setting);

/// Throws InputError unless the natures agree in classes and state bits.
void require_alike(const Pool& pool);

}  // namespace forecheck::catalog
