#include <filesystem>
#include <set>

#include "forecheck/io/input_stream.hpp"
#include "forecheck/shape/cells/collect.hpp"

namespace forecheck::reading {
namespace {

std::string stem_of(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  if (path.ends_with(".gz")) path.remove_suffix(3);
  const std::size_t dot = path.rfind('.');
  return std::string(dot == 0 ? path : path.substr(0, dot));
}

/// The forecaster that each file stands for, if files do; by its whole path where stems clash.
Names forecasters_of_files(const Recipe& recipe) {
  const Names& files = recipe.files;
  Names names(files.size());
  if (!recipe.is_long() || !recipe.forecaster.empty()) return names;
  const bool by_folder = recipe.records == Records::kEachFolder;
  std::ranges::transform(files, names.begin(), by_folder ? folder_of : stem_of);
  if (!by_folder && std::set(names.begin(), names.end()).size() < names.size()) names = files;
  if (!std::ranges::all_of(names, is_utf8)) {
    throw InputError("a file's name, which names its forecaster, is not valid UTF-8",
                     "Rename the file.");
  }
  return names;
}

Names renamed(const Header& header, const std::string& pairs) {
  Names names = header.names();
  for (const std::string_view item : split_at(pairs, ',')) {
    const std::size_t sign = item.find('=');
    if (sign == std::string::npos) {
      throw InputError(
          "⟦--truth-key⟧ " + in_quotes(item) + " is not a pair of names",
          "Give the forecasts' name, then the truth's: ⟦--truth-key target_date=date⟧.");
    }
    const std::string_view name = trimmed(item.substr(0, sign));
    std::ranges::replace_if(
        names, [&](const std::string& own) { return loose_name(own) == loose_name(name); }, "");
    names[header.index(trimmed(item.substr(sign + 1)))] = name;
  }
  return names;
}

void require_rows(const Table& table, const Settings& settings) {
  if (!table.submissions.empty() || settings.one_of_groups) return;
  const Location files{join(settings.files, ", ")};
  if (table.ledger.filtered == 0) {
    throw InputError(files, "there are no rows under the header",
                     "Name a file that has forecasts.");
  }
  throw InputError(files,
                   "⟦--where⟧ removed every row, " + with_commas(table.ledger.filtered) + " in all",
                   "Check its values against the file. A row must satisfy every ⟦--where⟧.");
}

}  // namespace

Input open_input(const std::string& name, const Settings& settings, bool is_truth) {
  const std::optional<SuppliedTable> supplied =
      settings.supplier ? settings.supplier(name) : std::nullopt;
  if (supplied && supplied->is_file) InputLog::note_file(name);
  const TextOptions text{
      .is_expected = expected_names(settings),
      .delimiter = settings.delimiter,
      .encoding = settings.encoding,
      .with_checksum = settings.checksums,
      .sheet = settings.sheet,
      .requires_sheet = !settings.sheet.empty() && settings.truth.empty() && !is_truth,
      .progress = settings.progress};
  std::unique_ptr<Decoder> decoder;
  if (!supplied) {
    decoder = open_text(name, text);
  } else if (supplied->stream) {
    decoder = open_arrow(name, supplied->stream);
  } else {
    decoder = open_workbook(name, supplied->sheets, text);
  }
  Names names = decoder->layout().names;
  if (!names.empty() && names.front().empty() && text.is_expected(kFirstColumn))
    names.front() = kFirstColumn;
  Header header(decoder->name(), std::move(names));
  if (is_truth && !settings.truth_key.empty())
    header = Header(header.file(), renamed(header, settings.truth_key));
  if (supplied) header.matrices = supplied->matrices;
  header.is_sampled = decoder->layout().names_are_sampled;
  Input input{std::move(decoder), std::move(header), supplied && supplied->is_in_parts};
  if (is_truth) return input;
  for (const auto& amend : settings.amendments) amend(input);
  return input;
}

void Input::derive(DerivedColumn column) {
  Names names = header.names();
  if (header.has(column.name)) names[header.index(column.name)].clear();
  names.push_back(column.name);
  const std::size_t derived = header.derived + 1;
  header = Header(header.file(), std::move(names));
  header.derived = derived;
  decoder->derive(std::move(column));
}

std::string folder_of(std::string_view path) {
  std::error_code ignored;
  return std::filesystem::absolute(path, ignored).lexically_normal().parent_path().filename();
}

Binding::Binding(const Header& of_header, const Recipe& recipe, const Header* truth,
                 std::string of_forecaster)
    : header(of_header), forecaster(std::move(of_forecaster)) {
  std::vector<bool> is_used(header.names().size());
  const auto bind = [&](const Names& names) {
    Columns columns;
    for (const std::string& name : names) is_used[columns.emplace_back(header.index(name))] = true;
    return columns;
  };
  for (const Formula& formula : recipe.formulas) sums.push_back(mapped(formula.sums, bind));
  outcome = bind(recipe.outcome);
  submitter = bind(recipe.by);
  for (const std::size_t column : bind(recipe.forecaster)) submitter.push_back(column);
  std::ranges::transform(recipe.keys, keys.begin(), bind);
  if (recipe.outcome_rule.as<NameOrMark>() || (!recipe.predicted.empty() && recipe.lacks_order()))
    keys[kNamed] = outcome;
  std::ranges::transform(recipe.amounts, amounts.begin(), bind);
  predicted = bind(recipe.predicted);
  // They stay unused, so that keeping a column hides no trap in it.
  for (const std::string& name : recipe.attributes) {
    const bool is_here = std::ranges::count(recipe.attributes_elsewhere, name) == 0;
    attributes.push_back(is_here ? Columns{header.index(name)} : Columns());
  }
  const std::size_t read = is_used.size() - header.derived;
  for (std::size_t column = 0; column < read; ++column) {
    if (!is_used[column]) unused.push_back(column);
  }
  std::vector<Columns> measured = attributes;
  measured.insert(measured.end(), {outcome, amounts[kWeight]});
  for (const std::vector<Columns>& each : sums)
    measured.insert(measured.end(), each.begin(), each.end());
  for (const Columns& columns : measured) {
    if (columns.empty() || columns.front() < read) continue;
    throw InputError(
        in_quotes(header.names()[columns.front()]) + " is worked out from the hub's layout",
        "Name it only in ⟦--by⟧ or ⟦--where⟧.");
  }
  for (const Condition& where : recipe.conditions) {
    if (truth == nullptr || header.has(where.column()) || !truth->has(where.column()))
      conditions.emplace_back(&where, header.index(where.column()));
  }
}

Table collect_forecasts(const Recipe& recipe, Input first, const Header* truth,
                        const Lookouts& lookouts) {
  auto file = recipe.files.begin();
  const auto next = [&] {
    Input input = first.decoder ? std::move(first) : open_input(*++file, recipe);
    const bool is_joined = recipe.records != Records::kEachFile && recipe.files.size() > 1;
    if ((input.is_in_parts || is_joined) && recipe.lacks_order()) {
      throw InputError(Location{*file}, "the rows are in several files, and have no time",
                       "Pass ⟦--time COL⟧ or ⟦--unordered⟧; or ⟦--file-order⟧, if the files' names "
                       "are in the order of their rows.");
    }
    return input;
  };
  Recipe own = recipe;  // The part that a file of forecasts must answer.
  if (truth != nullptr && !recipe.has_own_outcomes) own.outcome.clear();
  for (const std::string& name : recipe.by_in_truth) std::erase(own.by, name);
  Table table;
  table.labels = recipe.labels;
  collect(table, own, forecasters_of_files(recipe), next, truth, lookouts);
  require_rows(table, recipe);
  return table;
}

}  // namespace forecheck::reading
