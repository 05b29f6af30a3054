#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "forecheck/shape/cells/collect.hpp"

// A forecast hub's folder, in the layout of the hubverse (docs.hubverse.io, "Model output" and
// "Target data").

namespace forecheck::reading {

/// Whether a folder is laid out as one.
[[nodiscard]] bool is_hub(const std::filesystem::path& folder);

/// Fills in what the user left open, from the hub that the settings name.
void apply_hub_layout(Settings& settings);

/// Takes those files out of the settings, with a warning.
void go_on_without(const UnreadFiles& unread, Settings& settings);

// The parts of that.

/// One step of a horizon. One of the two is 0.
struct TimeUnit {
  int days = 0;
  int months = 0;

  /// The unit that is about so many days long, if there is one.
  [[nodiscard]] static std::optional<TimeUnit> of_length(double length);
  /// As YYYY-MM-DD. Empty unless the texts are a date and a whole number.
  [[nodiscard]] std::string after(std::string_view date, std::optional<double> steps) const;
};

/// Days since 1970. Empty if the text is no date.
[[nodiscard]] std::optional<double> day_of(std::string_view date);

struct HubTarget {
  std::string id;
  std::map<std::string, std::string> keys = {};  ///< The cells that stand for it, by column.
  std::optional<TimeUnit> unit = {};
  Names order = {};  ///< Of its categories, if they have one.
};

/// What a hub's own hub-config folder says, by the hubverse's schemas (versions 2 to 6). Whatever
/// it does not state is left empty.
struct HubConfig {
  std::string output_folder = "model-output";
  std::string date_column = {};
  Names round_columns = {};
  std::vector<HubTarget> targets = {};

  /// By its name in the models' files, which is empty if they have only one. Null if it has none.
  [[nodiscard]] const HubTarget* find(const std::string& target) const;
};

/// Throws InputError if a file is no JSON.
[[nodiscard]] HubConfig read_hub_config(const std::filesystem::path& hub);

/// What the models were asked.
struct HubTask {
  std::string target;  ///< Empty if the hub has no such column.
  std::string type;    ///< Of output.
  Names columns = {};  ///< Of the task, less the target. The next three are among them, or empty.
  std::string date = {};
  std::string round = {};
  std::string horizon = {};
  bool has_other_amounts = false;  ///< Among the hub's targets.

  // From a sample of the files.
  Names gappy = {};  ///< Columns that some rows leave empty, which is then a value like any other.
  std::set<std::string> models = {};
  Names other_types = {};
  double least_horizon = HUGE_VAL;
  double most_horizon = -HUGE_VAL;
  std::optional<TimeUnit> unit = {};
  Names sampled_files = {};

  /// Whether its date is the round's plus the horizon, and so is in no column.
  [[nodiscard]] bool implies_date() const {
    return date.empty() && !round.empty() && !horizon.empty();
  }
};

inline constexpr const char* kImpliedDate = "target_date";
inline constexpr const char* kGapInTask = "NA";

/// Chooses a target and a type of output. It leaves out any sampled file that cannot be read.
[[nodiscard]] HubTask find_task(const HubConfig& config, Settings& settings);

/// Gives a table the column `target`, if the hub names its targets by other columns.
void derive_target(const HubConfig& config, Input& input);

/// The latest version of each outcome, by the cells of some columns.
struct TargetData {
  std::string name = {};
  Names columns = {};
  Dictionary events = {};
  std::vector<double> values = {};
  Names versions = {};

  /// False if the same version has another value.
  bool add(const Names& cells, const std::string& version, double value);
  /// By other columns, whose cells are change(cells). Empty if two outcomes then disagree.
  [[nodiscard]] std::optional<TargetData> keyed_by(Names others,
                                                   const std::function<Names(Names)>& change) const;
  /// Without those columns, if the outcomes do not depend on them.
  [[nodiscard]] std::optional<TargetData> without(const Names& dropped) const;
  [[nodiscard]] std::size_t place_of(const std::string& column) const {
    return std::ranges::find(columns, column) - columns.begin();
  }
  [[nodiscard]] bool has(const std::string& column) const {
    return place_of(column) < columns.size();
  }
};

[[nodiscard]] TargetData read_target_data(const HubConfig& config, const HubTask& task,
                                          Settings& settings);

/// Adds the column of the dates that are steps(horizon) units after those of another.
void derive_dates(const std::string& name, const std::string& from, const HubTask& task,
                  const std::function<double(double)>& steps, Settings& settings);

/// Gives the forecasts, and outcomes that go by round and horizon, the date that those imply.
void imply_dates(HubTask& task, TargetData& data, Settings& settings);

/// Whether some model's forecasts at the horizon 0 are just the outcomes, or have no spread.
[[nodiscard]] bool knows_horizon_0(const HubTask& task, TargetData data, Settings settings);

/// Makes them the settings' table of truth.
void supply_as_truth(const TargetData& data, Settings& settings);

/// What a --where asks of a column, from the sign on. Empty if none names it.
[[nodiscard]] std::string asked_of(const Settings& settings, std::string_view column);

/// What a folder holds, in order, less hidden files and READMEs. Empty if it is no folder.
[[nodiscard]] std::vector<std::filesystem::path> entries_in(const std::filesystem::path& folder);

/// Whether this program can open a file as a table. Only the Python package opens Parquet.
[[nodiscard]] bool can_open(const std::filesystem::path& file, const Settings& settings);

/// The first of these names that is among the columns, as they spell it. Empty if none is.
[[nodiscard]] std::string first_among(const Names& columns, const Names& names);

/// Shows each chunk of a table in turn.
void for_each_chunk(const Input& input, const Settings& settings,
                    const std::function<void(Chunk&)>& visit);

void warn_of_unread(const Names& files, bool has_parquet, Diagnostics& diagnostics);

}  // namespace forecheck::reading
