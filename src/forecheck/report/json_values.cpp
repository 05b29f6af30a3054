#include "forecheck/report/json_values.hpp"

#include <algorithm>
#include <cmath>
#include <new>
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

/// A file's name need not be UTF-8, and must not cost the user the result.
std::string indented(const Json& json) {
  return json.dump(2, ' ', true, Json::error_handler_t::replace);
}

/// nlohmann allocates in its destructors, so running out of memory within it would abort the
/// process. This runs out first.
void require_spare_memory() {
  constexpr std::size_t kSpareBytes = std::size_t{8} << 20U;
  void* volatile spare = ::operator new(kSpareBytes);
  ::operator delete(spare);
}

void append_item(Json item, std::string& list) {
  spell_numbers(item);
  const std::string text = indented(item);
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    list.append("\n    ").append(text, start, end - start);
    start = end + 1;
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
  return indented(json) + "\n";
}

void dump(const Diagnostics& diagnostics, Caller caller, Json body, const LongList& list,
          const TextSink& sink) {
  constexpr std::size_t kBytesInBatch = std::size_t{1} << 20U;
  const std::string frame = dump(diagnostics, caller, std::move(body));
  // No string holds a line break, so only a key at the top can match.
  const std::string opening = "\n  \"" + list.key + "\": [";
  const std::size_t inside = frame.find(opening) + opening.size();
  sink(std::string_view(frame).substr(0, inside));
  std::string batch;
  for (std::size_t next = 0; next < list.size; batch.clear()) {
    require_spare_memory();
    for (; next < list.size && batch.size() < kBytesInBatch; ++next) {
      if (next > 0) batch += ',';
      append_item(list.item(next), batch);
    }
    sink(batch);
  }
  sink((list.size > 0 ? "\n  " : "") + frame.substr(inside));
}

}  // namespace forecheck::report
