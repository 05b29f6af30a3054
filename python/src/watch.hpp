#pragma once

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <exception>
#include <optional>
#include <thread>

#include "forecheck/core/progress.hpp"
#include "host.hpp"

namespace forecheck::python {

/// Shows one job's progress, and stops it on a signal or when Python exits. Make and destroy it
/// with the GIL, on the thread that calls the job.
///
/// That thread lets Python handle signals ten times a second. But it may be asleep, waiting for
/// another, so a Ctrl-C that is sure to raise KeyboardInterrupt is also noted for every thread.
class Watch {
 public:
  explicit Watch(nb::handle host);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  [[nodiscard]] Progress progress();

  /// Throws what Python should see in place of Cancelled. It needs the GIL.
  [[noreturn]] void raise_cause() const;

  /// Stops every job but those that this thread calls, from now on.
  static void stop_other_threads();

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] bool should_stop();
  [[nodiscard]] bool is_interrupted() const;
  /// Calls into Python, if this is the calling thread and the time is due.
  void visit_python(Clock::time_point& due, const std::function<void()>& visit);

  nb::handle host_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::optional<struct sigaction> outer_handler_;
  unsigned earlier_interrupts_;
  Clock::time_point signals_due_;
  Clock::time_point progress_due_;
  std::exception_ptr raised_;
  std::atomic<bool> has_raised_ = false;
};

}  // namespace forecheck::python
