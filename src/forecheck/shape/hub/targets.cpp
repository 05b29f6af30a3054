#include <charconv>

#include "forecheck/core/names.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/shape/hub/hub.hpp"

namespace forecheck::reading {
namespace {

namespace fs = std::filesystem;

/// A file, or all those under a folder, the nearest first.
std::vector<fs::path> files_under(const fs::path& path) {
  std::vector<fs::path> found = {path};
  for (std::size_t i = 0; i < found.size(); ++i)
    std::ranges::copy(entries_in(found[i]), std::back_inserter(found));
  std::erase_if(found, [](const fs::path& entry) { return fs::is_directory(entry); });
  return found;
}

/// The oracle's output, then the time series. A hub from before those names may have one table.
std::vector<fs::path> sources_in(const fs::path& folder) {
  const std::vector<fs::path> entries = entries_in(folder);
  std::vector<fs::path> sources;
  for (const std::string name : {"oracle_output", "time_series"}) {
    std::ranges::copy_if(entries, std::back_inserter(sources), [&](const fs::path& entry) {
      const std::string own = loose_name(entry.filename().string());
      return own == name || own.starts_with(name + ".");
    });
  }
  if (!sources.empty()) return sources;
  std::ranges::copy_if(entries, std::back_inserter(sources), [](const fs::path& entry) {
    return entry.extension() == ".csv" || entry.extension() == ".parquet";
  });
  return sources.size() == 1 ? sources : std::vector<fs::path>();
}

/// With each %20 and its like decoded.
std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = 0;
    const char* const digits = text.data() + i + 1;
    const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += is_escape ? static_cast<char>(byte) : text[i];
    i += is_escape ? 2 : 0;
  }
  return plain;
}

/// A folder called COLUMN=VALUE gives all the rows under it that column.
void derive_from_folders(const fs::path& file, Input& input) {
  for (const fs::path& folder : file.parent_path()) {
    const std::string part = folder.string();
    const std::size_t sign = part.find('=');
    if (sign == 0 || sign == std::string::npos || input.header.has(part.substr(0, sign))) continue;
    input.derive_constant(part.substr(0, sign), unescaped(part.substr(sign + 1)));
  }
}

/// The first of some columns that a table has.
class Field {
 public:
  Field(const Header& header, const Names& names) {
    if (const std::string name = first_among(header.names(), names); !name.empty())
      column_ = header.index(name);
  }

  [[nodiscard]] bool exists() const noexcept { return column_.has_value(); }
  /// Empty if it is missing.
  [[nodiscard]] std::string at(const Chunk& chunk, std::size_t row) const {
    std::string cell = column_ ? chunk.text(row, *column_) : "";
    return cell == "NA" ? "" : cell;
  }

 private:
  std::optional<std::size_t> column_;
};

/// A table in memory, as Arrow lays it out.
struct Outcomes {
  struct Texts {
    std::string name;
    std::vector<std::int64_t> ends = {0};
    std::string bytes = {};
  };
  std::vector<Texts> keys;
  std::vector<double> values;

  [[nodiscard]] SuppliedTable lend() const {
    std::vector<LentColumn> columns = {{"oracle_value", "g", {values.data()}}};
    for (const Texts& key : keys)
      columns.push_back({key.name.c_str(), "U", {key.ends.data(), key.bytes.data()}});
    return {.stream = std::make_shared<LentColumns>(std::ssize(values), std::move(columns))};
  }
};

/// Keeps the latest version of each outcome of one target.
class TargetReader {
 public:
  TargetReader(const HubConfig& config, const HubTask& task, Settings& settings)
      : config_(config), task_(task), settings_(settings), data_{.columns = task.columns} {
    if (task.implies_date()) data_.columns.emplace_back(kImpliedDate);
    if (is_pmf()) data_.columns.emplace_back("output_type_id");
  }

