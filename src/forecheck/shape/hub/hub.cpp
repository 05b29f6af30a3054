#include "forecheck/shape/hub/hub.hpp"

#include "forecheck/core/names.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::reading {
namespace {

namespace fs = std::filesystem;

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

void list_files(const HubConfig& config, Settings& settings) {
  Hub& hub = *settings.hub;
  if (!settings.files.empty() && settings.files != Names{hub.folder}) {
    throw InputError(
        "⟦--hub⟧ finds its own files, and " + in_quotes(settings.files.front()) + " was named too",
        "Leave out one of them. For other outcomes than the hub's, pass ⟦--truth FILE⟧.");
  }
  settings.files.clear();
  const fs::path output = fs::path(hub.folder) / config.output_folder;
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
    throw InputError(
        Location{hub.folder},
        unread.empty() ? "there are no files in " + printable(config.output_folder) + "/MODEL/"
                       : "cannot read any of " + quoted_list(unread, 3),
        has_parquet ? "The forecheck command of the Python package reads Parquet."
                    : "Name the hub's own folder, which holds model-output and target-data.");
  }
  warn_of_unread(unread, has_parquet, settings.diagnostics);
}

void fill(std::string& setting, const std::string& value) {
  if (setting.empty()) setting = value;
}

/// So that files which spell a gap differently still agree.
void spell_gaps_alike(const Names& columns, Settings& settings) {
  settings.amendments.emplace_back([columns](Input& input) {
    for (const std::string& name : columns) {
      const std::size_t column = input.header.index(name);
      input.derive({name, {column}, [column](const Chunk& chunk, std::size_t row) {
                      const std::string cell = chunk.text(row, column);
                      return chunk.missing().has(cell) ? kGapInTask : cell;
                    }});
    }
  });
}

/// Where no column tells rounds apart, the files' names do: ROUND-MODEL.csv.
void take_rounds_from_names(HubTask& task, Settings& settings) {
  task.columns.push_back(task.round = "round_id");
  settings.amendments.emplace_back([](Input& input) {
    const std::string name = fs::path(input.header.file()).filename().string();
    const std::string round =
        name.substr(0, std::min(name.rfind("-" + folder_of(input.header.file())), name.find('.')));
    input.derive_constant("round_id", round);
  });
}

/// Says which rows to read, and what they hold.
void choose_rows(const HubTask& task, Settings& settings) {
  NamedColumns& named = settings.named;
  Names where = {"output_type=" + task.type};
  if (!task.target.empty()) where.push_back("target=" + task.target);
  const std::string asked = asked_of(settings, task.horizon);
  if (asked.find('-') == std::string::npos && asked != "=0" && !task.horizon.empty()) {
    const int first = settings.leads_start_at_0 || task.least_horizon > 0 ? 0 : 1;
    if (task.least_horizon < first)
      settings.diagnostics.note(
          "hub/past_horizons",
          "{} horizons are about dates that were already past, and are left out.",
          first == 0 ? "Negative"
                     : "The forecasts at the horizon 0 are its outcomes. It and negative");
    where.push_back(fmt::format("{}>={}", task.horizon, first));
  }
  named.where.insert(named.where.begin(), where.begin(), where.end());
  if (named.forecaster.empty()) settings.records = Records::kEachFolder;
  if (named.forecasts.empty()) named.forecasts = {"value"};
  const bool is_point = task.type.starts_with('m');
  const AmountRows parts{task.type == "sample" ? Form::Type::kEnsemble : Form::Type::kQuantiles};
  ForecastShape shape = task.type == "pmf" ? ForecastShape(CategoryRows()) : parts;
  if (is_point) shape = AmountColumns{.points = std::exchange(named.forecasts, {})};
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
  if (!is_point) fill(named.keys[task.type == "pmf" ? kCategory : kPart], "output_type_id");
}

void take_leads_from_horizons(const HubTask& task, Settings& settings) {
  std::array<std::string, kKeyCount>& keys = settings.named.keys;
  const double beyond_known = settings.leads_start_at_0 ? 1 : 0;
  if (task.date.empty()) {
    // A round's last outcome is known only so many rounds later.
    constexpr double kLongestLead = 1e6;
    const std::string asked = asked_of(settings, task.horizon);
    const double horizon =
        asked.starts_with('=') ? parse_number(asked.substr(1)).value_or(0) : task.most_horizon;
    settings.lead = static_cast<std::size_t>(std::clamp(horizon + beyond_known, 1.0, kLongestLead));
  } else if (task.unit) {
    keys[kIssued] = "last_known_date";
    derive_dates(
        keys[kIssued], task.date, task,
        [=](double horizon) { return -std::max(1.0, horizon + beyond_known); }, settings);
  } else {
    keys[kIssued] = task.horizon;
    settings.has_leads = true;
  }
}

