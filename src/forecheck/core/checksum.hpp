#pragma once

#include <memory>
#include <string>
#include <string_view>

struct _SHA2_CTX;  // NOLINT(readability-identifier-naming): libmd's name.

namespace forecheck {

/// Names the bytes that a job read.
struct Checksum {
  std::string file;
  std::string sha256;     ///< In hexadecimal, as sha256sum prints it.
  bool unzipped = false;  ///< The file is gzipped, and the sum is of what it holds.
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

}  // namespace forecheck