  void read(const fs::path& file) {
    Input input = open_input(file.string(), settings_, true);
    derive_from_folders(file, input);
    derive_target(config_, input);
    const Header& header = input.header;
    const Field target(header, {"target"});
    const Field type(header, {"output_type"});
    const Field version(header, {"as_of"});
    std::vector<Field> keys;
    for (const std::string& key : data_.columns) {
      keys.emplace_back(header, key == task_.date || key == kImpliedDate
                                    ? Names{key, config_.date_column, "target_end_date",
                                            "target_date", "date", "time"}
                                    : Names{key});
    }
    if (is_pmf() && !keys.back().exists()) return;
    names_targets_ = target.exists();
    const std::size_t column = header.index(value_column(header));
    const std::vector<Condition> conditions = own_conditions(header);
    CodedColumn scratch;
    std::vector<double> values;
    for_each_chunk(input, settings_, [&](Chunk& chunk) {
      for (const Condition& condition : conditions)
        condition.filter(chunk, header.index(condition.column()), scratch);
      chunk.read_numbers(column, Unit::kAmount, values);
      for (std::size_t row = 0; row < values.size(); ++row) {
        if (!is_wanted(target.at(chunk, row), type.at(chunk, row))) continue;
        const Names key = mapped(keys, [&](const Field& field) { return field.at(chunk, row); });
        if (data_.add(key, version.at(chunk, row), values[row])) continue;
        chunk.refuse_cell(row, column,
                          "is a second outcome for the same " + quoted_list(data_.columns),
                          "Keep one with ⟦--where⟧, or name another table with ⟦--truth⟧.");
      }
    });
    if (const std::optional<Checksum> sum = input.decoder->checksum())
      settings_.hub->checksums.push_back(*sum);
  }

  [[nodiscard]] bool has_outcomes() const noexcept { return !data_.values.empty(); }
  [[nodiscard]] bool names_targets() const noexcept { return names_targets_; }
  /// The conditions that were about the target data alone.
  [[nodiscard]] const Names& applied() const noexcept { return applied_; }

  /// Without the columns that the target data lack, or leave empty.
  [[nodiscard]] TargetData data() const {
    Names empty = data_.columns;
    for (Code code = 0; code < data_.events.size() && !empty.empty(); ++code) {
      for (std::size_t i = 0;
           const std::string_view cell : split_at(data_.events[code], kKeyJoint)) {
        if (!cell.empty()) std::erase(empty, data_.columns[i]);
        ++i;
      }
    }
    return data_.without(empty).value();
  }

 private:
  [[nodiscard]] bool is_pmf() const { return task_.type == "pmf"; }

  [[nodiscard]] bool is_wanted(const std::string& target, const std::string& type) const {
    if (!target.empty() && !task_.target.empty() && target != task_.target) return false;
    return type.empty() || (is_pmf() ? type == "pmf" : type != "pmf" && type != "cdf");
  }

  [[nodiscard]] std::string value_column(const Header& header) const {
    if (!settings_.named.outcome.empty()) return settings_.named.outcome;
    std::string name = first_among(header.names(), {"oracle_value", "observation", "value"});
    if (!name.empty()) return name;
    throw InputError(Location{header.file()}, "no column is called oracle_value or observation",
                     header.listing() + " Name one with ⟦--outcome⟧.");
  }

  /// Those on columns that the models' files lack, such as as_of.
  std::vector<Condition> own_conditions(const Header& header) {
    std::vector<Condition> conditions;
    Names shared = task_.columns;
    shared.insert(shared.end(), {"target", "output_type", "output_type_id", "value"});
    for (const std::string& where : settings_.named.where) {
      Condition condition(
          where, [&](std::string_view name) { return header.has(name); }, settings_.date_format);
      if (!header.has(condition.column()) || !first_among(shared, {condition.column()}).empty())
        continue;
      conditions.push_back(std::move(condition));
      applied_.push_back(where);
    }
    return conditions;
  }

  const HubConfig& config_;
  const HubTask& task_;
  Settings& settings_;
  TargetData data_;
  Names applied_;
  bool names_targets_ = false;
};

}  // namespace

bool TargetData::add(const Names& cells, const std::string& version, double value) {
  const Code event = events.add(key_of(cells));
  if (event == values.size()) {
    values.push_back(value);
    versions.push_back(version);
  }
  // Dates as the hubverse writes them are in order as texts.
  if (version > versions[event] || (version == versions[event] && std::isnan(values[event]))) {
    values[event] = value;
    versions[event] = version;
  }
  return version != versions[event] || std::isnan(value) || value == values[event];
}

