#include <set>
#include <tuple>

#include "forecheck/io/supplied_table.hpp"
#include "forecheck/io/text_format.hpp"

namespace forecheck::reading {
namespace {

bool could_be_record(const TableOffer& table) {
  return table.expected_names > 1 && table.has_number;
}

TextOptions options_for_sheet(const std::string& file, const TextOptions& options) {
  return {.is_expected = options.is_expected, .delimiter = ",", .alias = file};
}

}  // namespace

std::size_t count_expected(const Names& names, const TextOptions& options) {
  return std::ranges::count_if(std::set(names.begin(), names.end()), options.is_expected);
}

std::size_t choose_table(std::span<const TableOffer> tables, const std::string& file,
                         const TextOptions& options) {
  const Names names = mapped(tables, &TableOffer::name);
  if (!options.sheet.empty()) {
    if (const std::optional<std::size_t> named = find_label(names, options.sheet)) return *named;
    if (options.requires_sheet) {
      throw InputError(Location{file}, "there is no sheet or table " + in_quotes(options.sheet),
                       "The file has " + quoted_list(names) + ".");
    }
  }
  const auto best = std::ranges::max_element(tables, {}, [](const TableOffer& table) {
    return std::tuple(could_be_record(table), table.expected_names, table.size);
  });
  Names rivals;
  for (const TableOffer& table : tables) {
    const bool ties = table.expected_names > 0 && table.expected_names == best->expected_names;
    if (could_be_record(*best) ? could_be_record(table) : ties) rivals.push_back(table.name);
  }
  if (rivals.size() > 1) {
    throw InputError(Location{file},
                     "several sheets or tables could hold the record: " + quoted_list(rivals),
                     "Choose one, as in " + option("sheet", best->name) + ".");
  }
  return best - tables.begin();
}

std::unique_ptr<Decoder> open_workbook(const std::string& name,
                                       std::span<const SuppliedSheet> sheets,
                                       const TextOptions& options) {
  std::vector<TableOffer> offers;
  for (const SuppliedSheet& sheet : sheets) {
    TableOffer& offer = offers.emplace_back(TableOffer{.name = sheet.name});
    try {
      const Names names =
          open_text(sheet.csv_file, options_for_sheet(name, options))->layout().names;
      offer.expected_names = count_expected(names, options);
      offer.size = names.size();
    } catch (const InputError&) {
      offer.has_number = false;  // Notes need be no table. If it is chosen, it fails again below.
    }
  }
  const SuppliedSheet& sheet = sheets[choose_table(offers, name, options)];
  const std::string alias = sheets.size() > 1 ? name + ", sheet " + in_quotes(sheet.name) : name;
  if (!sheet.unworked_cell.empty()) {
    throw InputError(Location{alias + ", cell " + sheet.unworked_cell},
                     "the formula has no saved value",
                     "Open the workbook in a spreadsheet program, and save it.");
  }
  return open_text(sheet.csv_file, options_for_sheet(alias, options));
}

}  // namespace forecheck::reading
