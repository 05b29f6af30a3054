#pragma once

#include <span>
#include <vector>

// The arithmetic on whole columns, on which a copy spends most of its time.
namespace forecheck::copy {

using Values = std::vector<double>;

[[nodiscard]] double dot(std::span<const double> a, std::span<const double> b) noexcept;
[[nodiscard]] Values times(std::span<const double> a, std::span<const double> b);
void subtract(Values& from, double multiple, std::span<const double> direction) noexcept;

}  // namespace forecheck::copy
