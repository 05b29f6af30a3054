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

// Both read only the numbers in the options, and the pools' names. They throw InputError on an
// impossible size, and Cancelled when asked to stop.

namespace forecheck {

/// Plays all of a cheater's fresh games elsewhere, against the pool or against `also_on`.
using Certify = std::function<attacking::CertificateTally(const Strategy& cheater, bool also_on)>;

/// Builds the cheater of Chung, Lui and Pass, Theorem 10, and judges it on fresh games. `also_on`
/// may be empty.
[[nodiscard]] AttackResult attack_pool(const Factory<Check>& check, const Pool& pool,
                                       const Pool& also_on, const AttackOptions& options,
                                       const Progress& progress = {},
                                       const Certify& elsewhere = {});

/// Builds Sandroni's forecaster, and computes its chance of passing every binary sequence. Empty if
/// the check tosses coins.
[[nodiscard]] std::optional<AttackResult> attack_sequences(const Factory<Check>& check,
                                                           const AttackOptions& options,
                                                           const Progress& progress = {});

}  // namespace forecheck
