// Python's result types and the manual's keys are written from the description that the JSON is.
// After changing one, run: FORECHECK_REWRITE=1 scripts/test -R Keys

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "forecheck/attack/replay.hpp"
#include "forecheck/attack/result.hpp"
#include "forecheck/audit/plan.hpp"
#include "forecheck/backtest/result.hpp"
#include "forecheck/checks/findings.hpp"
#include "forecheck/compare/result.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/game/simulation_result.hpp"
#include "forecheck/hardness/reproduction.hpp"
#include "forecheck/hardness/result.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

struct DescribedKey {
  std::string name;
  std::string hint;     ///< Its Python type.
  std::string object;   ///< The class of an object, or of each in a list.
  std::string meaning;  ///< It shares that with its neighbours.
  bool is_list = false;
};

struct DescribedClass {
  std::string base;
  std::string path;  ///< Where it is first met.
  std::vector<DescribedKey> keys;

  [[nodiscard]] bool has(const std::string& name) const {
    return std::ranges::count(keys, name, &DescribedKey::name) > 0;
  }
};

class Schema final : public Keys {
 public:
  /// `type` is such as "AuditResult(ChartedResult)". Returns the classes that are new with it.
  std::vector<std::string> add_result(std::string_view type, const Description& describe) {
    met_.clear();
    next_ = {std::string(type), ""};
    open(false);
    describe(*this);
    close();
    return met_;
  }

  [[nodiscard]] bool is_describing() const override { return true; }
  Keys& about(std::string_view meaning) override {
    open_.back().meaning = meaning;
    return *this;
  }

  /// Without those that it inherits.
  [[nodiscard]] std::vector<DescribedKey> own_keys(const std::string& name) const {
    std::vector<DescribedKey> keys = classes.at(name).keys;
    if (const auto base = classes.find(classes.at(name).base); base != classes.end())
      std::erase_if(keys, [&](const DescribedKey& one) { return base->second.has(one.name); });
    return keys;
  }

  std::map<std::string, DescribedClass> classes;
  std::vector<std::string> bases_first;

 private:
  struct Open {
    std::string name;  ///< Empty for a list.
    std::string path;
    std::string meaning = {};
  };

  static std::string without_base(std::string_view type) {
    return std::string(type.substr(0, type.find('(')));
  }

  void key(std::string_view name, KeyType type) override {
    const Open& parent = open_.back();
    std::string hint = without_base(type.name);
    for (int i = 0; i < type.lists; ++i) hint = fmt::format("list[{}]", hint);
    if (type.is_nullable && hint != "Any") hint += " | None";
    DescribedClass& owner = classes[parent.name];
    if (!owner.has(std::string(name))) {
      owner.keys.push_back({std::string(name), hint, type.is_object ? without_base(type.name) : "",
                            parent.meaning, type.lists > 0});
    }
    next_ = {std::string(type.name),
             fmt::format("{}{}{}{}", parent.path, parent.path.empty() ? "" : ".", name,
                         type.lists > 0 ? "[]" : "")};
  }
  void put(Scalar /*value*/) override {}
  void open(bool is_list) override {
    if (is_list) return open_.push_back({});
    const std::string name = without_base(next_.name);
    if (!classes.contains(name)) {
      const std::string base = next_.name.substr(name.size());
      classes[name] = {base.empty() ? "Fields" : base.substr(1, base.size() - 2), next_.path, {}};
      met_.push_back(name);
    }
    open_.push_back({name, next_.path});
  }
  void close() override {
    const std::string& name = open_.back().name;
    if (!name.empty() && std::ranges::count(bases_first, name) == 0) bases_first.push_back(name);
    open_.pop_back();
  }

  std::vector<Open> open_;
  Open next_;
  std::vector<std::string> met_;
};

struct DescribedJob {
  std::string_view command;
  std::string_view type;
  std::string_view table;  ///< What Python's to_rows() has a row for.
  Description describe;
};

template <class Result>
DescribedJob job(std::string_view command, std::string_view type, std::string_view table) {
  return {command, type, table, [](Keys& keys) { describe(keys, Result()); }};
}

std::vector<DescribedJob> described_jobs() {
  return {job<ScoreResult>("score", "ScoreResult(Result)", "forecasters"),
          job<AuditResult>("audit", "AuditResult(AuditRows)", ""),
          job<CompareResult>("compare", "CompareResult(ChartedResult)", "pairs"),
          job<BacktestResult>("backtest", "BacktestResult(ChartedResult)", "cells"),
          job<PlanResult>("plan", "PlanResult(Result)", ""),
          job<SimulationResult>("simulate", "SimulateResult(ChartedResult)", "natures"),
          job<AttackResult>("attack", "AttackResult(AttackRows)", ""),
          job<ReplayResult>("replay", "ReplayResult(ReplayRows)", ""),
          job<ChallengeResult>("challenge", "ChallengeResult(Result)", "games"),
          job<Reproduction>("reproduce", "Reproduction", "")};
}

