#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "forecheck/io/spelling.hpp"

// What a hub's own hub-config folder says, by the hubverse's schemas (versions 2 to 6).
namespace forecheck::reading {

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

/// Whatever a hub does not state is left empty.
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

}  // namespace forecheck::reading
