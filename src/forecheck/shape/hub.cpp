#include "forecheck/shape/hub.hpp"

#include <set>

namespace forecheck::reading {
namespace {

namespace fs = std::filesystem;

/// What some files hold of one type of output, for one target.
struct Offer {
  std::set<std::string> models;
  Names columns;  ///< Of the task: those that every file has, and fills.
  double least_horizon = HUGE_VAL;
  double most_horizon = -HUGE_VAL;
};
using Offers = std::map<std::string, Offer>;  ///< By type.
using Menu = std::map<std::string, Offers>;   ///< By target.

void list_files(Hub& hub) {
  RecordOptions& options = hub.options;
  const fs::path output = fs::path(options.hub) / "model-output";
  std::error_code ignored;
  if (!fs::is_directory(options.hub, ignored))
    throw InputError(Location{options.hub}, "there is no such folder",
                     "Name the hub's own folder.");
  Names unread;
  for (const fs::path& folder : entries_in(output)) {
    (fs::is_directory(folder) ? hub.models : unread).push_back(folder.filename().string());
    for (const fs::path& file : entries_in(folder)) {
      if (can_open(file, options) && !fs::is_empty(file, ignored)) {
        options.files.push_back(file.string());
      } else {
        unread.push_back((folder.filename() / file.filename()).string());
      }
    }
  }
  const bool has_parquet = std::ranges::any_of(unread, [](const std::string& name) {
    return name.ends_with(".parquet") || name.ends_with(".arrow");
  });
  if (options.files.empty()) {
    throw InputError(Location{options.hub},
                     unread.empty() ? "there are no files in model-output/MODEL/"
                                    : "cannot read any of " + quoted_list(unread, 3),
                     has_parquet
                         ? "The forecheck command of the Python package reads Parquet."
                         : "Name the hub's own folder, which holds model-output and target-data.");
  }
  if (unread.empty()) return;
  hub.diagnostics.push_back(
      {Severity::kWarning,
       "unread_files",
       {{"count", std::uint64_t{unread.size()}}, {"files", unread}, {"parquet", has_parquet}}});
}

Names filled_columns(const Chunk& chunk, const Header& header, std::size_t row) {
  const Names others = {"target", "output_type", "output_type_id", "value", "model_id", ""};
  Names columns;
  for (std::size_t column = 0; column < header.names().size(); ++column) {
    const std::string& name = header.names()[column];
    if (std::ranges::count(others, loose_name(name)) == 0 &&
        !chunk.missing().has(chunk.text(row, column)))
      columns.push_back(name);
  }
  return columns;
}

void add_to_menu(const std::string& file, const RecordOptions& options, const Progress& progress,
                 Menu& menu) {
  const Input input = open_input(file, options, progress);
  const Header& header = input.header;
  Columns columns = {header.index("output_type")};
  for (const char* name : {"target", "horizon"}) {
    if (header.has(name)) columns.push_back(header.index(name));
  }
  CodedColumn kinds;
  for_each_chunk(input, options, progress, [&](const Chunk& chunk) {
    chunk.read_texts(columns, kinds);
    for (Code code = 0; code < kinds.cells.size(); ++code) {
      const std::size_t row = kinds.first_row(code);
      const auto cell = [&](const char* name) {
        return header.has(name) ? chunk.text(row, header.index(name)) : "";
      };
      Offer& offer = menu[cell("target")][folded(cell("output_type"))];
      if (offer.models.empty()) offer.columns = filled_columns(chunk, header, row);
      std::erase_if(offer.columns, [&](const std::string& name) { return !header.has(name); });
      offer.models.insert(folder_of(file));
      if (const std::optional<double> horizon = parse_number(cell("horizon"))) {
        offer.least_horizon = std::min(offer.least_horizon, *horizon);
        offer.most_horizon = std::max(offer.most_horizon, *horizon);
      }
    }
  });
}

template <class Map>
Names keys_of(const Map& map) {
  Names keys;
  for (const auto& [key, value] : map) keys.push_back(key);
  return keys;
}

/// From each model's first and last files, unless they lack the target.
Menu menu_of(RecordOptions options, const Progress& progress) {
  const Names files = std::exchange(options.files, {});
  options.checksums = false;
  const auto is_same_model = [&](std::size_t one, std::size_t other) {
    return other < files.size() &&
           fs::path(files[one]).parent_path() == fs::path(files[other]).parent_path();
  };
  Menu menu;
  for (const bool at_ends : {true, false}) {
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (at_ends != (is_same_model(i, i - 1) && is_same_model(i, i + 1)))
        add_to_menu(files[i], options, progress, menu);
    }
    if (options.target.empty() ? !menu.empty()
                               : find_label(keys_of(menu), options.target).has_value())
      break;
  }
  return menu;
}

/// What a --where asks of a column, from the sign on. Empty if none names it.
std::string asked_of(const RecordOptions& options, std::string_view column) {
  for (const std::string& where : options.where) {
    const std::size_t sign = where.find_first_of("=!<>");
    if (sign != std::string::npos && loose_name(where.substr(0, sign)) == loose_name(column))
      return where.substr(sign);
  }
  return {};
}

std::string chosen_target(const Menu& menu, const RecordOptions& options) {
  const Names targets = keys_of(menu);
  if (options.target.empty() && targets.size() == 1) return targets.front();
  if (const auto found = find_label(targets, options.target); found && !options.target.empty())
    return targets[*found];
  if (targets.empty())
    throw InputError(Location{options.hub}, "no model's file has any rows",
                     "Name a hub that has forecasts.");
  if (targets == Names{""})
    throw InputError(Location{options.hub}, "the models' files name no targets",
                     "Leave out ⟦--target⟧.");
  throw InputError(Location{options.hub},
                   options.target.empty()
                       ? "there are several targets"
                       : "no model forecasts the target " + in_quotes(options.target),
                   "Choose among " + quoted_list(targets, 20) + ", as in " +
                       option("target", targets.front()) + ".");
}

/// The one that a --where asks for, or else the one that most models give.
std::string chosen_type(const Offers& offers, const RecordOptions& options) {
  const std::string asked = asked_of(options, "output_type");
  std::string chosen;
  for (const std::string type : {"quantile", "pmf", "sample"}) {
    if (!offers.contains(type) || (asked.starts_with('=') && !same_label(asked.substr(1), type)))
      continue;
    if (chosen.empty() || offers.at(type).models.size() > offers.at(chosen).models.size())
      chosen = type;
  }
  if (!chosen.empty()) return chosen;
  throw InputError(
      Location{options.hub},
      "the target's types of output are " + quoted_list(keys_of(offers)) +
          (asked.empty() ? "" : ", and ⟦--where⟧ asks for " + in_quotes(asked.substr(1))),
      "Choose a target and a type that is quantile, pmf or sample.");
}

bool has_amounts(const Offers& offers) {
  return offers.contains("quantile") || offers.contains("sample");
}

HubTask task_in(const Menu& menu, const RecordOptions& options) {
  HubTask task{chosen_target(menu, options), {}};
  const Offers& offers = menu.at(task.target);
  task.type = chosen_type(offers, options);
  task.columns = offers.at(task.type).columns;
  task.date = first_among(task.columns, {"target_end_date", "target_date", "date"});
  task.round = first_among(
      task.columns, {"reference_date", "origin_date", "forecast_date", "nowcast_date", "round_id"});
  task.horizon = first_among(task.columns, {"horizon"});
  task.has_other_amounts = std::ranges::any_of(menu, [&](const auto& other) {
    return other.first != task.target && has_amounts(other.second);
  });
  return task;
}

void fill(std::string& option, const std::string& value) {
  if (option.empty()) option = value;
}

/// Says which rows to read, and what they hold.
void choose_rows(const HubTask& task, const Offer& offer, Hub& hub) {
  RecordOptions& options = hub.options;
  Names where = {"output_type=" + task.type};
  if (!task.target.empty()) where.push_back("target=" + task.target);
  if (offer.least_horizon < 0 && asked_of(options, task.horizon).find('-') == std::string::npos)
    hub.diagnostics.push_back({Severity::kNote, "hub/past_horizons"});
  if (!task.horizon.empty() && asked_of(options, task.horizon).find('-') == std::string::npos)
    where.push_back(task.horizon + ">=0");
  options.where.insert(options.where.begin(), where.begin(), where.end());
  fill(options.forecaster, "@folder");
  if (options.forecast.empty()) options.forecast = {"value"};
  if (task.type == "quantile") fill(options.quantile_level, "output_type_id");
  if (task.type == "sample") fill(options.member, "output_type_id");
  if (task.type == "pmf") fill(options.category, "output_type_id");
}

/// Says what one event is, when it was, and what its forecasts could know.
void place_events(const HubTask& task, const Offer& offer, ReadFor purpose, Hub& hub) {
  RecordOptions& options = hub.options;
  Names event = task.columns;
  // The round follows from a date and a horizon. With neither, each round updates one forecast.
  const bool is_timeless = task.date.empty() && task.horizon.empty();
  if (task.date.empty() == task.horizon.empty()) std::erase(event, task.round);
  fill(options.event, event.empty() ? "output_type" : join(event, ","));
  const bool has_lead = options.lead > 1 || !options.lead_column.empty() || !options.issued.empty();
  if (task.horizon.empty() && !has_lead) options.issued = task.round;
  if (options.unordered || options.file_order) return;
  if (is_timeless) {
    hub.has_no_time = options.unordered = options.time.empty();
    return;
  }
  fill(options.time, task.date.empty() ? task.round : task.date);
  hub.has_horizon_0 = offer.least_horizon <= 0;
  if (task.horizon.empty() || has_lead || purpose == ReadFor::kScores) return;
  if (!task.date.empty()) {
    options.lead_column = task.horizon;
  } else {
    // A round's last outcome is known only so many rounds later.
    constexpr double kLongestLead = 1e6;
    options.lead = static_cast<std::size_t>(
        std::clamp(offer.most_horizon + (hub.has_horizon_0 ? 1 : 0), 1.0, kLongestLead));
  }
}

/// Hubs give each model's skill relative to that of their own baseline.
void choose_baseline(const Offer& offer, Hub& hub) {
  RecordOptions& options = hub.options;
  Names found;
  std::ranges::copy_if(offer.models, std::back_inserter(found), [](const std::string& model) {
    return folded(model).ends_with("-baseline");
  });
  if (found.size() != 1 || !options.baseline.empty() || options.crowd) return;
  options.baseline = found.front();
  hub.diagnostics.push_back({Severity::kNote, "hub/baseline", {{"name", options.baseline}}});
}

}  // namespace

