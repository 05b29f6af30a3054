#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace forecheck::script {

inline constexpr std::size_t kMaxAnswerBytes = std::size_t{1} << 16U;

/// How a child let us down, as the end of a sentence about it.
class ChildFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Descriptor {
 public:
  explicit Descriptor(int number = -1) noexcept : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  [[nodiscard]] int get() const noexcept { return number_; }
  void reset(int number = -1) noexcept;

 private:
  int number_;
};

/// A shell command that answers each line with a line. Its standard error is ours.
///
/// It runs in a process group of its own, with a guard that kills the group when a pipe from this
/// process closes. So what it started ends with this object, and also if we die of any signal.
class Child {
 public:
  explicit Child(const std::string& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { end(); }

  /// Throws ChildFault unless exactly one line comes back in time.
  [[nodiscard]] std::string exchange(std::string_view line, std::chrono::duration<double> timeout);

 private:
  /// Returns the command's wait status, if it ended by itself.
  std::optional<int> end() noexcept;

  Descriptor lifeline_;
  Descriptor requests_;
  Descriptor unread_requests_;  ///< Held so that writing to a dead child cannot raise SIGPIPE.
  Descriptor answers_;
  pid_t guard_ = 0;
  pid_t command_ = 0;
  bool was_asked_ = false;
};

}  // namespace forecheck::script
