#include "forecheck/attack/portfolio/recipe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "forecheck/forecasters/base_rate.hpp"
#include "forecheck/forecasters/climatology.hpp"
#include "forecheck/forecasters/constant.hpp"
#include "forecheck/forecasters/defensive.hpp"
#include "forecheck/forecasters/foster_vohra.hpp"
#include "forecheck/forecasters/majority.hpp"
#include "forecheck/forecasters/persistence.hpp"

namespace forecheck {
namespace {

struct PlainStart {
  std::string_view name;
  std::unique_ptr<Forecaster> (*make)();
  bool hedges;  ///< It tosses coins, and forecasts two outcomes only.
};

template <class Thing>
constexpr PlainStart plain(std::string_view name) {
  return {name, []() -> std::unique_ptr<Forecaster> { return std::make_unique<Thing>(); },
          std::is_base_of_v<Hedger, Thing>};
}

constexpr std::array kPlainStarts = {
    plain<BaseRate>("base_rate"),       plain<Majority>("majority"),
    plain<Persistence>("persistence"),  plain<Climatology>("climatology"),
    plain<FosterVohra>("foster_vohra"), plain<Defensive>("defensive")};

}  // namespace

std::vector<std::string> plain_starts(std::size_t classes, bool with_coins) {
  std::vector<std::string> names;
  for (const PlainStart& start : kPlainStarts) {
    if (!start.hedges || (with_coins && classes == 2)) names.emplace_back(start.name);
  }
  return names;
}

bool Recipe::hedges() const {
  return std::ranges::any_of(kPlainStarts,
                             [&](const auto& one) { return one.hedges && one.name == start; });
}

std::string Recipe::name() const {
  if (bisects()) return "bisector";
  if (steering || steers_misses()) return "steered";
  if (bisection) return "held";
  return padding ? "padded" : start;
}

std::string Recipe::spec(std::string_view bayes) const {
  std::string text(start == kBayesStart ? bayes : start);
  if (constant.size() == 1) text = fmt::format("constant(p={})", constant[0]);
  if (constant.size() > 1) text = fmt::format("constant(p=[{}])", fmt::join(constant, ", "));
  if (steers_misses())
    return fmt::format("steered(of={}, misses={}, pace={})", text, misses->misses, misses->pace);
  if (misses) return fmt::format("rigged(misses={})", misses->misses);
  if (padding) {
    text = fmt::format("padded(of={}, odds={}, power={})", text, padding->odds, padding->power);
  }
  if (bisects()) {
    text = fmt::format("bisector(of={}, slack={}, pull={}, width={}, decimals={})", text,
                       bisection->slack, bisection->pull, bisection->width, bisection->decimals);
  } else if (bisection) {
    text = fmt::format("held(of={}, slack={}, pull={})", text, bisection->slack, bisection->pull);
  }
  if (steering) {
    text = fmt::format("steered(of={}, figure={}, to={}, after={}, pace={})", text,
                       steering->figure, steering->to, steering->after, steering->pace);
  }
  return text;
}

std::vector<std::unique_ptr<Trick>> Recipe::tricks() const {
  std::vector<std::unique_ptr<Trick>> all;
  if (padding) all.push_back(std::make_unique<Padder>(*padding));
  if (bisection) all.push_back(std::make_unique<Bisector>(*bisection));
  if (steering) all.push_back(make_steerer(*steering));
  return all;
}

AmountForecaster Recipe::start_on(const std::vector<double>& levels) const {
  return start == kRiggedStart ? rigged(levels, misses->misses) : amount_decoy(start, levels);
}

std::unique_ptr<Forecaster> Recipe::forecaster() const {
  const auto* const row = std::ranges::find(kPlainStarts, start, &PlainStart::name);
  if (row == kPlainStarts.end() && constant.empty()) return nullptr;
  std::unique_ptr<Forecaster> made =
      constant.empty() ? row->make() : std::make_unique<Constant>(constant);
  for (std::unique_ptr<Trick>& trick : tricks()) {
    made = std::make_unique<Tricked>(std::move(made), std::move(trick));
  }
  return made;
}

}  // namespace forecheck