/// Says what one event is, when it was, and what its forecasts could know.
void place_events(const HubTask& task, Settings& settings) {
  std::array<std::string, kKeyCount>& keys = settings.named.keys;
  Names event = task.columns;
  const bool is_timeless = task.date.empty() && task.horizon.empty();
  // The round follows from a date and a horizon.
  if (is_timeless ? settings.keep_is_named : !task.date.empty() && !task.horizon.empty())
    std::erase(event, task.round);
  fill(keys[kEvent], event.empty() ? "output_type" : join(event, ","));
  const bool has_lead = settings.lead > 1 || settings.is_named(kIssued);
  if (task.horizon.empty() && !has_lead && (!is_timeless || settings.keep_is_named))
    keys[kIssued] = task.round;
  if (settings.order == Order::kNone || settings.order == Order::kFile) return;
  if (is_timeless && keys[kTime].empty() && settings.keep_is_named) {
    settings.hub->has_no_time = true;
    settings.order = Order::kNone;
  } else if (is_timeless && keys[kTime].empty()) {
    // Every round forecasts the same outcomes, so all are one step.
    settings.amendments.emplace_back([](Input& input) { input.derive_constant("step", "1"); });
    keys[kTime] = "step";
  }
  if (is_timeless) return;
  fill(keys[kTime], task.date.empty() ? task.round : task.date);
  if (task.horizon.empty() || has_lead ||
      (!settings.for_verdicts() && settings.season == 0 && settings.baseline.as<std::monostate>()))
    return;
  take_leads_from_horizons(task, settings);
}

/// Hubs give each model's skill relative to that of their own baseline.
void choose_baseline(const HubTask& task, Settings& settings) {
  Names found;
  std::ranges::copy_if(task.models, std::back_inserter(found), [](const std::string& model) {
    return folded(model).find("baseline") != std::string::npos;
  });
  if (found.size() > 1)
    std::erase_if(found,
                  [](const std::string& model) { return !folded(model).ends_with("-baseline"); });
  if (found.size() != 1 || !settings.baseline.as<std::monostate>()) return;
  settings.baseline = Rival{found.front()};
  settings.diagnostics.note("hub/baseline",
                            "Took {} as the baseline. To choose, pass ⟦--baseline⟧.",
                            name_in_quotes(found.front()));
}

/// Keeps the round or the horizon only if the outcomes differ by it. Throws if they lack a key.
void fit_to_task(const HubTask& task, TargetData& data) {
  const auto has = [&](const std::string& column) { return column.empty() || data.has(column); };
  if (task.date.empty() ? !task.horizon.empty() && !(has(task.round) && has(task.horizon))
                        : !has(task.date)) {
    throw InputError(
        Location{data.name},
        "nothing tells which outcome goes with the forecasts' " +
            quoted_list(task.date.empty() ? Names{task.round, task.horizon} : Names{task.date}),
        "If this table calls such a column otherwise, pass ⟦--truth-key NAME=ITS_NAME⟧.");
  }
  if (task.date.empty() || task.type == "pmf") return;
  for (const std::string& column : {task.round, task.horizon}) {
    if (!data.has(column)) continue;
    if (std::optional<TargetData> fewer = data.without({column})) data = std::move(*fewer);
  }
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
  return fs::is_directory(folder / "model-output", ignored) ||
         fs::is_directory(folder / "hub-config", ignored);
}

void go_on_without(const UnreadFiles& unread, Settings& settings) {
  Names names;
  for (const std::string& file : unread.files) {
    std::erase(settings.files, file);
    names.push_back(folder_of(file) + "/" + fs::path(file).filename().string());
  }
  warn_of_unread(names, false, settings.diagnostics);
  settings.diagnostics.back().message += " The first fault: " + unread.problem() + ".";
}

void apply_hub_layout(Settings& settings) {
  const HubConfig config = read_hub_config(settings.hub->folder);
  settings.named.mentioned.emplace_back("output_type,output_type_id,value,target,horizon");
  list_files(config, settings);
  settings.amendments = {[config](Input& input) { derive_target(config, input); }};
  HubTask task = find_task(config, settings);
  settings.hub->target = task.target;
  if (!task.gappy.empty()) spell_gaps_alike(task.gappy, settings);
  if (task.round.empty() && (task.date.empty() || task.horizon.empty()))
    take_rounds_from_names(task, settings);
  TargetData data = read_target_data(config, task, settings);
  if (task.implies_date()) imply_dates(task, data, settings);
  fit_to_task(task, data);
  settings.leads_start_at_0 =
      task.least_horizon <= 0 && (task.type == "pmf" || !knows_horizon_0(task, data, settings));
  supply_as_truth(data, settings);
  settings.diagnostics.note(
      "hub", "Read the hub's {} forecasts{}, with the outcomes in {}.{}", printable(task.type),
      task.target.empty() ? "" : " of " + name_in_quotes(task.target), printable(settings.truth),
      task.other_types.empty()
          ? ""
          : " For another type, pass ⟦--where output_type=" + task.other_types[0] + "⟧.");
  choose_rows(task, settings);
  place_events(task, settings);
  const HubTarget* const stated = config.find(task.target);
  if (task.type == "pmf" && settings.labels.empty() && stated != nullptr)
    settings.labels = stated->order;
  Names series = data.columns;
  std::erase_if(series, [&](const std::string& name) {
    return name == task.date || name == task.round || name == "output_type_id";
  });
  if (settings.order == Order::kTime && settings.is_named(kTime) &&
      (settings.for_verdicts() || settings.season > 0 || settings.baseline.as<Rival>()))
    fill(settings.named.keys[kSeries], join(series, ","));
  if (settings.purpose == ReadFor::kComparison) choose_baseline(task, settings);
}

}  // namespace forecheck::reading
