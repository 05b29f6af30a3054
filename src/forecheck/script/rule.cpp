#include "forecheck/script/rule.hpp"

#include <fmt/core.h>
#include <lua.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <new>
#include <string_view>
#include <utility>

#include "forecheck/core/classic_locale.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck {
namespace {

constexpr std::size_t kMaxRuleBytes = 10'000;
constexpr const char* kHowToWrite =
    "Compare figures with < <= > >= == ~= and join with and, or, not, as in "
    "'ece < 0.05 and spiegelhalter_p > 0.05'.";

constexpr auto kWords = std::to_array<std::string_view>(
    {"and", "or", "not", "true", "false", "math.abs", "math.ceil", "math.exp", "math.floor",
     "math.huge", "math.log", "math.max", "math.min", "math.sqrt"});

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
}

bool is_number(std::string_view word) {
  if (word.starts_with('.')) word.remove_prefix(1);
  return !word.empty() && std::isdigit(static_cast<unsigned char>(word.front())) != 0;
}

std::string vocabulary() {
  return fmt::format("The figures are {}. The other words are {}.",
                     join_names(figure_table(), &FigureInfo::name),
                     join({kWords.begin(), kWords.end()}, ", "));
}

/// In Lua a number is true, so such a figure would be ignored.
bool is_bare_operand(std::string_view before, std::string_view after) {
  const auto is_logic = [](std::string_view word) {
    return word == "and" || word == "or" || word == "not";
  };
  return (is_logic(before) || before.empty() || before == "(") &&
         (is_logic(after) || after.empty() || after == ")") &&
         (is_logic(before) || is_logic(after));
}

/// Lua's message, less the line number of a one-line chunk.
std::string complaint(lua_State* lua) {
  const std::string_view message = lua_tostring(lua, -1);
  const std::size_t colon = message.starts_with("rule:") ? message.find(": ") : std::string::npos;
  return printable(colon == std::string::npos ? message : message.substr(colon + 2));
}

}  // namespace

RuleCheck::RuleCheck(std::string expression)
    : expression_(std::move(expression)), lua_(luaL_newstate(), lua_close) {
  if (!lua_) throw std::bad_alloc();
  if (expression_.size() > kMaxRuleBytes) {
    refuse("is too long", fmt::format("The limit is {} bytes. Put a longer check in a script: "
                                      "⟦--check lua(file=...)⟧.",
                                      with_commas(kMaxRuleBytes)));
  }
  const ClassicLocale locale;
  find_figures();
  std::string chunk = "local _";
  for (const FigureInfo* figure : named_) chunk += fmt::format(", {}", figure->name);
  chunk += " = nil, ... return " + expression_;
  lua_State* lua = lua_.get();
  luaL_requiref(lua, "math", luaopen_math, 1);
  lua_settop(lua, 0);
  luaL_checkstack(lua, static_cast<int>(named_.size()) + LUA_MINSTACK, nullptr);
  if (luaL_loadbufferx(lua, chunk.data(), chunk.size(), "=rule", "t") != LUA_OK) {
    refuse("cannot be read: " + complaint(lua), kHowToWrite);
  }
  values_.assign(named_.size(), 0.5);
  std::ignore = evaluate();  // Most rules that are not conditions show it on any figures.
}

void RuleCheck::find_figures() {
  constexpr std::string_view kSymbols = " \t\r\n<>=~+-*/^%(),";
  const std::string_view text = expression_;
  if (text.find("--") != std::string_view::npos) {
    refuse("holds --, after which Lua would ignore the rest", "For a double minus, write - -.");
  }
  std::vector<std::string_view> tokens = {""};
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    while (at < text.size() && is_word_character(text[at])) ++at;
    if (at == start && kSymbols.find(text[at]) == std::string_view::npos) {
      refuse("cannot be read at " + in_quotes(text.substr(start)), kHowToWrite);
    }
    if (at == start) ++at;
    if (std::isspace(text[start]) == 0) tokens.push_back(text.substr(start, at - start));
  }
  tokens.emplace_back();
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    const std::string_view word = tokens[i];
    if (!is_word_character(word.front()) || is_number(word) || std::ranges::count(kWords, word) > 0)
      continue;
    const FigureInfo* figure = find_figure(word);
    if (figure == nullptr) refuse("names " + in_quotes(word) + ", which is unknown", vocabulary());
    if (is_bare_operand(tokens[i - 1], tokens[i + 1])) {
      refuse(fmt::format("compares {} with nothing", word), kHowToWrite);
    }
    if (std::ranges::find(named_, figure) == named_.end()) named_.push_back(figure);
  }
}

bool RuleCheck::evaluate() {
  lua_State* lua = lua_.get();
  lua_settop(lua, 1);
  lua_pushvalue(lua, 1);
  for (const double value : values_) lua_pushnumber(lua, value);
  if (lua_pcall(lua, static_cast<int>(values_.size()), LUA_MULTRET, 0) != LUA_OK) {
    refuse("cannot be evaluated: " + complaint(lua), kHowToWrite);
  }
  if (lua_gettop(lua) != 2 || !lua_isboolean(lua, 2)) refuse("is not true or false", kHowToWrite);
  return lua_toboolean(lua, 2) != 0;
}

Verdict RuleCheck::judge(Figures& figures, RandomStream& /*coins*/) {
  for (std::size_t i = 0; i < named_.size(); ++i) {
    const std::optional<double> value = named_[i]->of(figures);
    if (!value || std::isnan(*value)) return {.threshold = 1, .meaning = named_[i]->when_undefined};
    values_[i] = *value;
  }
  Verdict verdict = yes_or_no(evaluate(), "Met your rule.");
  verdict.rough = std::ranges::any_of(named_, [&](const FigureInfo* figure) {
    return figure->is_rough != nullptr && figure->is_rough(figures);
  });
  return verdict;
}

void RuleCheck::refuse(const std::string& problem, const std::string& remedy) const {
  throw InputError(fmt::format("the rule {} {}", in_quotes(expression_), problem), remedy);
}

}  // namespace forecheck
