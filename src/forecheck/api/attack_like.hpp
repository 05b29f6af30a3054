#pragma once

#include "forecheck/attack/result.hpp"
#include "forecheck/checks/check.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/options/games.hpp"
#include "forecheck/screen/read_dataset.hpp"

namespace forecheck {

/// The user's own record, for an attack on outcomes like it.
class OwnRecord {
 public:
  /// Reads `options.like`. Throws InputError unless it is one series of outcomes.
  OwnRecord(const AttackOptions& options, const ReadContext& context);

  /// The same options, with the pool and the days that the record gives.
  [[nodiscard]] AttackOptions resolved(AttackOptions options) const;

  /// Plays the user's forecasters, and the best attacker on the real outcomes.
  void add_to(AttackResult& result, const Factory<Check>& check,
              const Factory<Forecaster>& attacker, const Progress& progress) const;

 private:
  std::string name_;
  bool has_forecasts_ = true;
  Dataset dataset_;
  Likeness likeness_;
};

/// Throws InputError if an option for reading a record is given without one.
void refuse_record_options(const AttackOptions& options);

}  // namespace forecheck