std::string python_types() {
  Schema schema;
  std::map<std::string, std::string_view> tables;
  for (const DescribedJob& one : described_jobs()) {
    if (one.command == "reproduce") continue;  // It is only a command.
    tables[schema.add_result(one.type, one.describe).front()] = one.table;
  }
  std::string text =
      R"("""The types of the results. Their attributes are the JSON's keys, which docs/keys.md explains.

Infinity is a float here. What is undefined, or a verdict that was withheld, is None.
"""

# Written by tests/report/keys_test.cpp, which says how to rewrite it.

from __future__ import annotations

from typing import Any

from forecheck._result import ChartedResult, Fields, Result
from forecheck._rows import AttackRows, AuditRows, ReplayRows
)";
  for (const std::string& name : schema.bases_first) {
    text += fmt::format("\n\nclass {}({}):\n", name, schema.classes[name].base);
    if (!tables[name].empty()) text += fmt::format("    _table = \"{}\"\n", tables[name]);
    for (const DescribedKey& key : schema.own_keys(name))
      text += fmt::format("    {}: {}\n", key.name == "from" ? "from_" : key.name, key.hint);
  }
  return text;
}

/// An item for each run of keys with one meaning. `said` holds what earlier results have too.
std::string manual_items(const Schema& schema, const std::string& name,
                         std::vector<std::string>& said) {
  const DescribedClass& own = schema.classes.at(name);
  const std::vector<DescribedKey> keys = schema.own_keys(name);
  std::vector<std::string> items;
  if (const auto base = schema.classes.find(own.base); base != schema.classes.end()) {
    const std::string& path = base->second.path;
    items.push_back(path == own.path ? "All that `score` gives." : "All that `" + path + "` has.");
  }
  std::vector<std::string> names;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    names.push_back(fmt::format("`{}{}`", keys[i].name, keys[i].is_list ? "[]" : ""));
    if (i + 1 < keys.size() && keys[i + 1].meaning == keys[i].meaning) continue;
    const std::string item(trimmed(join(std::exchange(names, {}), ", ") + ". " + keys[i].meaning));
    constexpr std::array kCommon = {"schema", "warnings", "diagnostics", "notes"};
    if (own.path.empty() && std::ranges::count(kCommon, keys[i].name) > 0) {
      if (std::ranges::count(said, item) > 0) continue;
      said.push_back(item);
    }
    items.push_back(item);
  }
  if (own.path.empty()) return "- " + join(items, "\n- ") + "\n";
  return fmt::format("- **In `{}`:**{}{}\n", own.path, items.size() > 1 ? "\n  - " : " ",
                     join(items, "\n  - "));
}

std::string manual_page() {
  std::string text = R"(# JSON keys

<!-- Written by tests/report/keys_test.cpp, which says how to rewrite it. -->

These are the keys of `--json`, and the attributes of Python's results. Every result begins as that of `score` does, with `schema`, `warnings`
and `diagnostics`. Infinity is `"inf"`. An undefined figure or a withheld verdict is `null`, and its key stays. Later releases may add keys.
)";
  Schema schema;
  std::vector<std::string> said;
  for (const DescribedJob& one : described_jobs()) {
    text += fmt::format("\n## {}\n\n", one.command);
    for (const std::string& name : schema.add_result(one.type, one.describe))
      text += manual_items(schema, name, said);
  }
  return text;
}

void expect_written(const std::string& path, const std::string& text) {
  const std::string file = std::string(FORECHECK_SOURCE_DIR "/") + path;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread runs.
  if (std::getenv("FORECHECK_REWRITE") != nullptr) std::ofstream(file) << text;
  std::ostringstream found;
  found << std::ifstream(file).rdbuf();
  EXPECT_EQ(found.str(), text) << "Run: FORECHECK_REWRITE=1 scripts/test -R Keys";
}

TEST(Keys, PythonsTypesAreThoseOfTheJson) {
  expect_written("python/forecheck/results.py", python_types());
}

TEST(Keys, TheManualsAreThoseOfTheJson) { expect_written("docs/keys.md", manual_page()); }

}  // namespace
}  // namespace forecheck::report