bool names_a_hub(const RecordOptions& options) {
  std::error_code ignored;
  return !options.hub.empty() ||
         (!options.target.empty() && options.files.size() == 1 &&
          fs::is_directory(fs::path(options.files[0]) / "model-output", ignored));
}

Hub open_hub(const RecordOptions& options, ReadFor purpose, const Progress& progress) {
  Hub hub{options};
  if (options.hub.empty()) hub.options.hub = options.files.front();
  if (!options.files.empty() && options.files != Names{hub.options.hub}) {
    throw InputError(
        "⟦--hub⟧ finds its own files, and " + in_quotes(options.files.front()) + " was named too",
        "Leave out one of them. For other outcomes than the hub's, pass ⟦--truth FILE⟧.");
  }
  hub.options.files.clear();
  list_files(hub);
  const Menu menu = menu_of(hub.options, progress);
  const HubTask task = task_in(menu, hub.options);
  hub.options.target = task.target;
  const Offers& offers = menu.at(task.target);
  const Offer& offer = offers.at(task.type);
  Names series = supply_target_data(task, hub, progress);
  Names other_types = keys_of(offers);
  std::erase_if(other_types, [&](const std::string& type) {
    return type == task.type || (type != "quantile" && type != "pmf" && type != "sample");
  });
  if (other_types.size() > 1) other_types.resize(1);
  hub.diagnostics.push_back({Severity::kNote,
                             "hub",
                             {{"type", task.type},
                              {"target", task.target.empty() ? Names() : Names{task.target}},
                              {"truth", hub.options.truth},
                              {"other", other_types}}});
  choose_rows(task, offer, hub);
  place_events(task, offer, purpose, hub);
  std::erase(series, task.date);
  std::erase(series, task.round);
  if (purpose == ReadFor::kVerdicts && !hub.options.time.empty())
    fill(hub.options.series, join(series, ","));
  if (purpose == ReadFor::kComparison) choose_baseline(offer, hub);
  return hub;
}

}  // namespace forecheck::reading
