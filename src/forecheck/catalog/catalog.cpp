#include "forecheck/catalog/catalog.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <system_error>
#include <utility>

#include "forecheck/catalog/tables.hpp"
#include "forecheck/checks/figure_table.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/hardness/referee.hpp"

namespace forecheck {
namespace catalog {
namespace {

template <class Made>
std::vector<CatalogEntry> entries_in(const Table<Made>& table) {
  std::vector<CatalogEntry> entries;
  for (const Row<Made>& row : table) {
    if (!row.entry.help.empty()) entries.push_back(row.entry);
  }
  return entries;
}

std::string names_in(const auto& table) {
  return join_names(entries_in(table), &CatalogEntry::name);
}

[[noreturn]] void refuse_name(const Value& call, std::string_view kind, const std::string& names) {
  const std::string name = call.form == Value::Form::kList ? write_spec(call) : call.text;
  throw InputError(fmt::format("there is no {} called {}", kind, in_quotes(name)),
                   fmt::format("The {}s are {}. See forecheck list.", kind, names));
}

template <class Made>
struct Built {
  Made made;
  std::string full_spec;
};

template <class Made>
Built<Made> build(const Table<Made>& table, std::string_view kind, const Value& call,
                  const Setting& setting) {
  const Row<Made>* row = find_row(table, call.text);
  if (row == nullptr) refuse_name(call, kind, names_in(table));
  try {
    Arguments arguments(row->entry, call, setting);
    Made made = row->build(arguments);
    return {std::move(made), arguments.full_spec()};
  } catch (const InputError& error) {
    if (row->entry.name == "rule") throw;  // Its messages quote the rule.
    throw error.within(fmt::format("{} {}", kind, row->entry.name));
  }
}

/// The things of one sort, for games on classes and for games on amounts.
template <class Made>
struct Shelf {
  std::string_view kind;
  const Table<Made>& (*of_classes)();
  const Table<Made>& (*of_amounts)();

