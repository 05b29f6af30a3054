#include "forecheck/hardness/factoring/factorer.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>

#include "forecheck/core/arguments.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

// Last, since they define macros with everyday names.
#include <flint/fmpz.h>
#include <flint/fmpz_factor.h>

// FLINT's sieve cannot be interrupted, writes a file in the working directory, and crashes if it
// cannot. So it runs in a worker process, in a folder of its own. A warden process owns both, and
// removes them when its line to us closes, which happens however this process ends.

namespace forecheck::hardness {
namespace {

Factors factor_here(Integer number) {
  // FLINT would prove a last factor prime, which is slow for a large one.
  constexpr unsigned long kSmall = 1U << 16U;
  Factors factors;
  for (unsigned long divisor = 2; divisor < kSmall && !number.fits_ulong_p(); ++divisor) {
    for (; number % divisor == 0; number /= divisor) factors.emplace_back(divisor);
  }
  if (is_prime(number)) {
    factors.push_back(number);
    return factors;
  }
  fmpz_t value;
  fmpz_factor_t found;
  fmpz_init(value);
  fmpz_set_mpz(value, number.get_mpz_t());
  fmpz_factor_init(found);
  fmpz_factor(found, value);
  for (slong i = 0; i < found->num; ++i) {
    Integer prime;
    fmpz_get_mpz(prime.get_mpz_t(), found->p + i);
    factors.insert(factors.end(), found->exp[i], prime);
  }
  fmpz_factor_clear(found);
  fmpz_clear(value);
  std::ranges::sort(factors, std::less<>());
  return factors;
}

/// The children's end of the line, and all that they keep open.
constexpr int kLine = STDIN_FILENO;

/// Sends the factors, a space after each, and then a line break.
[[noreturn]] void work(const Integer& number, const std::string& folder) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (chdir(folder.c_str()) != 0) _exit(1);
  std::string reply;
  for (const Integer& prime : factor_here(number)) reply += prime.get_str() + ' ';
  reply += '\n';
  _exit(write(kLine, reply.data(), reply.size()) < 0 ? 1 : 0);
}

/// Exits with the errno of what went wrong, or 0.
[[noreturn]] void ward(const Integer& number, std::string folder, int line) noexcept {
  setsid();  // Out of reach of Ctrl-C and hang-ups. The caller has blocked all other signals.
  dup2(line, kLine);
  closefrom(kLine + 1);
  std::array<int, 2> alive{};  // Only the worker keeps the second end, so the first sees it exit.
  if (pipe(alive.data()) != 0 || mkdtemp(folder.data()) == nullptr) _exit(errno);
  const pid_t worker = fork();
  if (worker == 0) work(number, folder);
  const int failure = worker < 0 ? errno : 0;
  close(alive[1]);
  if (worker > 0) {
    std::array<pollfd, 2> ends = {{{kLine, POLLIN, 0}, {alive[0], POLLIN, 0}}};
    poll(ends.data(), ends.size(), -1);
    kill(worker, SIGKILL);
    waitpid(worker, nullptr, 0);
  }
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
  _exit(failure);
}

class Warden {
 public:
  Warden(const Integer& number, const std::string& folder) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      throw std::system_error(errno, std::generic_category(), "could not start factoring");
    }
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    process_ = fork();
    if (process_ == 0) ward(number, folder + "/forecheck-sieve-XXXXXX", ends[1]);
    const int failure = errno;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    close(ends[1]);
    line_ = ends[0];
    if (process_ > 0) return;
    close(line_);
    throw std::system_error(failure, std::generic_category(), "could not start factoring");
  }
  Warden(const Warden&) = delete;
  Warden& operator=(const Warden&) = delete;
  ~Warden() {
    if (process_ > 0) dismiss();
  }

  /// Waits a moment for more of the reply. Returns false once there is no more to come.
  bool receive(std::string& reply) const {
    constexpr int kMilliseconds = 20;
    pollfd end = {line_, POLLIN, 0};
    if (poll(&end, 1, kMilliseconds) <= 0) return true;
    std::array<char, 4096> buffer{};
    const ssize_t size = read(line_, buffer.data(), buffer.size());
    if (size > 0) reply.append(buffer.data(), size);
    return size > 0;
  }

  /// Waits until the worker and its folder are gone, and returns the warden's errno.
  int dismiss() noexcept {
    shutdown(line_, SHUT_RDWR);
    close(line_);
    int status = 0;
    while (waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
    process_ = 0;
    return WEXITSTATUS(status);
  }

 private:
  pid_t process_ = 0;
  int line_ = -1;
};

std::optional<Factors> factor_apart(const Integer& number, double seconds,
                                    const Progress& progress) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
  const char* const chosen = std::getenv("TMPDIR");
  const std::string folder = std::filesystem::absolute(chosen && *chosen ? chosen : P_tmpdir);
  Warden warden(number, folder);
  std::string reply;
  while (warden.receive(reply)) {
    progress.update("factoring", 0, 0);
    if (Clock::now() > deadline) return std::nullopt;
  }
  const int failure = warden.dismiss();
  if (!reply.ends_with('\n')) {
    throw InputError("the sieve could not run in " + printable(folder) + ": " +
                         (failure == 0 ? "it crashed" : std::generic_category().message(failure)),
                     "Set TMPDIR to a folder that you can write to, with room in it.");
  }
  Factors factors;
  for (std::size_t at = 0; reply[at] != '\n'; at = reply.find(' ', at) + 1) {
    factors.emplace_back(reply.substr(at, reply.find(' ', at) - at));
  }
  return factors;
}

}  // namespace

Factorer::Factorer(double seconds, Progress progress)
    : seconds_(require_between("the deadline in seconds", seconds, 0.001, 1e6)),
      progress_(std::move(progress)) {}

std::optional<Factors> Factorer::factor(const Integer& number) {
  if (number.fits_ulong_p()) return factor_here(number);  // In microseconds, without the sieve.
  const std::scoped_lock lock(guard_);
  if (number != last_number_) {
    last_factors_ = factor_apart(number, seconds_, progress_);
    last_number_ = number;
  }
  return last_factors_;
}

}  // namespace forecheck::hardness
