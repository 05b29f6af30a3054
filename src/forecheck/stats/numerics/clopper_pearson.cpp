#include "forecheck/stats/numerics/clopper_pearson.hpp"

#include <boost/math/special_functions/beta.hpp>

namespace forecheck {

double clopper_pearson_lower(std::uint64_t successes, std::uint64_t trials, double error) {
  if (successes == 0) return 0;
  return boost::math::ibeta_inv(static_cast<double>(successes),
                                static_cast<double>(trials - successes + 1), error);
}

double clopper_pearson_upper(std::uint64_t successes, std::uint64_t trials, double error) {
  return 1 - clopper_pearson_lower(trials - successes, trials, error);
}

Interval clopper_pearson(std::uint64_t successes, std::uint64_t trials, double error) {
  return {clopper_pearson_lower(successes, trials, error / 2),
          clopper_pearson_upper(successes, trials, error / 2)};
}

}  // namespace forecheck
