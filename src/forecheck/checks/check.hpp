#pragma once

#include "forecheck/checks/figures.hpp"
#include "forecheck/core/random.hpp"
#include "forecheck/core/verdict.hpp"

namespace forecheck {

/// What the papers call a test: a rule that accepts or rejects a record. The same object is run
/// on a file and played in a simulation. It may hold state, so each thread needs its own.
class Check {
 public:
  virtual ~Check() = default;

  [[nodiscard]] virtual Verdict judge(Figures& figures, RandomStream& coins) = 0;
  /// The same decision, where nothing else is wanted. A check may have a quicker way to it.
  [[nodiscard]] virtual bool passes(Figures& figures, RandomStream& coins) {
    return judge(figures, coins).passed;
  }
};

}  // namespace forecheck
