#include <algorithm>
#include <memory>

#include "forecheck/catalog/listing.hpp"
#include "forecheck/cli/commands.hpp"
#include "forecheck/cli/terminal.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::cli {
namespace {

struct ListArguments {
  std::vector<std::string> kinds;
  bool json = false;
};

ExitCode run_list(const ListArguments& arguments) {
  std::vector<CatalogSection> catalog = list_catalog();
  std::vector<std::string> known;
  known.reserve(catalog.size());
  for (const CatalogSection& section : catalog) known.emplace_back(section.kind);
  for (const std::string& kind : arguments.kinds) {
    if (std::ranges::count(known, kind) > 0) continue;
    throw InputError("there is no list of " + in_quotes(kind),
                     "The lists are " + join(known, ", ") + ".");
  }
  std::erase_if(catalog, [&](const CatalogSection& section) {
    return !arguments.kinds.empty() && std::ranges::count(arguments.kinds, section.kind) == 0;
  });
  print_result(arguments.json ? to_json(catalog) : to_text(catalog));
  return kRan;
}

}  // namespace

Command list_command() {
  const auto arguments = std::make_shared<ListArguments>();
  return {"list",
          "The checks, forecasters, natures and pools that can be named, with their parameters",
          "Examples:\n  forecheck list\n  forecheck list natures pools",
          {{"Options",
            {{"KIND", "[...]", &arguments->kinds,
              "Only these: checks, forecasters, natures, sources, pools or figures"},
             {"--json", "", &arguments->json, "Print one JSON object instead of text"}}}},
          [arguments] { return run_list(*arguments); }};
}

}  // namespace forecheck::cli
