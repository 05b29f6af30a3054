#pragma once

#include <filesystem>

#include "forecheck/shape/cells/collect.hpp"

// A forecast hub's folder, in the layout of the hubverse (docs.hubverse.io, "Model output" and
// "Target data").

namespace forecheck::reading {

/// Whether a folder is laid out as one.
[[nodiscard]] bool is_hub(const std::filesystem::path& folder);

/// Fills in what the user left open, from the hub that the settings name.
void apply_hub_layout(Settings& settings);

// The parts of that.

/// What the models were asked.
struct HubTask {
  std::string target;  ///< Empty if the hub has no such column.
  std::string type;    ///< Of output.
  Names columns = {};  ///< Of the task, less the target. The next three are among them, or empty.
  std::string date = {};
  std::string round = {};
  std::string horizon = {};
  bool has_other_amounts = false;  ///< Among the hub's targets.
};

/// Finds the latest version of each outcome, and makes those the settings' table of truth. Returns
/// the columns of the task that tell them apart.
Names supply_target_data(const HubTask& task, Settings& settings);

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