std::optional<TargetData> TargetData::keyed_by(Names others,
                                               const std::function<Names(Names)>& change) const {
  TargetData keyed{name, std::move(others)};
  for (Code code = 0; code < values.size(); ++code) {
    if (!keyed.add(change(cells_of_key(events[code])), versions[code], values[code]))
      return std::nullopt;
  }
  return keyed;
}

std::optional<TargetData> TargetData::without(const Names& dropped) const {
  const auto kept = [&](Names cells) {
    Names some;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (std::ranges::count(dropped, columns[i]) == 0) some.push_back(std::move(cells[i]));
    }
    return some;
  };
  return keyed_by(kept(columns), kept);
}

TargetData read_target_data(const HubConfig& config, const HubTask& task, Settings& settings) {
  const fs::path folder = fs::path(settings.hub->folder) / "target-data";
  const bool is_given = !settings.truth.empty();
  std::vector<fs::path> sources =
      is_given ? std::vector<fs::path>{settings.truth} : sources_in(folder);
  // The oracle keeps only each outcome's last version.
  if (!asked_of(settings, "as_of").empty()) std::ranges::reverse(sources);
  Names unread;
  for (const fs::path& source : sources) {
    const std::vector<fs::path> files = files_under(source);
    const auto is_readable = [&](const fs::path& file) {
      return is_given || can_open(file, settings);
    };
    if (!std::ranges::all_of(files, is_readable)) {
      unread.push_back(source.filename().string());
      continue;
    }
    TargetReader reader(config, task, settings);
    for (const fs::path& file : files) reader.read(file);
    const bool lacks_versions = &source != &sources.back() &&
                                !asked_of(settings, "as_of").empty() && reader.applied().empty();
    if (!reader.has_outcomes() || lacks_versions) continue;
    warn_of_unread(unread, true, settings.diagnostics);
    if (!reader.names_targets() && task.has_other_amounts && !is_given)
      settings.diagnostics.warn("unnamed_target",
                                "The hub has several targets, and {} does not say which it is "
                                "about. If it is not {}, name the right table with ⟦--truth⟧.",
                                printable(source.string()), name_in_quotes(task.target));
    for (const std::string& where : reader.applied()) std::erase(settings.named.where, where);
    TargetData data = reader.data();
    data.name = source.string();
    return data;
  }
  throw InputError(Location{is_given ? settings.truth : folder.string()},
                   unread.empty() ? "there are no outcomes for the " + task.type + " forecasts" +
                                        (task.target.empty() ? "" : " of " + in_quotes(task.target))
                                  : "cannot read " + quoted_list(unread),
                   unread.empty() ? "They should be in oracle-output.csv or, for an amount, in "
                                    "time-series.csv. Name another table with ⟦--truth FILE⟧."
                                  : "The forecheck command of the Python package reads Parquet.");
}

void supply_as_truth(const TargetData& data, Settings& settings) {
  const auto outcomes = std::make_shared<Outcomes>(Outcomes{{}, data.values});
  for (const std::string& column : data.columns) outcomes->keys.push_back({column});
  for (Code code = 0; code < data.values.size(); ++code) {
    const std::vector<std::string_view> cells = split_at(data.events[code], kKeyJoint);
    for (std::size_t i = 0; Outcomes::Texts& key : outcomes->keys) {
      const std::string_view cell = cells[i++];
      key.ends.push_back(std::ssize(key.bytes += cell.empty() ? kGapInTask : cell));
    }
  }
  settings.truth = data.name;
  settings.truth_key.clear();
  settings.named.outcome = "oracle_value";
  settings.supplier = [outcomes, name = data.name, others = settings.supplier](
                          const std::string& asked) -> std::optional<SuppliedTable> {
    if (asked == name) return outcomes->lend();
    return others ? others(asked) : std::nullopt;
  };
}

void warn_of_unread(const Names& files, bool has_parquet, Diagnostics& diagnostics) {
  if (files.empty()) return;
  diagnostics.warn(
      "unread_files", "Could not read {} of the hub, and went on without: {}.{}",
      count_of(files.size(), "file"), names_in_quotes(files, 20),
      has_parquet ? " The forecheck command of the Python package reads Parquet." : "");
}

}  // namespace forecheck::reading
