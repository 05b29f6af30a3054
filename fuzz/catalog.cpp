#include "forecheck/catalog/catalog.hpp"

#include "forecheck/catalog/saved_cheater.hpp"
#include "forecheck/catalog/value.hpp"
#include "forecheck/forecasters/base_rate.hpp"
#include "forecheck/game/play.hpp"
#include "forecheck/natures/markov.hpp"
#include "target.hpp"

namespace forecheck::fuzz {

// The first byte picks the kind of thing. The rest is its string.
void try_input(std::string_view input) {
  if (input.empty()) return;
  const std::string_view spec = input.substr(1);
  const std::string written = catalog::write_spec(catalog::parse_spec(spec));
  require(catalog::write_spec(catalog::parse_spec(written)) == written);

  require_self_contained(spec);  // So that no mutation runs a command.
  if (is_slow_by_design(written)) return;
  constexpr std::size_t kDays = 6;
  BaseRate base_rate;
  MarkovNature chain({0.3, 0.6});
  if (input.front() == 'n') {
    const PoolMember nature = make_nature(spec);
    require(make_nature(nature.spec).spec == nature.spec);
    std::ignore = play(*nature.make(), base_rate, kDays * (1 + nature.state_bits), 0, 0);
  } else if (input.front() == 'f') {
    const ForecasterChoice choice = make_forecaster(spec);
    if (choice.make) std::ignore = play(chain, *choice.make(), kDays, 0, 0);
  } else {
    const OwnedRecord record = play(chain, base_rate, kDays, 0, 0);
    Figures figures(record.view());
    RandomStream coins;
    std::ignore = make_check(spec, kDefaultLevel)()->judge(figures, coins);
  }
}

}  // namespace forecheck::fuzz
