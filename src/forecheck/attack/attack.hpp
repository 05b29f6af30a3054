#pragma once

#include <functional>
#include <optional>

#include "forecheck/attack/certificate.hpp"
#include "forecheck/attack/result.hpp"
#include "forecheck/checks/check.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/natures/pool.hpp"
#include "forecheck/options/games.hpp"

// The attacks build nothing from the options' strings. They throw InputError on an impossible size
// or a check that can judge no game, and Cancelled when asked to stop.

namespace forecheck {

/// Plays a heat of the finalists' fresh games elsewhere, against the pool or against `also_on`.
using Certify = std::function<attacking::CertificateTally(
    const attacking::Finalists& finalists, bool also_on, const attacking::Heat& heat)>;

/// Builds the cheater of Chung, Lui and Pass, Theorem 10, tunes the other cheats, and judges the
/// best on fresh games. `also_on` may be empty.
[[nodiscard]] AttackResult attack_pool(const Factory<Check>& check, const Pool& pool,
                                       const Pool& also_on, const AttackOptions& options,
                                       const Progress& progress = {},
                                       const Certify& elsewhere = {});

/// Builds Sandroni's forecaster, tunes the other cheats, and computes the chances of passing every
/// binary sequence. Empty if the check tosses coins.
[[nodiscard]] std::optional<AttackResult> attack_sequences(const Factory<Check>& check,
                                                           const AttackOptions& options,
                                                           const Progress& progress = {});

/// The best attacker, in the form that is saved.
[[nodiscard]] Strategy strategy_of_best(const AttackResult& result);

}  // namespace forecheck
