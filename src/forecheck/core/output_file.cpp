#include "forecheck/core/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <new>
#include <optional>
#include <random>
#include <system_error>
#include <utility>

#include "forecheck/core/error.hpp"

namespace forecheck {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

[[noreturn]] void refuse(const OutputFile& kind, const std::string& path, const std::string& why) {
  throw InputError(Location{path}, fmt::format("cannot write the {}: {}", kind.noun, why),
                   fmt::format("Give ⟦{}⟧ another path.", kind.flag));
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

void require_success(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

/// A file that is written beside its target, and removed unless it takes the target's place.
class PartialFile {
 public:
  explicit PartialFile(fs::path target) : target_(std::move(target)) {
    std::random_device device;
    path_ = target_.parent_path() / fmt::format("forecheck-{:08x}{:08x}.part", device(), device());
    const bool replaces = stat(target_.c_str(), &earlier_.emplace()) == 0;
    if (!replaces) earlier_.reset();
    // Until it has the earlier file's mode, nobody else may open it.
    const int descriptor =
        open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
    require_success(descriptor >= 0);
    file_ = fdopen(descriptor, "wb");
    if (file_ != nullptr) return;
    close(descriptor);
    unlink(path_.c_str());
    throw std::bad_alloc();
  }
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile() {
    if (file_ != nullptr) std::fclose(file_);
    unlink(path_.c_str());
  }

  [[nodiscard]] std::FILE* file() const noexcept { return file_; }

  /// Its bytes reach the disk before its name does, so a power cut leaves one whole file or other.
  void take_place() {
    require_success(std::fflush(file_) == 0 && std::ferror(file_) == 0);
    if (earlier_) copy_permissions(*earlier_);
    require_success(fsync(fileno(file_)) == 0 || errno == EINVAL);
    require_success(std::fclose(std::exchange(file_, nullptr)) == 0);
    fs::rename(path_, target_);
    // Not every folder can be opened or synced, and the file is whole without that.
    const int folder = open(target_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
  }

 private:
  /// As far as we are allowed. What the earlier file's group could do is given to no other group.
  void copy_permissions(const struct stat& earlier) const {
    const int descriptor = fileno(file_);
    const bool has_group = fchown(descriptor, earlier.st_uid, earlier.st_gid) == 0 ||
                           fchown(descriptor, geteuid(), earlier.st_gid) == 0;
    fchmod(descriptor, earlier.st_mode & (has_group ? 0777U : 0707U));
  }

  fs::path target_;
  fs::path path_;
  std::optional<struct stat> earlier_;
  std::FILE* file_ = nullptr;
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
  const SignalsPutOff put_off;
  try {
    PartialFile partial(fs::weakly_canonical(fs::absolute(path)));
    fill(partial.file());
    partial.take_place();
  } catch (const std::system_error& error) {
    refuse(*this, path, error.code().message());
  }
}

}  // namespace forecheck
