#include "forecheck/report/json_values.hpp"

#include <cmath>
#include <utility>

namespace forecheck::report {
namespace {

/// JSON has no infinity, and -0 would puzzle a reader.
void spell_numbers(Json& json) {
  if (json.is_structured()) {
    for (Json& value : json) spell_numbers(value);
  } else if (json.is_number_float()) {
    const double value = json;
    json = std::isinf(value) ? Json(value > 0 ? "inf" : "-inf") : Json(value + 0.0);
  }
}

}  // namespace

Json operator+(Json first, Json second) {
  for (const auto& item : second.items()) first[item.key()] = std::move(item.value());
  return first;
}

Json blanked(Json object) {
  for (Json& value : object) value = value.is_object() ? blanked(std::move(value)) : Json();
  return object;
}

std::string dump(const Diagnostics& diagnostics, Caller caller, Json body) {
  const auto coded = [caller](const Diagnostic& one) {
    return Json{{"code", one.code()}, {"message", spelled(marked_sentence(one), caller)}};
  };
  spell_numbers(body);
  const Json json = Json{{"schema", 1},
                         {"warnings", warnings_in(diagnostics, caller)},
                         {"diagnostics", each(diagnostics, coded)}} +
                    std::move(body);
  // A file's name need not be UTF-8, and must not cost the user the result.
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace forecheck::report
