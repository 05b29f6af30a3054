#pragma once

#include <vector>

#include "forecheck/attack/games/arena.hpp"
#include "forecheck/attack/result.hpp"
#include "forecheck/core/diagnostic.hpp"
#include "forecheck/core/progress.hpp"

// What a few hundred games, spread over the pool, can tell. No verdict rests on them.

namespace forecheck::attacking {

/// Throws InputError if the check can judge no game at all. An attack counts only passes, so this
/// warns if the truth's verdicts often mean little.
[[nodiscard]] Diagnostics require_judgeable(const Arena& arena);

/// The cheats that did not reach the certificate, best first.
[[nodiscard]] std::vector<Attacker> sample_also_rans(const Arena& arena,
                                                     const std::vector<Recipe>& recipes,
                                                     const Progress& progress);

[[nodiscard]] Remedies try_remedies(const Arena& arena, const AttackResult& result,
                                    const Progress& progress);

/// On amounts: of the cheats that pass nearly as often as the truth, that with the least size.
[[nodiscard]] std::optional<Cheapest> find_cheapest(const Arena& arena, const AttackResult& result,
                                                    const Progress& progress);

/// Whether each nature plays just as one of the arena's does, however it is written.
[[nodiscard]] std::vector<bool> find_in_pool(const Arena& arena, const Pool& others);

}  // namespace forecheck::attacking
