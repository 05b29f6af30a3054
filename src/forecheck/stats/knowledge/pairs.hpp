#pragma once

#include "forecheck/stats/knowledge/copy.hpp"
#include "forecheck/stats/knowledge/copy_test.hpp"

namespace forecheck::copy {

/// Gathers the evidence of each pair of a signal and an outcome.
class Pairs {
 public:
  Pairs(const Trial& trial, bool describes) : trial_(&trial), describes_(describes) {}

  void add(const Copy& copy, const PublicView& view, const Signal& signal, Association found,
           double sign, bool is_spread);
  [[nodiscard]] CopyEvidence evidence() &&;

 private:
  void describe(const Copy& copy, const Signal& signal);

  const Trial* trial_;
  bool describes_;
  Values log_e_;
  CopyEvidence best_;
};

}  // namespace forecheck::copy
