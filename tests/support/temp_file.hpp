#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>

namespace forecheck {

/// A file with a chosen name and contents, in a folder of its own that is removed with it.
class TempFile {
 public:
  TempFile(std::string_view name, std::string_view contents)
      : folder_((std::filesystem::temp_directory_path() / "forecheck-XXXXXX").string()) {
    if (mkdtemp(folder_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), folder_);
    }
    path_ = folder_ + "/" + std::string(name);
    std::ofstream(path_, std::ios::binary) << contents;
  }
  TempFile(const TempFile&) = delete;
  TempFile& operator=(const TempFile&) = delete;
  ~TempFile() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] const std::string& path() const noexcept { return path_; }
  [[nodiscard]] const std::string& folder() const noexcept { return folder_; }

 private:
  std::string folder_;
  std::string path_;
};

}  // namespace forecheck
