#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "forecheck/core/progress.hpp"

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib's name.

namespace forecheck::reading {

/// The bytes of a file or a pipe, unzipped if they are gzip. Faults are thrown as InputError.
class ByteSource {
 public:
  /// The path "-" is standard input. `progress` can stop the wait for a silent pipe.
  ByteSource(const std::string& path, std::string name, Progress progress);
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  ~ByteSource();

  /// Returns less than `size` only at the end.
  [[nodiscard]] std::size_t read(char* out, std::size_t size);

  /// Known after the first read.
  [[nodiscard]] bool is_gzip() const noexcept { return zip_ != nullptr; }
  /// How many bytes there are to read in all; 0 when that is not known.
  [[nodiscard]] std::uint64_t size() const;

 private:
  [[nodiscard]] std::size_t read_raw(char* out, std::size_t size);
  [[nodiscard]] std::size_t read_zipped(char* out, std::size_t size);
  void look_for_gzip();

  std::string name_;
  Progress progress_;
  int descriptor_;
  std::unique_ptr<z_stream_s> zip_;
  std::string ahead_;   ///< The first bytes, until they are served.
  std::string zipped_;  ///< What zlib is reading.
  bool has_begun_ = false;
  bool has_ended_ = false;
  bool is_in_member_ = false;
};

}  // namespace forecheck::reading
