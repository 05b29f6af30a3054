#pragma once

#include <memory>
#include <vector>

#include "forecheck/catalog/arguments.hpp"
#include "forecheck/catalog/catalog.hpp"

// The catalog is a table for each kind of thing, in the file of that name. To add a thing, add a
// row: `list`, the error messages and the conformance tests all read these tables.

namespace forecheck::catalog {

template <class Made>
struct Row {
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
};

[[nodiscard]] const Table<Factory<Check>>& check_rows();
[[nodiscard]] const Table<ForecasterChoice>& forecaster_table();
[[nodiscard]] const Table<MadeNature>& nature_table();
[[nodiscard]] const Table<Factory<Source>>& source_table();
[[nodiscard]] const Table<Pool>& pool_table();

// Each adds the rows of hardness.cpp to a table.
[[nodiscard]] Table<Factory<Check>> with_hardness(Table<Factory<Check>> table);
[[nodiscard]] Table<ForecasterChoice> with_hardness(Table<ForecasterChoice> table);
[[nodiscard]] Table<MadeNature> with_hardness(Table<MadeNature> table);
[[nodiscard]] Table<Factory<Source>> with_hardness(Table<Factory<Source>> table);

/// The rows for a caller's own functions, python and function. No list shows them, as the command
/// line has none.
[[nodiscard]] const Table<Factory<Check>>& host_rows(const Table<Factory<Check>>& table);
[[nodiscard]] const Table<ForecasterChoice>& host_rows(const Table<ForecasterChoice>& table);
[[nodiscard]] const Table<MadeNature>& host_rows(const Table<MadeNature>& table);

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
