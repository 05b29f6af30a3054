#include <nlohmann/json.hpp>

#include <fstream>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/shape/hub/hub.hpp"

namespace forecheck::reading {
namespace {

using ConfigJson = nlohmann::json;

/// Null where a key is missing, so that a part of the wrong type is just not stated.
const ConfigJson& part_of(const ConfigJson& whole, std::initializer_list<const char*> keys) {
  static const ConfigJson none;
  const ConfigJson* part = &whole;
  for (const char* key : keys) part = part->contains(key) ? &part->at(key) : &none;
  return *part;
}

std::string text_in(const ConfigJson& part) {
  if (part.is_string()) return part.get<std::string>();
  return part.is_number() ? part.dump() : "";
}

ConfigJson load(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return {};
  try {
    return ConfigJson::parse(std::ifstream(file));
  } catch (const ConfigJson::exception& error) {
    throw InputError(Location{file.string()}, "this is not JSON: " + printable(error.what()),
                     "Correct the file, or fetch it again.");
  }
}

HubTarget target_in(const ConfigJson& metadata, const ConfigJson& task) {
  HubTarget target{text_in(part_of(metadata, {"target_id"}))};
  const ConfigJson& keys = part_of(metadata, {"target_keys"});
  for (const auto& [column, cell] : keys.items()) {
    if (keys.is_object())
      target.keys[column] = text_in(cell.is_array() && !cell.empty() ? cell.front() : cell);
  }
  const std::string unit = text_in(part_of(metadata, {"time_unit"}));
  if (unit == "day" || unit == "week") target.unit = {unit == "day" ? 1 : 7, 0};
  if (unit == "month") target.unit = {0, 1};
  if (text_in(part_of(metadata, {"target_type"})) != "ordinal") return target;
  for (const char* list : {"required", "optional"}) {
    for (const ConfigJson& label : part_of(task, {"output_type", "pmf", "output_type_id", list}))
      target.order.push_back(text_in(label));
  }
  return target;
}

}  // namespace

const HubTarget* HubConfig::find(const std::string& target) const {
  const auto found = std::ranges::find_if(
      targets, [&](const HubTarget& one) { return target.empty() || one.id == target; });
  return found == targets.end() ? nullptr : &*found;
}

HubConfig read_hub_config(const std::filesystem::path& hub) {
  const std::filesystem::path folder = hub / "hub-config";
  HubConfig config;
  const std::filesystem::path output =
      text_in(part_of(load(folder / "admin.json"), {"model_output_dir"}));
  if (output.is_absolute() || output.lexically_normal().string().starts_with(".."))
    throw InputError(Location{(folder / "admin.json").string()},
                     "model_output_dir is outside the hub", "Give a path within the hub's folder.");
  if (!output.empty()) config.output_folder = output.string();
  config.date_column = text_in(part_of(load(folder / "target-data.json"), {"date_col"}));
  const ConfigJson tasks = load(folder / "tasks.json");
  for (const ConfigJson& round : part_of(tasks, {"rounds"})) {
    if (part_of(round, {"round_id_from_variable"}) == true)
      config.round_columns.push_back(text_in(part_of(round, {"round_id"})));
    for (const ConfigJson& task : part_of(round, {"model_tasks"})) {
      for (const ConfigJson& metadata : part_of(task, {"target_metadata"})) {
        HubTarget target = target_in(metadata, task);
        if (target.keys.size() == 1 && target.keys.contains("target"))
          target.id = target.keys.at("target");
        const auto known = std::ranges::find(config.targets, target.id, &HubTarget::id);
        if (known == config.targets.end()) {
          config.targets.push_back(std::move(target));
        } else if (known->order.empty()) {
          known->order = target.order;
        }
      }
    }
  }
  return config;
}

}  // namespace forecheck::reading
