#include "forecheck/catalog/host_functions.hpp"

#include <utility>

#include "forecheck/catalog/tables.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck {
namespace {

thread_local const HostFunctions* current = nullptr;

/// An unknown name fails only when it is used, so that a cheater built against such a check can
/// be played without that check.
template <class Thing>
Factory<Thing> find(std::function<Factory<Thing>(const std::string&)> HostFunctions::* kind,
                    const catalog::Arguments& arguments) {
  const std::string& name = arguments.text("name");
  if (current != nullptr && current->*kind) {
    if (Factory<Thing> found = (current->*kind)(name)) return found;
  }
  return [name]() -> std::unique_ptr<Thing> {
    throw InputError(
        "the function " + in_quotes(name) + " was not given",
        "Pass the function itself. To replay, pass it from Python, as functions=[...].");
  };
}

template <class Made, auto Member>
const catalog::Table<Made>& rows_for() {
  const auto row = [](std::string_view name) -> catalog::Row<Made> {
    return {{name, "", {{"name", kRequired, "a function's name"}}},
            [](catalog::Arguments& a) { return Made{find(Member, a)}; }};
  };
  static const catalog::Table<Made> rows = {row("python"), row("function")};
  return rows;
}

}  // namespace

HostScope::HostScope(const HostFunctions& functions) : outer_(std::exchange(current, &functions)) {}

HostScope::~HostScope() { current = outer_; }

namespace catalog {

const Table<Factory<Check>>& host_rows(const Table<Factory<Check>>& /*table*/) {
  return rows_for<Factory<Check>, &HostFunctions::check>();
}

const Table<ForecasterChoice>& host_rows(const Table<ForecasterChoice>& /*table*/) {
  return rows_for<ForecasterChoice, &HostFunctions::forecaster>();
}

const Table<MadeNature>& host_rows(const Table<MadeNature>& /*table*/) {
  return rows_for<MadeNature, &HostFunctions::nature>();
}

}  // namespace catalog
}  // namespace forecheck
