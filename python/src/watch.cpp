#include "watch.hpp"

namespace forecheck::python {
namespace {

std::atomic<unsigned> interrupts = 0;
std::atomic<std::thread::id> exiting_thread;

void note_interrupt(int /*signal*/) {
  PyErr_SetInterrupt();
  ++interrupts;
}

}  // namespace

Watch::Watch(nb::handle host) : host_(host), earlier_interrupts_(interrupts) {
  if (!nb::cast<bool>(host.attr("is_stopped_by_ctrl_c")())) return;
  struct sigaction action = {};
  action.sa_handler = note_interrupt;
  action.sa_flags = SA_ONSTACK;  // As Python's own.
  sigaction(SIGINT, &action, &outer_handler_.emplace());
}

Watch::~Watch() {
  struct sigaction now = {};
  if (!outer_handler_ || sigaction(SIGINT, nullptr, &now) != 0) return;
  if (now.sa_handler == note_interrupt) sigaction(SIGINT, &*outer_handler_, nullptr);
}

void Watch::stop_other_threads() { exiting_thread = std::this_thread::get_id(); }

void Watch::visit_python(Clock::time_point& due, const std::function<void()>& visit) {
  if (std::this_thread::get_id() != caller_ || has_raised_ || Clock::now() < due) return;
  const nb::gil_scoped_acquire gil;
  try {
    visit();
  } catch (const nb::python_error&) {
    raised_ = std::current_exception();
    has_raised_ = true;
  }
  due = Clock::now() + std::chrono::milliseconds(100);
}

bool Watch::is_interrupted() const { return outer_handler_ && interrupts != earlier_interrupts_; }

bool Watch::should_stop() {
  const std::thread::id exiting = exiting_thread;
  if (exiting != std::thread::id() && exiting != caller_) return true;
  visit_python(signals_due_, [] {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  });
  return has_raised_ || is_interrupted();
}

Progress Watch::progress() {
  const auto report = [this](std::string_view stage, std::uint64_t done, std::uint64_t total) {
    const auto show = [&] { host_.attr("show_progress")(to_bytes(stage), done, total); };
    visit_python(progress_due_, std::cref(show));
    if (has_raised_) throw Cancelled();
  };
  return {.report = report, .should_stop = [this] { return should_stop(); }};
}

void Watch::raise_cause() const {
  if (raised_) std::rethrow_exception(raised_);
  // SystemExit ends a thread without a word.
  if (PyErr_CheckSignals() == 0) {
    PyErr_SetNone(is_interrupted() ? PyExc_KeyboardInterrupt : PyExc_SystemExit);
  }
  throw nb::python_error();
}

}  // namespace forecheck::python
