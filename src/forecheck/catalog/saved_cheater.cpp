#include "forecheck/catalog/saved_cheater.hpp"

#include <utility>

#include "forecheck/attack/cheater.hpp"
#include "forecheck/attack/cheater_file.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/core/error.hpp"

namespace forecheck {
namespace {

Pool pool_of(const Strategy& strategy) {
  Pool pool;
  for (const std::string& spec : strategy.natures) {
    const PoolMember& member = pool.emplace_back(make_nature(spec));
    if (member.make()->classes() != strategy.classes || member.state_bits != strategy.state_bits) {
      throw InputError(member.label + " does not have the cheater's outcomes and state bits", "");
    }
  }
  return pool;
}

}  // namespace

SavedCheater load_cheater(const std::string& path) {
  const auto strategy = std::make_shared<const Strategy>(read_cheater(path));
  try {
    return {
        strategy,
        [strategy, pool = pool_of(*strategy)] { return std::make_unique<Cheater>(strategy, pool); },
        make_check(strategy->check, kDefaultLevel)};
  } catch (const InputError& error) {
    throw InputError(
        Location{path},
        std::string("the cheater is damaged, or needs a newer forecheck: ") + error.what(), "");
  }
}

}  // namespace forecheck
