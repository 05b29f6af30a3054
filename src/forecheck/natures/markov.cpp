#include "forecheck/natures/markov.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "forecheck/core/arguments.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck {

MarkovNature::MarkovNature(std::vector<double> table, std::size_t classes)
    : table_(std::move(table)), classes_(classes) {
  require_between("the number of outcomes", static_cast<double>(classes), 2, kMaxClasses);
  const std::size_t width = forecast_width(classes);
  while (contexts_ * width < table_.size()) contexts_ *= classes;
  if (contexts_ * width != table_.size()) {
    throw InputError(fmt::format("a Markov chain on {} outcomes cannot have {} probabilities",
                                 classes, table_.size()),
                     fmt::format("Give {} for each history of its order: {} in all, for example.",
                                 count_of(width, "number"), contexts_ * width));
  }
  for (std::size_t context = 0; context < contexts_; ++context) {
    require_distribution("p", std::span(table_).subspan(context * width, width));
  }
}

void MarkovNature::distribution_at(std::size_t /*horizon*/, std::size_t /*day*/,
                                   std::size_t context, std::span<double> next) const {
  std::copy_n(&table_[context * next.size()], next.size(), next.begin());
}

}  // namespace forecheck
