#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/core/forecaster.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/hardness/bits.hpp"

// Section 3 of Fortnow and Vohra. A check that can run some forecasters builds the one sequence
// that they least expect, and fails whoever did not expect it.

namespace forecheck::hardness {

inline constexpr std::size_t kMostDiagonalDays = 40'000;
inline constexpr std::size_t kMostTapes = 4096;

/// The forecasters that a sequence is built against. One that is listed twice gets two coin tapes,
/// and no tape is one that a game uses.
using Rivals = std::vector<Factory<Forecaster>>;

/// Lemma 2. Days go to rivals 1; 1, 2; 1, 2, 3; ..., and each is the outcome that its rival thinks
/// less likely. A lone rival has every day, which is Lemma 1.
[[nodiscard]] Bits diagonal_by_turns(const Rivals& rivals, std::size_t days, std::uint64_t seed = 0,
                                     const Progress& progress = {});

/// Each day at least halves the rivals' total mass. It replaces the paper's rule for randomized
/// forecasters, which overlooks that one coin can decide many days.
[[nodiscard]] Bits diagonal_by_mixture(const Rivals& rivals, std::size_t days,
                                       std::uint64_t seed = 0, const Progress& progress = {});

/// Once every sampled tape fails on a mixture's sequence, fresh coins pass it with at most this
/// probability, except with chance `doubt`: a union bound over the 2^days sequences.
[[nodiscard]] double fresh_tape_bound(std::size_t days, std::size_t tapes, double doubt);

/// Theorem 2: turns among all clocked machines. Each length's sequence extends the last.
[[nodiscard]] Bits diagonal_of_machines(std::size_t days, const Progress& progress = {});

/// The pair of a program and a clock whose number, from 1, is 2^clock (2 program + 1). On day t it
/// may run 2^clock t steps, and it says 1/2 if they run out. It is not told the horizon.
[[nodiscard]] Factory<Forecaster> clocked_machine(std::size_t number);
[[nodiscard]] std::string clocked_machine_label(std::size_t number);

/// The first day on which 2^-day is below `mass`.
[[nodiscard]] std::size_t halvings_below(double mass);

/// The day by which the rival in this place, from 1, has had turns enough to fail.
[[nodiscard]] std::size_t turns_bound(std::size_t place, double epsilon);

/// Fails exactly when the outcomes are the sequence for their length and their mass is below
/// epsilon.
[[nodiscard]] std::unique_ptr<Check> diagonal_check(std::function<Bits(std::size_t days)> sequence,
                                                    double epsilon);

}  // namespace forecheck::hardness
