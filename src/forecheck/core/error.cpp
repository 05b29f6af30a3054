#include "forecheck/core/error.hpp"

#include "forecheck/core/text.hpp"

#include <vector>

namespace forecheck {
namespace {

std::string with_remedy(const std::string& problem, const std::string& remedy) {
  return remedy.empty() ? problem : problem + "\n  " + remedy;
}

}  // namespace

std::string describe(const Location& location) {
  std::vector<std::string> parts;
  if (!location.file.empty()) parts.push_back(printable(location.file));
  if (location.row != 0) parts.push_back("row " + std::to_string(location.row));
  if (!location.column.empty()) parts.push_back("column " + in_quotes(location.column));
  return join(parts, ", ");
}

InputError::InputError(const std::string& problem, const std::string& remedy)
    : std::runtime_error(spelled(with_remedy(problem, remedy), Caller::kCommandLine)),
      marked_(with_remedy(problem, remedy)) {}

InputError::InputError(const Location& location, const std::string& problem,
                       const std::string& remedy)
    : InputError(describe(location) + ": " + problem, remedy) {}

}  // namespace forecheck
