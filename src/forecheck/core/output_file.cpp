#include "forecheck/core/output_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <memory>
#include <mutex>
#include <system_error>

#include "forecheck/core/error.hpp"

namespace forecheck {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

[[noreturn]] void refuse(const OutputFile& kind, const std::string& path, const std::string& why) {
  throw InputError(Location{path}, fmt::format("cannot write the {}: {}", kind.noun, why),
                   fmt::format("Give {} another path.", kind.flag));
}

/// While it lives, the signals that would end the process wait, so that no partial file is left.
/// Blocking them would not do: another thread would take them.
class SignalsPutOff {
 public:
  SignalsPutOff() {
    struct sigaction note = {};
    note.sa_handler = [](int signal) { caught = signal; };
    note.sa_flags = SA_RESTART;
    for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &note, &before_[i]);
  }
  SignalsPutOff(const SignalsPutOff&) = delete;
  SignalsPutOff& operator=(const SignalsPutOff&) = delete;
  ~SignalsPutOff() {
    for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &before_[i], nullptr);
    if (const int signal = caught.exchange(0)) std::raise(signal);
  }

 private:
  static constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
  static inline std::mutex one_at_a_time;
  static inline std::atomic<int> caught = 0;
  std::scoped_lock<std::mutex> lock_{one_at_a_time};
  std::array<struct sigaction, kSignals.size()> before_{};
};

}  // namespace

bool OutputFile::is_kind_of(const std::string& path) const {
  std::string head(256, '\0');
  std::ifstream(path).read(head.data(), static_cast<std::streamsize>(head.size()));
  return head.find(signature) != std::string::npos;
}

void OutputFile::require_place(const std::string& path) const {
  if (path.starts_with('-')) refuse(*this, path, "that is not the name of a file");
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  if (error) refuse(*this, path, error.message());
  if (access((target.parent_path() / ".").c_str(), W_OK) != 0) refuse(*this, path, last_error());
  if (!fs::exists(target)) return;
  if (!fs::is_regular_file(target)) refuse(*this, path, "it is not an ordinary file");
  if (!fs::is_empty(target) && !is_kind_of(path)) {
    refuse(*this, path, fmt::format("the file exists, and is not an earlier {}", noun));
  }
}

void OutputFile::write(const std::string& path, const std::function<void(std::FILE*)>& fill) const {
  require_place(path);
  const std::string target = fs::weakly_canonical(fs::absolute(path));
  const SignalsPutOff put_off;
  const std::string partial = fmt::format("{}.{}.part", target, getpid());
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(partial.c_str(), "wbx"),
                                                       std::fclose);
  if (!file) refuse(*this, path, last_error());
  try {
    fill(file.get());
    if (std::fclose(file.release()) != 0) throw std::system_error(errno, std::generic_category());
    fs::rename(partial, target);
  } catch (const std::system_error& error) {
    std::remove(partial.c_str());
    refuse(*this, path, error.code().message());
  }
}

}  // namespace forecheck
