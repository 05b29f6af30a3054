#include "forecheck/catalog/host_functions.hpp"

#include <utility>

#include "forecheck/catalog/tables.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck {
namespace {

thread_local const HostFunctions* current = nullptr;

/// An unknown name fails only when it is used, so that a cheater built against a Python check can
/// be played without that check.
template <class Thing>
Factory<Thing> find(std::function<Factory<Thing>(const std::string&)> HostFunctions::* kind,
                    const catalog::Arguments& arguments) {
  const std::string& name = arguments.text("name");
  if (current != nullptr) {
    if (Factory<Thing> found = (current->*kind)(name)) return found;
  }
  return [name]() -> std::unique_ptr<Thing> {
    throw InputError("the Python function " + in_quotes(name) + " was not given",
                     "In Python, pass the function itself; to replay, as functions=[...].");
  };
}

CatalogEntry entry() { return {catalog::kHostRow, "", {{"name", kRequired, "a function's name"}}}; }

}  // namespace

HostScope::HostScope(const HostFunctions& functions) : outer_(std::exchange(current, &functions)) {}

HostScope::~HostScope() { current = outer_; }

namespace catalog {

const Row<Factory<Check>>* host_row(const Table<Factory<Check>>& /*table*/) {
  static const Row<Factory<Check>> row = {
      entry(), [](Arguments& a) { return find(&HostFunctions::check, a); }};
  return &row;
}

const Row<ForecasterChoice>* host_row(const Table<ForecasterChoice>& /*table*/) {
  static const Row<ForecasterChoice> row = {
      entry(), [](Arguments& a) { return ForecasterChoice{find(&HostFunctions::forecaster, a)}; }};
  return &row;
}

const Row<MadeNature>* host_row(const Table<MadeNature>& /*table*/) {
  static const Row<MadeNature> row = {
      entry(), [](Arguments& a) { return MadeNature(find(&HostFunctions::nature, a)); }};
  return &row;
}

}  // namespace catalog
}  // namespace forecheck
