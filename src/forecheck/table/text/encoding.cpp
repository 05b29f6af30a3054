#include "forecheck/table/text/encoding.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <memory>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::table {
namespace {

struct Conversion {
  std::string text;
  std::size_t bytes_read = 0;
};

Conversion convert(std::string_view bytes, const std::string& from, const char* to) {
  iconv_t converter = iconv_open(to, from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw InputError(fmt::format("--encoding {} is not a known encoding", in_quotes(from)),
                     "Usual ones are windows-1252, latin1 and utf-16; `iconv -l` lists all.");
  }
  const std::unique_ptr<void, int (*)(iconv_t)> closer(converter, iconv_close);
  constexpr std::size_t kMostGrowth = 4;
  std::string text(kMostGrowth * bytes.size(), '\0');
  char* in = const_cast<char*>(bytes.data());  // iconv only reads it.
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  text.resize(text.size() - out_left);
  return {std::move(text), bytes.size() - in_left};
}

}  // namespace

std::string to_utf8(std::string_view bytes, const std::string& encoding, const std::string& file) {
  Conversion done = convert(bytes, encoding, "UTF-8");
  if (done.bytes_read < bytes.size()) {
    const auto row = static_cast<std::uint64_t>(std::ranges::count(done.text, '\n')) + 1;
    throw InputError({file, row}, fmt::format("the text is not valid {}", printable(encoding)),
                     "Name the file's real encoding with --encoding.");
  }
  return std::move(done.text);
}

std::size_t valid_utf8_bytes(std::string_view bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) {
    return bytes.size();
  }
  return convert(bytes, "UTF-8", "UTF-32LE").bytes_read;
}

}  // namespace forecheck::table
