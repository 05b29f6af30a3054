#pragma once

#include <nlohmann/json.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/render/render.hpp"

// The conventions of every JSON report. For source files only: nlohmann is slow to compile.

/// What is undefined is null.
template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(auto& json, const std::optional<T>& value) {
    if (value) json = *value;
  }
};

namespace forecheck::report {

using Json = nlohmann::ordered_json;

/// A list with `convert(item)` for each of the items.
Json each(const auto& items, const auto& convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

/// The value, or null.
inline Json when(bool known, const Json& value) { return known ? value : Json(); }

/// An object with the keys of both, in order.
[[nodiscard]] Json operator+(Json first, Json second);

/// The object with its keys kept, at every depth, for scripts to find, but every value null.
[[nodiscard]] Json blanked(Json object);

/// A whole report: the schema, the warnings, the diagnostics, and then `body`.
[[nodiscard]] std::string dump(const Diagnostics& diagnostics, Caller caller, Json body);

/// A list at the top of a report whose items are made one at a time.
struct LongList {
  std::string key;  ///< The body holds an empty list there.
  std::size_t size;
  std::function<Json(std::size_t)> item;
};

/// The same text, in the pieces of stream_json().
void dump(const Diagnostics& diagnostics, Caller caller, Json body, const LongList& list,
          const TextSink& sink);

}  // namespace forecheck::report