  [[nodiscard]] const Table<Made>& table(const Setting& setting) const {
    return setting.levels.empty() ? of_classes() : of_amounts();
  }
  [[nodiscard]] bool has(std::string_view name) const {
    return find_row(of_classes(), name) != nullptr || find_row(of_amounts(), name) != nullptr;
  }
  [[nodiscard]] Built<Made> make(const Value& call, const Setting& setting) const {
    if (find_row(table(setting), call.text) != nullptr || !has(call.text))
      return build(table(setting), kind, call, setting);
    if (setting.levels.empty()) {
      throw InputError(fmt::format("the {} {} is for forecasts of amounts", kind, call.text),
                       "Name their quantiles, as in ⟦--levels 0.01⟧ or ⟦--levels 0.05,0.5,0.95⟧.");
    }
    throw InputError(fmt::format("the {} {} is for probabilities", kind, call.text),
                     fmt::format("With ⟦--levels⟧, the {}s are {}.", kind, names_in(of_amounts())));
  }
};

constexpr Shelf<Factory<Check>> kChecks{"check", check_rows, amount_checks};
constexpr Shelf<ForecasterChoice> kForecasters{"forecaster", forecaster_table, amount_forecasters};
constexpr Shelf<MadeNature> kNatures{"nature", nature_table, amount_natures};
constexpr Shelf<Pool> kPools{"pool", pool_table, amount_pools};

Pool read_pool_file(const std::string& path, const Levels& levels) {
  const std::string text = read_small_file(path);
  const Setting setting{.folder = std::filesystem::path(path).parent_path(), .levels = levels};
  Pool pool;
  std::string_view rest = text;
  for (std::size_t line = 1; !rest.empty(); ++line) {
    const std::string_view spec = next_line(rest);
    const std::size_t first = spec.find_first_not_of(" \t");
    if (first == std::string_view::npos || spec[first] == '#') continue;
    try {
      pool.push_back(build_nature(parse_spec(spec), setting));
    } catch (const InputError& error) {
      throw error.within(fmt::format("{}, line {}", printable(path), line));
    }
  }
  return pool;
}

Pool gather_pool(std::string_view spec, const Setting& setting) {
  const std::string_view name = leading_name(spec);
  if (kPools.has(name)) return kPools.make(parse_spec(spec), setting).made;
  std::error_code unreachable;
  if (std::filesystem::exists(spec, unreachable))
    return read_pool_file(std::string(spec), setting.levels);
  if (kNatures.has(name)) return {build_nature(parse_spec(spec), setting)};
  if (!name.starts_with('[')) {
    throw InputError(fmt::format("there is no pool or file called {}", in_quotes(spec)),
                     fmt::format("The pools are {}. Or give a list of natures in square brackets, "
                                 "or a file with a nature a line.",
                                 names_in(kPools.table(setting))));
  }
  Pool pool;
  for (const Value& item : parse_spec(spec).items) pool.push_back(build_nature(item, setting));
  return pool;
}

}  // namespace

PoolMember build_nature(const Value& call, const Setting& setting) {
  if (find_row(source_table(), call.text) != nullptr) {
    throw InputError(
        fmt::format("{} is not a nature: its outcomes depend on more than the history", call.text),
        "Only simulate takes it, in place of its one nature.");
  }
  Built<MadeNature> built = kNatures.make(call, setting);
  return {std::move(built.full_spec),        label_of(call),
          std::move(built.made.make),        built.made.state_bits,
          std::move(built.made.with_secret), built.made.scripted,
          std::move(built.made.amounts)};
}

Pool Arguments::pool(std::string_view key) {
  constexpr std::size_t kUsualDays = 365;
  const Value& given = value(key);
  if (given.form == Value::Form::kList) return natures(key);
  if (!kPools.has(given.text)) return {nature(key)};
  return kPools.make(given, {.days = kUsualDays, .levels = setting_.levels}).made;
}

ForecasterChoice Arguments::forecaster(std::string_view key) {
  Built<ForecasterChoice> built = kForecasters.make(value(key), setting_);
  if (built.made.is_truth() || built.made.state_bits > 0) {
    throw InputError(
        fmt::format("{} is {}, which needs more than past outcomes", key, label_of(value(key))),
        "Name another forecaster, such as climatology.");
  }
  set(key, parse_spec(built.full_spec));
  return std::move(built.made);
}

Factory<Check> Arguments::check(std::string_view key) {
  Built<Factory<Check>> built = kChecks.make(value(key), setting_);
  set(key, parse_spec(built.full_spec));
  return std::move(built.made);
}

std::vector<ForecasterChoice> Arguments::forecasters(std::string_view key) {
  const Value& given = value(key);
  std::vector<ForecasterChoice> choices;
  Value written{.form = Value::Form::kList};
  for (const Value& item : given.form == Value::Form::kList ? given.items : std::vector{given}) {
    Built<ForecasterChoice> built = kForecasters.make(item, setting_);
    choices.push_back(std::move(built.made));
    written.items.push_back(parse_spec(built.full_spec));
  }
  set(key, std::move(written));
  return choices;
}

void require_alike(const Pool& pool) {
  const PoolMember& first = pool.front();
  const std::size_t classes = first.classes();
  for (const PoolMember& member : pool) {
    const std::size_t own = member.classes();
    if (own == classes && member.state_bits == first.state_bits) continue;
    const bool by_classes = own != classes;
    throw InputError(fmt::format("{} has {}, but {} has {}", first.label,
                                 by_classes ? count_of(classes, "outcome")
                                            : count_of(first.state_bits, "state bit"),
                                 member.label, by_classes ? own : member.state_bits),
                     "Natures that go together need the same outcomes and the same size of state.");
  }
}

}  // namespace catalog

using namespace catalog;

Factory<Check> make_check(std::string_view spec, double level, const Levels& levels) {
  return kChecks.make(parse_spec(spec), {.level = level, .levels = levels}).made;
}

std::string full_check_spec(std::string_view spec, double level, const Levels& levels) {
  return kChecks.make(parse_spec(spec), {.level = level, .levels = levels}).full_spec;
}

std::string rule_spec(std::string_view expression) {
  return "rule(expression=" + write_spec({.text = std::string(expression)}) + ")";
}

Factory<Check> make_rule(std::string_view expression) {
  return make_check(rule_spec(expression), kDefaultLevel);
}

PoolMember make_nature(std::string_view spec, const Levels& levels) {
  return build_nature(parse_spec(spec), {.levels = levels});
}

Pool make_pool(std::string_view spec, std::size_t days, Diagnostics* notes, const Levels& levels) {
  if (days == 0) throw InputError("a game of 0 days has no outcomes", "Give 1 day or more.");
  Pool pool = gather_pool(spec, {.days = days, .notes = notes, .levels = levels});
  if (pool.empty()) {
    throw InputError(fmt::format("the pool {} holds no nature", in_quotes(spec)),
                     "Name at least one, such as iid(p=0.3).");
  }
  require_alike(pool);
  return pool;
}

SourceChoice make_source(std::string_view spec, const Levels& levels) {
  const Value call = parse_spec(spec);
  if (kNatures.has(call.text) || !levels.empty()) return {build_nature(call, {.levels = levels})};
  if (find_row(source_table(), call.text) == nullptr) {
    refuse_name(call, "nature", names_in(nature_table()) + ", " + names_in(source_table()));
  }
  Built<Factory<Source>> built = build(source_table(), "source", call, {});
  return {{std::move(built.full_spec), label_of(call), {}}, std::move(built.made)};
}

ForecasterChoice make_forecaster(std::string_view spec, const Levels& levels) {
  return kForecasters.make(parse_spec(spec), {.levels = levels}).made;
}

std::string full_forecaster_spec(std::string_view spec, const Levels& levels) {
  return kForecasters.make(parse_spec(spec), {.levels = levels}).full_spec;
}

std::string spec_label(std::string_view spec) { return label_of(parse_spec(spec)); }

std::vector<CatalogSection> list_catalog() {
  std::vector<CatalogEntry> figures;
  for (const FigureInfo& figure : figure_table()) figures.push_back({figure.name, figure.meaning});
  return {
      {"checks", "Each accepts or rejects a record of forecasts and outcomes.",
       entries_in(check_rows())},
      {"forecasters", "Each sees the outcomes so far, and only truth knows the nature.",
       entries_in(forecaster_table())},
      {"natures", "Each sets the next outcome's probabilities from the history.",
       entries_in(nature_table())},
      {"sources", "These draw outcomes too, for simulate --nature, but have no true forecast.",
       entries_in(source_table())},
      {"pools",
       "Lists of natures. Also [nature, nature, ...], or the name of a file with a nature a line.",
       entries_in(pool_table())},
      {"amount_checks", "With --levels, these take the place of the checks.",
       entries_in(amount_checks())},
      {"amount_forecasters", "And these, of the forecasters.", entries_in(amount_forecasters())},
      {"amount_natures", "And these, of the natures. The pool standard has some of each.",
       entries_in(amount_natures())},
      {"figures", "What a rule can name. The first few are the scores that reports show.",
       figures}};
}

hardness::Lineup usual_lineup(std::uint64_t seed, const Progress& progress) {
  hardness::Lineup lineup{.epsilon = hardness::kDefaultEpsilon, .seed = seed, .progress = progress};
  for (const char* spec : {"base_rate", "persistence", "constant(p=0.5)", "foster_vohra"})
    lineup.ignorant.push_back({spec_label(spec), Role::kIgnorant, make_forecaster(spec)});
  return lineup;
}

}  // namespace forecheck
