#include "forecheck/core/names.hpp"
#include "forecheck/screen/traps.hpp"
#include "forecheck/shape/missing_option.hpp"

namespace forecheck::reading {
namespace {

bool holds_fractions(const Chunk& chunk, std::size_t column) {
  constexpr std::size_t kRowsSeen = 200;
  bool has_fraction = false;
  for (std::size_t row = 0; row < std::min(chunk.rows(), kRowsSeen); ++row) {
    const std::string cell = chunk.text(row, column);
    if (chunk.missing().has(cell)) continue;
    const double number = parse_number(cell).value_or(-1);
    if (number < 0 || number > 1) return false;
    has_fraction = has_fraction || (0 < number && number < 1);
  }
  return has_fraction;
}

class HardLabels final : public Lookout {
 public:
  void start_file(const Binding& columns) override { unused_ = columns.unused; }

  void add(const Batch& batch) override {
    for (const std::size_t column : std::exchange(unused_, {})) {
      const std::string& name = batch.chunk.name(column);
      if (!name.empty() && std::ranges::count(fractions_, name) == 0 &&
          holds_fractions(batch.chunk, column))
        fractions_.push_back(name);
    }
  }

  void conclude(Table& table, Recipe& recipe) override {
    bool has_any = false;
    for (const Submission& own : table.submissions) {
      for (const double p : own.forecasts.front()) {
        if (0 < p && p < 1) return;
        has_any = has_any || !std::isnan(p);
      }
    }
    if (!has_any) return;
    const std::string& chosen = recipe.chosen_columns.front();
    table.ledger.warn("hard_labels",
                      "The column {} holds only 0 and 1. If those are predicted labels, name a "
                      "column of probabilities with ⟦--forecast⟧.",
                      name_in_quotes(chosen));
    if (fractions_.empty()) return;
    throw MissingOption(Location{table.files.front()},
                        in_quotes(chosen) + " holds only 0 and 1, so the probabilities may be in " +
                            quoted_list(fractions_),
                        "Name the column to judge.", "forecast", fractions_.front());
  }

 private:
  Columns unused_;
  Names fractions_;
};

}  // namespace

std::unique_ptr<Lookout> look_for_probabilities(const Recipe& recipe) {
  if (recipe.chosen_roles.empty() || recipe.chosen_roles.front() != "forecast") return nullptr;
  // The other usual names say that they hold probabilities.
  const std::string name = loose_name(recipe.chosen_columns.front());
  if (name != "forecast" && name.find("pred") == std::string::npos) return nullptr;
  return std::make_unique<HardLabels>();
}

}  // namespace forecheck::reading
