#pragma once

#include <cstdio>
#include <functional>
#include <string>
#include <string_view>

namespace forecheck {

/// A kind of file that forecheck writes. One replaces only an empty file or an earlier one of its
/// kind, so that no input is ever overwritten.
struct OutputFile {
  std::string_view noun;
  std::string_view flag;
  std::string_view signature;  ///< Every such file has this among its first 256 bytes.

  [[nodiscard]] bool is_kind_of(const std::string& path) const;

  /// Throws InputError, as write() does. It is worth asking before the work is done.
  void require_place(const std::string& path) const;

  /// The file appears whole or not at all. `fill` may throw std::system_error.
  void write(const std::string& path, const std::function<void(std::FILE*)>& fill) const;
};

}  // namespace forecheck
