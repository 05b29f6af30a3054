// Prints one core's peak rate of multiply-adds on doubles, a second: enough independent chains, in
// the widest registers, to keep every unit busy.

#include <chrono>
#include <cstdio>
#include <experimental/simd>

int main(int argc, char** /*argv*/) {
  using Vector = std::experimental::native_simd<double>;
  constexpr int kChains = 12;
  constexpr int kSteps = 100'000'000;
  const Vector half = 0.5 * argc;  // Unknown to the compiler.
  Vector chains[kChains];
  for (int i = 0; i < kChains; ++i) chains[i] = static_cast<double>(i);

  const auto start = std::chrono::steady_clock::now();
  for (int step = 0; step < kSteps; ++step) {
#pragma GCC unroll 12
    for (Vector& chain : chains) chain = chain * half + half;
  }
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

  double sum = 0;
  for (const Vector& chain : chains) sum += std::experimental::reduce(chain);
  std::printf("%g\n", double{kSteps} * kChains * Vector::size() / seconds.count());
  return sum > 0 ? 0 : 1;
}
