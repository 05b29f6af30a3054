#include "forecheck/script/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <exception>
#include <system_error>
#include <thread>
#include <utility>

#include "forecheck/core/stopping.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::script {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

[[noreturn]] void fail_to_start(int error) {
  throw ChildFault("could not be started: " + std::generic_category().message(error));
}

void open_pipe(Descriptor& reading, Descriptor& writing) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(errno);
  reading.reset(ends[0]);
  writing.reset(ends[1]);
}

/// A `group` of 0 starts a new one.
pid_t spawn_shell(std::string command, pid_t group, int input, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  // Python ignores these two, and a child that did so too would outlive its pipes.
  sigaddset(&signals, SIGPIPE);
  sigaddset(&signals, SIGXFSZ);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setpgroup(&attributes, group);
  std::string name = "sh";
  std::string flag = "-c";
  const std::array<char*, 4> words = {name.data(), flag.data(), command.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawn(&child, "/bin/sh", &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_to_start(error);
  return child;
}

bool becomes_ready(int descriptor, short event, Clock::time_point deadline) {
  pollfd watched = {descriptor, event, 0};
  for (;; stop_if_asked()) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const int ready = poll(&watched, 1, static_cast<int>(std::clamp(left, 0ms, 100ms).count()));
    if (ready > 0) return true;
    if (ready < 0 ? errno != EINTR : left <= 100ms) return false;
  }
}

bool holds_bytes(const Descriptor& pipe) {
  int count = 0;
  return ioctl(pipe.get(), FIONREAD, &count) == 0 && count > 0;
}

void reap(pid_t process) {
  while (waitpid(process, nullptr, 0) < 0 && errno == EINTR) continue;
}

std::string how_it_ended(std::optional<int> status) {
  if (!status) return "closed its output without answering";
  if (WIFSIGNALED(*status)) return fmt::format("was killed by signal {}", WTERMSIG(*status));
  return fmt::format("exited with status {} without answering", WEXITSTATUS(*status));
}

}  // namespace

void Descriptor::reset(int number) noexcept {
  if (number_ >= 0) close(number_);
  number_ = number;
}

Child::Child(const std::string& command) {
  Descriptor guards_end;
  Descriptor answering_end;
  open_pipe(guards_end, lifeline_);
  open_pipe(unread_requests_, requests_);
  open_pipe(answers_, answering_end);
  guard_ = spawn_shell("trap '' HUP INT TERM; read _; kill -KILL 0", 0, guards_end.get(),
                       guards_end.get());
  try {
    command_ = spawn_shell(command, guard_, unread_requests_.get(), answering_end.get());
  } catch (const ChildFault&) {
    end();
    throw;
  }
}

std::string Child::exchange(std::string_view line, std::chrono::duration<double> timeout) {
  const auto deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(timeout);
  // A surplus line would be taken for this answer, and shift every later one by a day.
  constexpr const char* kUnasked = "wrote a line before it had read the request";
  if (std::exchange(was_asked_, true) && holds_bytes(answers_)) throw ChildFault(kUnasked);
  // A line is shorter than PIPE_BUF, so once there is room it is written whole.
  if (!becomes_ready(requests_.get(), POLLOUT, deadline) ||
      write(requests_.get(), line.data(), line.size()) < 0) {
    throw ChildFault("is not reading its input");
  }
  std::string answer;
  while (answer.find('\n') == std::string::npos) {
    if (answer.size() > kMaxAnswerBytes) {
      throw ChildFault(
          fmt::format("wrote over {} bytes without ending the line", with_commas(kMaxAnswerBytes)));
    }
    if (!becomes_ready(answers_.get(), POLLIN, deadline)) {
      throw ChildFault(fmt::format("did not answer within {} s", timeout.count()));
    }
    std::array<char, 4096> piece;
    const ssize_t count = read(answers_.get(), piece.data(), piece.size());
    if (count <= 0) throw ChildFault(how_it_ended(end()));
    answer.append(piece.data(), count);
  }
  if (answer.find('\n') + 1 < answer.size()) {
    throw ChildFault("answered with more than one line, " + in_quotes(answer));
  }
  if (holds_bytes(unread_requests_)) throw ChildFault(kUnasked);
  answer.pop_back();
  return answer;
}

std::optional<int> Child::end() noexcept {
  if (guard_ == 0) return std::nullopt;
  requests_.reset();  // The end of its input is its cue to leave.
  std::optional<int> status;
  const auto grace = std::uncaught_exceptions() > 0 ? 100ms : 1000ms;  // A stop should be prompt.
  for (const auto last = Clock::now() + grace; command_ != 0 && !status && Clock::now() < last;) {
    int found = 0;
    if (waitpid(command_, &found, WNOHANG) != 0) {
      status = found;
    } else {
      std::this_thread::sleep_for(1ms);
    }
  }
  kill(-guard_, SIGKILL);
  if (command_ != 0 && !status) {
    kill(command_, SIGKILL);  // It may have left the group.
    reap(command_);
  }
  reap(std::exchange(guard_, 0));
  return status;
}

}  // namespace forecheck::script
