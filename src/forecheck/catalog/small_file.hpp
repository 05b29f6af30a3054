#pragma once

#include <filesystem>
#include <string>

namespace forecheck::catalog {

/// A small text file, without its byte-order mark. Throws InputError if it cannot be read.
[[nodiscard]] std::string read_small_file(const std::filesystem::path& path);

}  // namespace forecheck::catalog
