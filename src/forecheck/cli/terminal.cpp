#include "forecheck/cli/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <system_error>

#include "forecheck/report/layout.hpp"

namespace forecheck::cli {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr std::string_view kEraseLine = "\r\x1b[K";
std::atomic<bool> line_is_drawn = false;

/// Safe in a signal handler. There is nowhere to report a failure.
void to_stderr(std::string_view text) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
}

void erase_line() {
  if (line_is_drawn.exchange(false)) to_stderr(kEraseLine);
}

/// Nothing is printed or stored before a job ends, so there is nothing to wait for. Dying of the
/// signal, rather than exiting, lets a shell loop stop too.
void on_interrupt(int signal) {
  erase_line();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void draw(std::string_view stage, std::uint64_t done, std::uint64_t total) {
  static std::mutex guard;
  static Clock::time_point due = Clock::now() + 300ms;
  const std::unique_lock lock(guard, std::try_to_lock);
  if (!lock || Clock::now() < due) return;
  due = Clock::now() + 100ms;
  line_is_drawn = true;
  to_stderr(fmt::format("{}{}...{}", kEraseLine, stage,
                        total == 0 ? "" : fmt::format(" {}%", 100 * done / total)));
}

}  // namespace

Progress terminal_progress() {
  if (isatty(STDERR_FILENO) == 0) return {};
  std::signal(SIGINT, on_interrupt);
  return {.report = draw, .should_stop = {}};
}

bool takes_colour(std::FILE* stream) {
  const auto setting = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  return isatty(fileno(stream)) != 0 && setting("NO_COLOR").empty() && setting("TERM") != "dumb";
}

void print_result(std::string_view text) {
  erase_line();
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return;
  throw InputError("could not write the result: " + std::generic_category().message(errno),
                   "Check where standard output goes.");
}

void print_aside(std::string_view text) {
  erase_line();
  to_stderr(text);
}

void print_warning(std::string_view label, std::string_view message) {
  print_aside(wrapped(message, std::string(label) + ": ")
                  .replace(0, label.size(), styled(label, takes_colour(stderr) ? "1;33" : "")));
}

void print_error(std::string_view message) {
  print_aside(
      fmt::format("{}: {}\n", styled("error", takes_colour(stderr) ? "1;31" : ""), message));
}

}  // namespace forecheck::cli
