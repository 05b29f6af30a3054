#pragma once

#include <nlohmann/json.hpp>

#include <cmath>
#include <optional>
#include <string>
#include <vector>

// The conventions of every JSON report. For source files only: nlohmann is slow to compile.

#include "forecheck/report/diagnostics.hpp"

namespace forecheck {

using Json = nlohmann::ordered_json;

/// What every report starts with.
inline Json report_json(const Diagnostics& diagnostics) {
  constexpr int kSchema = 1;
  Json json;
  json["schema"] = kSchema;
  json["warnings"] = warnings_in(diagnostics);
  return json;
}

/// Infinity is "inf", and undefined is null.
inline Json number(std::optional<double> value) {
  if (!value || std::isnan(*value)) return nullptr;
  if (std::isinf(*value)) return *value > 0 ? "inf" : "-inf";
  return *value + 0.0;  // Turns -0 into 0.
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// A file's name need not be UTF-8, and must not cost the user the result.
inline std::string dump(const Json& json) {
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace forecheck
