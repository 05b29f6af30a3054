#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "forecheck/catalog/tables.hpp"

namespace forecheck {
namespace {

using catalog::Arguments;

std::string as_percent(double chance) { return fmt::format("{:.3g}%", 100 * chance); }

std::string range_in_words(const std::vector<double>& chances) {
  const auto [low, high] = std::ranges::minmax(chances);
  return fmt::format("from {} to {}", as_percent(low), as_percent(high));
}

std::string in_spells(const Arguments& a) {
  return a.number("persistence") > 0 ? ", in spells" : "";
}

std::string table_in_words(std::string_view name, const std::vector<double>& p) {
  if (p.size() == 1) return "a steady rate of " + as_percent(p[0]);
  if (name == "periodic") {
    return fmt::format("a cycle of {} days, with rates {}", p.size(), range_in_words(p));
  }
  if (p.size() == 2) {
    return fmt::format("a rate of {} after an event, and {} after none", as_percent(p[1]),
                       as_percent(p[0]));
  }
  return fmt::format("rates {}, set by the last {:.0f} outcomes", range_in_words(p),
                     std::log2(p.size()));
}

}  // namespace

std::string nature_in_words(std::string_view full_spec, const Levels& levels) {
  if (!levels.empty()) return catalog::amounts_in_words(*make_nature(full_spec, levels).amounts);
  const catalog::Value call = catalog::parse_spec(full_spec);
  const std::string& name = call.text;
  const auto* const row = catalog::find_row(catalog::nature_table(), name);
  if (row == nullptr) return "";
  const catalog::Setting setting;
  const Arguments a(row->entry, call, setting);
  if (name == "iid" || name == "markov" || name == "periodic") {
    const catalog::Distributions p = name == "iid" ? a.distribution("p") : a.distributions("p");
    return p.classes == 2 ? table_in_words(name, p.numbers) : "";
  }
  if (name == "seasonal") {
    const double mean = a.number("mean");
    return fmt::format("a rate that swings {} every {:.0f} days{}",
                       range_in_words({mean - a.number("amplitude"), mean + a.number("amplitude")}),
                       a.number("period"), in_spells(a));
  }
  if (name == "changepoint") {
    return fmt::format("a rate that jumps from {} to {} after {} of the days{}",
                       as_percent(a.number("before")), as_percent(a.number("after")),
                       as_percent(a.number("at")), in_spells(a));
  }
  if (name != "hidden") return "";
  return fmt::format("rates {} that only the truth knows", range_in_words(a.numbers("between")));
}

}  // namespace forecheck
