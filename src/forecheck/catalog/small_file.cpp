#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "forecheck/catalog/catalog.hpp"
#include "forecheck/catalog/value.hpp"
#include "forecheck/core/checksum.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck {

std::string read_small_file(const std::filesystem::path& path) {
  using catalog::kMaxSpecBytes;
  const Location location{path.string()};
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  constexpr std::size_t kPiece = 1U << 14U;
  std::string text;
  for (std::size_t count = kPiece; file && count == kPiece && text.size() <= kMaxSpecBytes;) {
    const std::size_t held = text.size();
    text.resize(held + kPiece);
    count = std::fread(&text[held], 1, kPiece, file.get());
    text.resize(held + count);
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw InputError(location, "cannot be read: " + std::generic_category().message(errno),
                     "Check the file's name and folder.");
  }
  if (text.size() > kMaxSpecBytes) {
    throw InputError(location, "the file is too long",
                     fmt::format("The limit is {} bytes.", with_commas(kMaxSpecBytes)));
  }
  if (text.find('\0') != std::string::npos) {
    throw InputError(location, "this is not UTF-8 text", "Save it as plain text, in UTF-8.");
  }
  InputLog::note(path.string(), text);
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

}  // namespace forecheck
