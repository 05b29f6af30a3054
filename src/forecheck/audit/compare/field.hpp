#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "forecheck/core/owned_record.hpp"
#include "forecheck/core/panel.hpp"

namespace forecheck {

/// A panel's forecasters, laid out so that any two pair up in time linear in their own rows.
class Field {
 public:
  Field(const Panel& panel, Kind kind);
  Field(const Field&) = delete;
  Field& operator=(const Field&) = delete;
  ~Field() = default;

  /// The rows that both forecast, with the second as the baseline. They are copied into `storage`
  /// unless both forecast every event.
  [[nodiscard]] Record paired(std::size_t first, std::size_t second, OwnedRecord& storage) const;

 private:
  struct Answers {
    std::span<const double> forecasts;  ///< Without gaps.
    std::vector<double> owned;
    std::vector<RowIndex> rows;  ///< Left empty if it is complete.
    bool complete = false;
  };

  [[nodiscard]] Answers answers_of(const ForecastColumn& column) const;

  Record events_;
  std::vector<Answers> answers_;
};

}  // namespace forecheck
