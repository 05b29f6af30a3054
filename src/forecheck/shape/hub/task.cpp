#include "forecheck/core/text.hpp"
#include "forecheck/shape/hub/hub.hpp"

// What a hub's models were asked, from a sample of their files.
namespace forecheck::reading {
namespace {

/// What some files hold of one type of output, for one target.
struct Offer {
  std::set<std::string> models;
  Names columns;  ///< Of the task: those that every file has.
  std::set<std::string> filled, gappy;
  /// The task's cells in a row of each horizon, from the last file that had any.
  std::map<double, std::map<std::string, std::string>> by_horizon;
  double least_horizon = HUGE_VAL;
  double most_horizon = -HUGE_VAL;
};
using Offers = std::map<std::string, Offer>;  ///< By type.
using Menu = std::map<std::string, Offers>;   ///< By target.

Names task_columns(const Header& header, const HubConfig& config) {
  Names columns = header.names();
  std::erase_if(columns, [&](const std::string& name) {
    return name.empty() ||
           is_among(loose_name(name), "target output_type output_type_id value model_id") ||
           std::ranges::any_of(config.targets,
                               [&](const HubTarget& one) { return one.keys.contains(name); });
  });
  return columns;
}

/// `offers` has one for each of the rows' `kinds`.
void note_gaps(const Chunk& chunk, std::size_t column, const CodedColumn& kinds,
               std::span<Offer* const> offers) {
  CodedColumn cells;
  chunk.read_texts({&column, 1}, cells);
  const auto is_gap =
      mapped(cells.cells, [&](std::string_view cell) { return chunk.missing().has(cell); });
  std::vector<bool> is_noted(2 * offers.size());
  for (std::size_t row = 0; row < chunk.rows(); ++row) {
    const std::size_t state =
        std::size_t{2} * kinds.codes[row] + (is_gap[cells.codes[row]] ? 1 : 0);
    if (!is_noted[state])
      (state % 2 == 1 ? offers[state / 2]->gappy : offers[state / 2]->filled)
          .insert(chunk.name(column));
    is_noted[state] = true;
  }
}

void add_to_menu(const std::string& file, const HubConfig& config, const Settings& settings,
                 Menu& menu) {
  const Input input = open_input(file, settings);
  const Header& header = input.header;
  const Names task = task_columns(header, config);
  std::ignore = header.index("value");
  Columns columns = {header.index("output_type")};
  for (const char* name : {"target", "horizon"}) {
    if (header.has(name)) columns.push_back(header.index(name));
  }
  CodedColumn kinds;
  std::set<const Offer*> seen;
  for_each_chunk(input, settings, [&](const Chunk& chunk) {
    chunk.read_texts(columns, kinds);
    const std::vector<Offer*> offers = tabulate(kinds.cells.size(), [&](Code code) {
      const std::size_t row = kinds.first_row(code);
      const auto cell = [&](const std::string& name) {
        return header.has(name) ? chunk.text(row, header.index(name)) : "";
      };
      Offer& offer = menu[cell("target")][folded(cell("output_type"))];
      if (offer.models.empty()) offer.columns = task;
      std::erase_if(offer.columns, [&](const std::string& name) { return !header.has(name); });
      offer.models.insert(folder_of(file));
      if (const std::optional<double> horizon = parse_number(cell("horizon"))) {
        if (seen.insert(&offer).second) offer.by_horizon.clear();
        for (const std::string& name : task) offer.by_horizon[*horizon][name] = cell(name);
        offer.least_horizon = std::min(offer.least_horizon, *horizon);
        offer.most_horizon = std::max(offer.most_horizon, *horizon);
      }
      return &offer;
    });
    for (const std::string& name : task) note_gaps(chunk, header.index(name), kinds, offers);
  });
  if (kinds.codes.empty())
    throw InputError(Location{file}, "there are no rows under the header", "Remove the file.");
}

template <class Map>
Names keys_of(const Map& map) {
  Names keys;
  for (const auto& [key, value] : map) keys.push_back(key);
  return keys;
}

/// From each model's first and last files, unless they lack the target.
Menu menu_of(const HubConfig& config, Settings& whole, Names& sampled) {
  Settings settings = whole;
  settings.checksums = false;
  const Names& files = settings.files;
  const auto is_same_model = [&](std::size_t one, std::size_t other) {
    return other < files.size() && folder_of(files[one]) == folder_of(files[other]);
  };
  Menu menu;
  std::optional<InputError> first_fault;
  Names unread;
  for (const bool at_ends : {true, false}) {
    for (std::size_t i = 0; i < files.size(); ++i) {
      const bool is_first =
          !is_same_model(i, i - 1) || (!unread.empty() && unread.back() == files[i - 1]);
      if (at_ends != (is_first || !is_same_model(i, i + 1)) ||
          std::ranges::count(unread, files[i]) > 0)
        continue;
      try {
        add_to_menu(files[i], config, settings, menu);
        sampled.push_back(files[i]);
      } catch (const InputError& fault) {
        if (!first_fault) first_fault = fault;
        unread.push_back(files[i]);
      }
    }
    if (settings.hub->target.empty() ? !menu.empty()
                                     : find_label(keys_of(menu), settings.hub->target).has_value())
      break;
  }
  if (first_fault && sampled.empty()) throw InputError(*first_fault);
  if (first_fault) go_on_without({*first_fault, unread}, whole);
  return menu;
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
  for (const std::string type : {"quantile", "pmf", "sample", "median", "mean"}) {
    if (type.starts_with('m') && !chosen.empty()) break;  // A point says less than any of those.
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
      "Choose a target and a type that is quantile, pmf, sample, median or mean.");
}

bool has_amounts(const Offers& offers) {
  return offers.size() > offers.count("pmf") + offers.count("cdf");
}

/// From the dates of two horizons, or else of one and its round.
std::optional<TimeUnit> unit_in(const Offer& offer, const HubTask& task) {
  if (task.date.empty() || offer.by_horizon.empty()) return std::nullopt;
  const auto& [least, first] = *offer.by_horizon.begin();
  const auto& [most, last] = *offer.by_horizon.rbegin();
  if (least == most && (task.round.empty() || most == 0)) return std::nullopt;
  const std::optional<double> from = day_of(first.at(least < most ? task.date : task.round));
  const std::optional<double> to = day_of(last.at(task.date));
  return from && to ? TimeUnit::of_length((*to - *from) / (least < most ? most - least : most))
                    : std::nullopt;
}

}  // namespace

std::string asked_of(const Settings& settings, std::string_view column) {
  for (const std::string& where : settings.named.where) {
    const std::size_t sign = where.find_first_of("=!<>");
    if (sign != std::string::npos && loose_name(where.substr(0, sign)) == loose_name(column))
      return where.substr(sign);
  }
  return {};
}

void derive_target(const HubConfig& config, Input& input) {
  using Cells = std::vector<std::pair<std::size_t, std::string>>;
  std::vector<std::pair<std::string, Cells>> targets;
  Columns sources;
  for (const HubTarget& target : config.targets) {
    if (target.keys.size() == target.keys.count("target")) continue;
    Cells cells;
    for (const auto& [column, cell] : target.keys) {
      if (input.header.has(column))
        cells.emplace_back(sources.emplace_back(input.header.index(column)), cell);
    }
    if (cells.size() == target.keys.size()) targets.emplace_back(target.id, cells);
  }
  if (targets.empty()) return;
  input.derive({"target", sources, [targets](const Chunk& chunk, std::size_t row) {
                  for (const auto& [id, cells] : targets) {
                    if (std::ranges::all_of(cells, [&](const auto& one) {
                          return chunk.text(row, one.first) == one.second;
                        }))
                      return id;
                  }
                  return chunk.text(row, targets.front().second.front().first);
                }});
}

HubTask find_task(const HubConfig& config, Settings& settings) {
  Names sampled;
  const Menu menu = menu_of(config, settings, sampled);
  HubTask task{chosen_target(menu, settings), {}};
  const Offers& offers = menu.at(task.target);
  task.type = chosen_type(offers, settings);
  const Offer& offer = offers.at(task.type);
  for (const std::string& name : offer.columns) {
    if (!offer.filled.contains(name)) continue;
    task.columns.push_back(name);
    if (offer.gappy.contains(name)) task.gappy.push_back(name);
  }
  Names rounds = config.round_columns;
  rounds.insert(rounds.end(),
                {"reference_date", "origin_date", "forecast_date", "nowcast_date", "round_id"});
  task.round = first_among(task.columns, rounds);
  Names dates = {config.date_column, "target_end_date", "target_date", "date"};
  std::erase(dates, task.round);
  task.date = first_among(task.columns, dates);
  task.horizon = first_among(task.columns, {"horizon"});
  task.has_other_amounts = std::ranges::any_of(menu, [&](const auto& other) {
    return other.first != task.target && has_amounts(other.second);
  });
  task.models = offer.models;
  std::ranges::copy_if(
      keys_of(offers), std::back_inserter(task.other_types), [&](const std::string& type) {
        return type != task.type && is_among(type, "quantile pmf sample median mean");
      });
  task.least_horizon = offer.least_horizon;
  task.most_horizon = offer.most_horizon;
  const HubTarget* const stated = config.find(task.target);
  task.unit = stated != nullptr && stated->unit ? stated->unit : unit_in(offer, task);
  task.sampled_files = sampled;
  return task;
}

bool knows_horizon_0(const HubTask& task, TargetData data, Settings settings) {
  constexpr double kLeastTelling = 10;  // A smaller count is often hit by luck.
  settings.checksums = false;
  std::map<std::string, std::pair<std::size_t, std::size_t>> by_model;  // Exact, and all.
  for (const std::string& file : task.sampled_files) {
    const Input input = open_input(file, settings);
    const Header& header = input.header;
    if (!header.has_all(task.columns)) continue;
    std::map<Code, std::vector<double>> said;
    Columns kind = {header.index(task.horizon), header.index("output_type")};
    Names wanted = {"0", task.type};
    if (header.has("target")) {
      kind.push_back(header.index("target"));
      wanted.push_back(task.target);
    }
    const Columns keys = mapped(data.columns, [&](const auto& name) { return header.index(name); });
    const std::size_t value = header.index("value");
    CodedColumn kinds;
    CodedColumn events;
    for_each_chunk(input, settings, [&](const Chunk& chunk) {
      chunk.read_texts(kind, kinds);
      chunk.read_texts(keys, events);
      const Code asked = kinds.cells.add(key_of(wanted));
      for (std::size_t row = 0; row < chunk.rows(); ++row) {
        if (kinds.codes[row] != asked) continue;
        said[data.events.add(events.cells[events.codes[row]])].push_back(
            parse_number(chunk.text(row, value)).value_or(0));
      }
    });
    for (auto& [event, values] : said) {
      std::ranges::sort(values);
      const double middle = values[values.size() / 2];
      if (event >= data.values.size() || (middle < kLeastTelling && middle == std::floor(middle)))
        continue;
      auto& [exact, all] = by_model[folder_of(file)];
      exact +=
          middle == data.values[event] || (values.size() > 2 && values.front() == values.back())
              ? 1
              : 0;
      ++all;
    }
  }
  // One team's lack of spread tells nothing of what the others knew.
  const auto knew = std::ranges::count_if(
      by_model, [](const auto& one) { return 4 * one.second.first >= 3 * one.second.second; });
  return knew > 0 && 3 * knew >= std::ssize(by_model);
}

}  // namespace forecheck::reading
