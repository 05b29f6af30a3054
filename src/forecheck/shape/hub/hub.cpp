#include "forecheck/shape/hub/hub.hpp"
#include "forecheck/core/names.hpp"
#include "forecheck/core/text.hpp"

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

class Visitor final : public ChunkWorker {
 public:
  explicit Visitor(const std::function<void(Chunk&)>& visit) : visit_(visit) {}

  void convert(Chunk& /*chunk*/) override {}
  void commit(Chunk& chunk, std::uint64_t /*lines_above*/, double /*share_read*/) override {
    if (chunk.rows() > 0) visit_(chunk);
  }

 private:
  const std::function<void(Chunk&)>& visit_;
};

void list_files(Settings& settings) {
  Hub& hub = *settings.hub;
  if (!settings.files.empty() && settings.files != Names{hub.folder}) {
    throw InputError(
        "⟦--hub⟧ finds its own files, and " + in_quotes(settings.files.front()) + " was named too",
        "Leave out one of them. For other outcomes than the hub's, pass ⟦--truth FILE⟧.");
  }
  settings.files.clear();
  const fs::path output = fs::path(hub.folder) / "model-output";
  std::error_code ignored;
  if (!fs::is_directory(hub.folder, ignored))
    throw InputError(Location{hub.folder}, "there is no such folder", "Name the hub's own folder.");
  Names unread;
  for (const fs::path& folder : entries_in(output)) {
    (fs::is_directory(folder) ? hub.models : unread).push_back(folder.filename().string());
    for (const fs::path& file : entries_in(folder)) {
      if (can_open(file, settings) && !fs::is_empty(file, ignored)) {
        settings.files.push_back(file.string());
      } else {
        unread.push_back((folder.filename() / file.filename()).string());
      }
    }
  }
  const bool has_parquet = std::ranges::any_of(unread, [](const std::string& name) {
    return name.ends_with(".parquet") || name.ends_with(".arrow");
  });
  if (settings.files.empty()) {
    throw InputError(Location{hub.folder},
                     unread.empty() ? "there are no files in model-output/MODEL/"
                                    : "cannot read any of " + quoted_list(unread, 3),
                     has_parquet
                         ? "The forecheck command of the Python package reads Parquet."
                         : "Name the hub's own folder, which holds model-output and target-data.");
  }
  warn_of_unread(unread, has_parquet, hub.diagnostics);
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

void add_to_menu(const std::string& file, const Settings& settings, Menu& menu) {
  const Input input = open_input(file, settings);
  const Header& header = input.header;
  Columns columns = {header.index("output_type")};
  for (const char* name : {"target", "horizon"}) {
    if (header.has(name)) columns.push_back(header.index(name));
  }
  CodedColumn kinds;
  for_each_chunk(input, settings, [&](const Chunk& chunk) {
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
Menu menu_of(Settings settings) {
  const Names& files = settings.files;
  settings.checksums = false;
  const auto is_same_model = [&](std::size_t one, std::size_t other) {
    return other < files.size() &&
           fs::path(files[one]).parent_path() == fs::path(files[other]).parent_path();
  };
  Menu menu;
  for (const bool at_ends : {true, false}) {
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (at_ends != (is_same_model(i, i - 1) && is_same_model(i, i + 1)))
        add_to_menu(files[i], settings, menu);
    }
    if (settings.hub->target.empty() ? !menu.empty()
                                     : find_label(keys_of(menu), settings.hub->target).has_value())
      break;
  }
  return menu;
}

/// What a --where asks of a column, from the sign on. Empty if none names it.
std::string asked_of(const Settings& settings, std::string_view column) {
  for (const std::string& where : settings.named.where) {
    const std::size_t sign = where.find_first_of("=!<>");
    if (sign != std::string::npos && loose_name(where.substr(0, sign)) == loose_name(column))
      return where.substr(sign);
  }
  return {};
}

std::string chosen_target(const Menu& menu, const Settings& settings) {
  const Names targets = keys_of(menu);
  const Hub& hub = *settings.hub;
  if (hub.target.empty() && targets.size() == 1) return targets.front();
  if (const auto found = find_label(targets, hub.target); found && !hub.target.empty())
    return targets[*found];
  if (targets.empty())
    throw InputError(Location{hub.folder}, "no model's file has any rows",
                     "Name a hub that has forecasts.");
  if (targets == Names{""})
    throw InputError(Location{hub.folder}, "the models' files name no targets",
                     "Leave out ⟦--target⟧.");
  throw InputError(Location{hub.folder},
                   hub.target.empty() ? "there are several targets"
                                      : "no model forecasts the target " + in_quotes(hub.target),
                   "Choose among " + quoted_list(targets, 20) + ", as in " +
                       option("target", targets.front()) + ".");
}

/// The one that a --where asks for, or else the one that most models give.
std::string chosen_type(const Offers& offers, const Settings& settings) {
  const std::string asked = asked_of(settings, "output_type");
  std::string chosen;
  for (const std::string type : {"quantile", "pmf", "sample"}) {
    if (!offers.contains(type) || (asked.starts_with('=') && !same_label(asked.substr(1), type)))
      continue;
    if (chosen.empty() || offers.at(type).models.size() > offers.at(chosen).models.size())
      chosen = type;
  }
  if (!chosen.empty()) return chosen;
  throw InputError(
      Location{settings.hub->folder},
      "the target's types of output are " + quoted_list(keys_of(offers)) +
          (asked.empty() ? "" : ", and ⟦--where⟧ asks for " + in_quotes(asked.substr(1))),
      "Choose a target and a type that is quantile, pmf or sample.");
}

bool has_amounts(const Offers& offers) {
  return offers.contains("quantile") || offers.contains("sample");
}

HubTask task_in(const Menu& menu, const Settings& settings) {
  HubTask task{chosen_target(menu, settings), {}};
  const Offers& offers = menu.at(task.target);
  task.type = chosen_type(offers, settings);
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

void fill(std::string& setting, const std::string& value) {
  if (setting.empty()) setting = value;
}

/// Says which rows to read, and what they hold.
void choose_rows(const HubTask& task, const Offer& offer, Settings& settings) {
  NamedColumns& named = settings.named;
  Names where = {"output_type=" + task.type};
  if (!task.target.empty()) where.push_back("target=" + task.target);
  if (asked_of(settings, task.horizon).find('-') == std::string::npos) {
    if (offer.least_horizon < 0)
      settings.hub->diagnostics.note(
          "hub/past_horizons",
          "Negative horizons are about dates that were already past, and are left out.");
    if (!task.horizon.empty()) where.push_back(task.horizon + ">=0");
  }
  named.where.insert(named.where.begin(), where.begin(), where.end());
  if (named.forecaster.empty()) settings.records = Records::kEachFolder;
  if (named.forecasts.empty()) named.forecasts = {"value"};
  const AmountRows parts{task.type == "sample" ? Form::Type::kEnsemble : Form::Type::kQuantiles};
  const ForecastShape shape = task.type == "pmf" ? ForecastShape(CategoryRows()) : parts;
  const auto* const plain = settings.forecasts.as<Probabilities>();
  const auto* const rows = settings.forecasts.as<AmountRows>();
  if (plain != nullptr ? !plain->constants.empty()
                       : settings.forecasts.index() != shape.index() ||
                             (rows != nullptr && rows->type != parts.type)) {
    throw InputError(
        "the hub's forecasts are of the type " + task.type + ", and a flag gives them another form",
        "Leave that flag out, or choose another type with ⟦--where output_type=TYPE⟧.");
  }
  settings.forecasts = shape;
  fill(named.keys[task.type == "pmf" ? kCategory : kPart], "output_type_id");
}

/// Says what one event is, when it was, and what its forecasts could know.
void place_events(const HubTask& task, const Offer& offer, Settings& settings) {
  std::array<std::string, kKeyCount>& keys = settings.named.keys;
  Names event = task.columns;
  // The round follows from a date and a horizon. With neither, each round updates one forecast.
  const bool is_timeless = task.date.empty() && task.horizon.empty();
  if (task.date.empty() == task.horizon.empty()) std::erase(event, task.round);
  fill(keys[kEvent], event.empty() ? "output_type" : join(event, ","));
  const bool has_lead = settings.lead > 1 || settings.is_named(kIssued);
  if (task.horizon.empty() && !has_lead) keys[kIssued] = task.round;
  if (settings.order == Order::kNone || settings.order == Order::kFile) return;
  if (is_timeless) {
    settings.hub->has_no_time = keys[kTime].empty();
    if (keys[kTime].empty()) settings.order = Order::kNone;
    return;
  }
  fill(keys[kTime], task.date.empty() ? task.round : task.date);
  settings.leads_start_at_0 = offer.least_horizon <= 0;
  if (task.horizon.empty() || has_lead || !settings.for_verdicts()) return;
  if (!task.date.empty()) {
    keys[kIssued] = task.horizon;
    settings.has_leads = true;
  } else {
    // A round's last outcome is known only so many rounds later.
    constexpr double kLongestLead = 1e6;
    settings.lead = static_cast<std::size_t>(
        std::clamp(offer.most_horizon + (settings.leads_start_at_0 ? 1 : 0), 1.0, kLongestLead));
  }
}

/// Hubs give each model's skill relative to that of their own baseline.
void choose_baseline(const Offer& offer, Settings& settings) {
  Names found;
  std::ranges::copy_if(offer.models, std::back_inserter(found), [](const std::string& model) {
    return folded(model).ends_with("-baseline");
  });
  if (found.size() != 1 || !settings.baseline.as<std::monostate>()) return;
  settings.baseline = Rival{found.front()};
  settings.hub->diagnostics.note("hub/baseline",
                                 "Took {} as the baseline. To choose, pass ⟦--baseline⟧.",
                                 name_in_quotes(found.front()));
}

}  // namespace

std::vector<fs::path> entries_in(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  if (!fs::is_directory(folder, error)) return entries;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    const std::string name = folded(entry.path().filename().string());
    if (!name.starts_with('.') && !name.starts_with('_') && !name.starts_with("readme"))
      entries.push_back(entry.path());
  }
  if (error) throw InputError(Location{folder.string()}, error.message(), "Check its permissions.");
  std::ranges::sort(entries);
  return entries;
}

bool can_open(const fs::path& file, const Settings& settings) {
  const std::string name = folded(file.filename().string());
  if (name.ends_with(".csv") || name.ends_with(".csv.gz")) return true;
  return settings.supplier && (name.ends_with(".parquet") || name.ends_with(".arrow"));
}

std::string first_among(const Names& columns, const Names& names) {
  for (const std::string& name : names) {
    const auto found = std::ranges::find(columns, loose_name(name), loose_name);
    if (found != columns.end()) return *found;
  }
  return {};
}

void for_each_chunk(const Input& input, const Settings& settings,
                    const std::function<void(Chunk&)>& visit) {
  input.decoder->read([&] { return std::make_unique<Visitor>(visit); },
                      MissingValues(settings.missing_values), settings.progress);
}

bool is_hub(const fs::path& folder) {
  std::error_code ignored;
  return fs::is_directory(folder / "model-output", ignored);
}

void apply_hub_layout(Settings& settings) {
  list_files(settings);
  const Menu menu = menu_of(settings);
  const HubTask task = task_in(menu, settings);
  settings.hub->target = task.target;
  const Offers& offers = menu.at(task.target);
  const Offer& offer = offers.at(task.type);
  Names series = supply_target_data(task, settings);
  Names other_types = keys_of(offers);
  std::erase_if(other_types, [&](const std::string& type) {
    return type == task.type || !is_among(type, "quantile pmf sample");
  });
  settings.hub->diagnostics.note(
      "hub", "Read the hub's {} forecasts{}, with the outcomes in {}.{}", printable(task.type),
      task.target.empty() ? "" : " of " + name_in_quotes(task.target), printable(settings.truth),
      other_types.empty()
          ? ""
          : " For another type, pass ⟦--where output_type=" + other_types[0] + "⟧.");
  choose_rows(task, offer, settings);
  place_events(task, offer, settings);
  std::erase(series, task.date);
  std::erase(series, task.round);
  if (settings.purpose == ReadFor::kVerdicts && settings.order == Order::kTime &&
      settings.is_named(kTime))
    fill(settings.named.keys[kSeries], join(series, ","));
  if (settings.purpose == ReadFor::kComparison) choose_baseline(offer, settings);
}

}  // namespace forecheck::reading
