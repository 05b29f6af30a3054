#include "forecheck/catalog/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "forecheck/catalog/tables.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::catalog {
namespace {

std::string usage_of(const CatalogEntry& entry) {
  if (entry.parameters.empty()) return "It takes no parameters.";
  const std::string example = entry.example.empty() ? "" : fmt::format(", as in {}", entry.example);
  return fmt::format("It takes {}{}.", join_names(entry.parameters, &CatalogParameter::name),
                     example);
}

[[noreturn]] void refuse(std::string_view key, const Value& value, const std::string& wanted) {
  const std::string text = value.form == Value::Form::kText ? value.text : write_spec(value);
  throw InputError(fmt::format("{} is {}", key, in_quotes(text)), "Give it " + wanted + ".");
}

template <class Number>
std::optional<Number> read_number(const Value& value) {
  return value.form == Value::Form::kText ? number_spelled_by<Number>(value.text) : std::nullopt;
}

double to_number(std::string_view key, const Value& value) {
  const std::optional<double> number = read_number<double>(value);
  if (!number || !std::isfinite(*number)) refuse(key, value, "a number, such as 0.25");
  return *number;
}

const std::vector<Value>& to_list(std::string_view key, const Value& value) {
  if (value.form != Value::Form::kList || value.items.empty()) {
    refuse(key, value, "a list of one entry or more, in square brackets");
  }
  return value.items;
}

std::vector<double> to_numbers(std::string_view key, const Value& value) {
  std::vector<double> numbers;
  for (const Value& item : to_list(key, value)) numbers.push_back(to_number(key, item));
  return numbers;
}

Distributions to_distribution(std::string_view key, const Value& value) {
  if (value.form != Value::Form::kList)
    return {{require_between(key, to_number(key, value), 0, 1)}};
  const std::size_t classes = value.items.size();
  if (classes < 2 || classes > kMaxClasses) {
    refuse(key, value,
           fmt::format("one probability, or a list with one for each of 2 to {} outcomes",
                       kMaxClasses));
  }
  std::vector<double> numbers = to_numbers(key, value);
  require_distribution(key, numbers);
  if (classes == 2) numbers.erase(numbers.begin());
  return {std::move(numbers), classes};
}

}  // namespace

Arguments::Arguments(const CatalogEntry& entry, const Value& call, const Setting& setting)
    : entry_(entry), setting_(setting) {
  for (const Value& given : call.items) {
    if (given.key.empty()) {
      throw InputError(fmt::format("the value {} has no name", label_of(given)), usage_of(entry));
    }
    if (std::ranges::count(entry.parameters, given.key, &CatalogParameter::name) == 0) {
      throw InputError("there is no parameter " + in_quotes(given.key), usage_of(entry));
    }
    if (has(given.key)) throw InputError(given.key + " is given twice", "Keep one.");
    values_.push_back(given);
  }
  for (const auto& [name, fallback, help] : entry.parameters) {
    if (has(name) || fallback == kOptional) continue;
    if (fallback == kRequired) {
      throw InputError(fmt::format("{} is missing: {}", name, help), usage_of(entry));
    }
    set(name, parse_spec(fallback));
  }
}

bool Arguments::has(std::string_view key) const {
  return std::ranges::find(values_, key, &Value::key) != values_.end();
}

const Value& Arguments::value(std::string_view key) const {
  const auto found = std::ranges::find(values_, key, &Value::key);
  if (found == values_.end()) throw InputError(fmt::format("{} is missing", key), usage_of(entry_));
  return *found;
}

void Arguments::set(std::string_view key, Value value) {
  std::erase_if(values_, [&](const Value& old) { return old.key == key; });
  value.key = key;
  values_.push_back(std::move(value));
}

const std::string& Arguments::text(std::string_view key) const {
  if (value(key).form != Value::Form::kText) refuse(key, value(key), "text, in quotes");
  return value(key).text;
}

bool Arguments::flag(std::string_view key) const {
  const std::string written = write_spec(value(key));
  if (written != "true" && written != "false") refuse(key, value(key), "true or false");
  return written == "true";
}

double Arguments::number(std::string_view key) const { return to_number(key, value(key)); }

std::vector<double> Arguments::numbers(std::string_view key) const {
  return to_numbers(key, value(key));
}

std::uint64_t Arguments::integer(std::string_view key, std::uint64_t lowest,
                                 std::uint64_t highest) const {
  const auto number = read_number<std::uint64_t>(value(key));
  if (number && lowest <= *number && *number <= highest) return *number;
  refuse(key, value(key),
         highest == std::numeric_limits<std::uint64_t>::max()
             ? fmt::format("a whole number, {} or more", lowest)
             : fmt::format("a whole number from {} to {}", lowest, highest));
}

std::vector<Outcome> Arguments::digits(std::string_view key, std::size_t classes) const {
  std::vector<Outcome> found;
  for (const char c : text(key)) {
    found.push_back(static_cast<Outcome>(c - '0'));
    if (found.back() >= classes) {
      refuse(key, value(key), fmt::format("digits from 0 to {}, such as 0110", classes - 1));
    }
  }
  return found;
}

Distributions Arguments::distribution(std::string_view key) const {
  return to_distribution(key, value(key));
}

Distributions Arguments::distributions(std::string_view key) const {
  Distributions all;
  for (const Value& item : to_list(key, value(key))) {
    const Distributions one = to_distribution(key, item);
    if (!all.numbers.empty() && one.classes != all.classes) {
      refuse(key, value(key), "entries that all have the same number of outcomes");
    }
    all.classes = one.classes;
    all.numbers.insert(all.numbers.end(), one.numbers.begin(), one.numbers.end());
  }
  return all;
}

double Arguments::level() {
  if (!has("level")) set("level", {.text = fmt::to_string(require_level(setting_.level))});
  return require_level(number("level"));
}

Script Arguments::script() {
  if (!has("source")) set("source", {.text = read_small_file(setting_.folder / text("file"))});
  return {has("file") ? text("file") : "source", text("source")};
}

PoolMember Arguments::nature(std::string_view key) {
  PoolMember member = build_nature(value(key), setting_);
  set(key, parse_spec(member.spec));
  return member;
}

Pool Arguments::natures(std::string_view key) {
  Pool pool;
  Value written{.form = Value::Form::kList};
  for (const Value& item : to_list(key, value(key))) {
    pool.push_back(build_nature(item, setting_));
    written.items.push_back(parse_spec(pool.back().spec));
  }
  require_alike(pool);
  set(key, std::move(written));
  return pool;
}

std::string Arguments::full_spec() const {
  Value call{.form = Value::Form::kCall, .text = std::string(entry_.name)};
  for (const CatalogParameter& parameter : entry_.parameters) {
    if (has(parameter.name)) call.items.push_back(value(parameter.name));
  }
  return write_spec(call);
}

}  // namespace forecheck::catalog
