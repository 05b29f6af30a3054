#include "forecheck/core/stopping.hpp"

#include <utility>

#include "forecheck/core/error.hpp"

namespace forecheck {
namespace {

thread_local const StopScope::Question* stop_question = nullptr;

}  // namespace

StopScope::StopScope(const Question* should_stop) noexcept
    : outer_(std::exchange(stop_question, should_stop)) {}

StopScope::~StopScope() { stop_question = outer_; }

const StopScope::Question* StopScope::current() noexcept { return stop_question; }

void stop_if_asked() {
  if (stop_question != nullptr && *stop_question && (*stop_question)()) throw Cancelled();
}

}  // namespace forecheck
