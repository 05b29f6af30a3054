#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/core/thread_scope.hpp"

struct _SHA2_CTX;  // NOLINT(readability-identifier-naming): libmd's name.

namespace forecheck {

/// Names the bytes that a job read.
struct Checksum {
  std::string file;
  std::string sha256;     ///< In hexadecimal, as sha256sum prints it.
  bool unzipped = false;  ///< The file is gzipped, and the sum is of what it holds.

  bool operator==(const Checksum&) const = default;
};

/// The SHA-256 of bytes that come in pieces.
class Sha256 {
 public:
  Sha256();
  Sha256(const Sha256&) = delete;
  Sha256& operator=(const Sha256&) = delete;
  ~Sha256();

  void add(std::string_view bytes);
  [[nodiscard]] std::string hex() const;

 private:
  std::unique_ptr<_SHA2_CTX> state_;
};

/// While it lives, it takes the checksum of each script, pool and cheater that its thread reads.
/// Catalog strings name those files at any depth, so a job has no list of them.
class InputLog {
 public:
  // Both do nothing unless a log is open.
  static void note(const std::string& file, std::string_view bytes);
  static void note_file(const std::string& file);  ///< Passes over a pipe, which it would drain.

  [[nodiscard]] const std::vector<Checksum>& checksums() const noexcept { return checksums_; }

 private:
  void add(Checksum checksum);

  ThreadScope<InputLog> open_{this};
  std::vector<Checksum> checksums_;
};

}  // namespace forecheck
