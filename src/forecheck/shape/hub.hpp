#pragma once

#include <filesystem>

#include "forecheck/shape/collect.hpp"

// A forecast hub's folder, in the layout of the hubverse (docs.hubverse.io, "Model output" and
// "Target data").

namespace forecheck::reading {

/// A hub, as the options that would read it file by file.
struct Hub {
  RecordOptions options;
  Names models = {};
  bool has_horizon_0 = false;
  bool has_no_time = false;
  Diagnostics diagnostics = {};
  std::vector<Checksum> checksums = {};  ///< Of the target data.
};

/// Whether the options name a hub: as such, or as their one file, with a target.
[[nodiscard]] bool names_a_hub(const RecordOptions& options);

/// Fills in the options that the user left out.
[[nodiscard]] Hub open_hub(const RecordOptions& options, ReadFor purpose, const Progress& progress);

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

/// Finds the latest version of each outcome, and makes those the options' table of truth. Returns
/// the columns of the task that tell them apart.
Names supply_target_data(const HubTask& task, Hub& hub, const Progress& progress);

/// What a folder holds, in order, less hidden files and READMEs. Empty if it is no folder.
[[nodiscard]] std::vector<std::filesystem::path> entries_in(const std::filesystem::path& folder);

/// Whether this program can open a file as a table. Only the Python package opens Parquet.
[[nodiscard]] bool can_open(const std::filesystem::path& file, const RecordOptions& options);

/// The first of these names that is among the columns, as they spell it. Empty if none is.
[[nodiscard]] std::string first_among(const Names& columns, const Names& names);

/// Shows each chunk of a table in turn.
void for_each_chunk(const Input& input, const RecordOptions& options, const Progress& progress,
                    const std::function<void(Chunk&)>& visit);

}  // namespace forecheck::reading
