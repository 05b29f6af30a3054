#include "forecheck/io/input_stream.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "forecheck/io/limits.hpp"

namespace forecheck::reading {
namespace {

constexpr std::size_t kHeadBytes = 2 * kMaxRowBytes;
constexpr std::size_t kPiece = std::size_t{1} << 16U;  // Small files touch little memory.

struct Signature {
  std::string_view first_bytes;
  const char* kind;
  const char* remedy;
};

struct Conversion {
  std::string text;
  std::size_t bytes_read = 0;
};

Conversion convert(std::string_view bytes, const std::string& from, const char* to) {
  iconv_t converter = iconv_open(to, from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw InputError(fmt::format("⟦--encoding⟧ {} is not a known encoding", in_quotes(from)),
                     "Usual ones are windows-1252, latin1 and utf-16; `iconv -l` lists all.");
  }
  const std::unique_ptr<void, int (*)(iconv_t)> closer(converter, iconv_close);
  constexpr std::size_t kMostGrowth = 4;
  std::string text(kMostGrowth * (bytes.size() + 1), '\0');
  char* in = const_cast<char*>(bytes.data());  // iconv only reads it.
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  // Some encodings hold a letter back, in case an accent follows.
  iconv(converter, nullptr, nullptr, &out, &out_left);
  text.resize(text.size() - out_left);
  return {std::move(text), bytes.size() - in_left};
}

std::string to_utf8(std::string_view bytes, const std::string& encoding, const std::string& file) {
  Conversion done = convert(bytes, encoding, "UTF-8");
  if (done.bytes_read < bytes.size()) {
    const auto row = static_cast<std::uint64_t>(std::ranges::count(done.text, '\n')) + 1;
    throw InputError({file, row}, fmt::format("the text is not valid {}", printable(encoding)),
                     "Name the file's real encoding with ⟦--encoding⟧.");
  }
  return std::move(done.text);
}

void refuse_other_formats(std::string_view head, const std::string& file) {
  constexpr const char* kExport =
      "The forecheck command of the Python package reads it, given by name and with the extra "
      "[arrow]: see docs/python.md. Or export the table as CSV or JSON Lines.";
  constexpr const char* kSave =
      "Save the sheet as CSV, or unpack the archive. The forecheck command of the Python package "
      "reads .xlsx, with the extra [xlsx]: see docs/python.md.";
  constexpr const char* kUtf16 = "Pass ⟦--encoding utf-16⟧.";
  constexpr const char* kGrids =
      "The forecheck command of the Python package reads it, with the extra [netcdf]: see "
      "docs/python.md.";
  constexpr std::array<Signature, 11> kSignatures = {{
      {"CDF\x01", "a NetCDF file", kGrids},
      {"CDF\x02", "a NetCDF file", kGrids},
      {"CDF\x05", "a NetCDF file", kGrids},
      {"\x89HDF", "a NetCDF or HDF5 file", kGrids},
      {"PAR1\x15", "a Parquet file", kExport},
      {"ARROW1", "an Arrow file", kExport},
      {"\xff\xff\xff\xff", "an Arrow stream", kExport},
      {"PK\x03\x04", "a workbook or a zip archive", kSave},
      {"\xd0\xcf\x11\xe0", "a workbook", kSave},
      {"\xff\xfe", "UTF-16 text", kUtf16},
      {"\xfe\xff", "UTF-16 text", kUtf16},
  }};
  for (const auto& [first_bytes, kind, remedy] : kSignatures) {
    if (head.starts_with(first_bytes)) {
      throw InputError(Location{file}, std::string("this is ") + kind + ", not UTF-8 text", remedy);
    }
  }
  constexpr std::size_t kFirstBytes = 16;
  if (head.substr(0, kFirstBytes).find('\0') != std::string_view::npos) {
    throw InputError(Location{file}, "this is not UTF-8 text",
                     "If it is UTF-16, pass ⟦--encoding utf-16le⟧. Otherwise export it as CSV.");
  }
}

std::string name_of_path(const std::string& path) { return path == "-" ? "standard input" : path; }

}  // namespace

bool is_utf8(std::string_view bytes) {
  return std::reduce(bytes.begin(), bytes.end(), std::uint8_t{0}, std::bit_or<std::uint8_t>()) <
             0x80 ||
         convert(bytes, "UTF-8", "UTF-32LE").bytes_read == bytes.size();
}

void require_utf8(const CellGrid& grid, std::size_t width, const char* remedy) {
  if (grid.known_ascii || grid.rows() == 0 || is_utf8(grid.text)) return;
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    if (!is_utf8(grid.cells(row, 0, width - 1)))
      throw ChunkError(grid.lines[row], "", kNotUtf8, remedy);
  }
}

InputStream::InputStream(const std::string& path, const std::string& encoding, bool with_checksum,
                         const std::string& alias, const Progress& progress)
    : name_(alias.empty() ? name_of_path(path) : alias),
      progress_(progress),
      file_(path, name_, progress) {
  if (with_checksum) sum_ = std::make_unique<Sha256>();
  buffered_.reserve(std::min<std::size_t>(file_.size(), kHeadBytes) + 2 * kPiece);
  bool more = buffer_more();
  if (encoding.empty()) {
    refuse_other_formats(buffered_, name_);
  } else {
    while (more) more = buffer_more();
    buffered_ = to_utf8(buffered_, encoding, name_);
  }
  if (!more) buffered_ += '\n';
  size_ = more ? file_.size() : buffered_.size();
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (buffered_.starts_with(kByteOrderMark)) skip(kByteOrderMark.size());
}

std::string_view InputStream::head() const noexcept {
  return std::string_view(buffered_).substr(served_, kHeadBytes);
}

std::string InputStream::take_all() {
  buffered_.reserve(size_ + kHeadBytes);
  while (buffer_more()) progress_.update("reading", 0, 0);
  buffered_.erase(0, std::exchange(served_, 0));
  return std::exchange(buffered_, {});
}

void InputStream::replace_all(std::string text) {
  buffered_ = std::move(text);
  buffered_ += '\n';
  size_ = buffered_.size();
}

std::size_t InputStream::read(char* out, std::size_t size) {
  const std::size_t copied = buffered_.copy(out, size, served_);
  served_ += copied;
  return copied + read_file(out + copied, size - copied);
}

std::optional<Checksum> InputStream::checksum() const {
  if (!sum_) return std::nullopt;
  return Checksum{name_, sum_->hex(), file_.is_gzip()};
}

std::size_t InputStream::read_file(char* out, std::size_t size) {
  const std::size_t count = file_.read(out, size);
  if (sum_) sum_->add({out, count});
  if (count > 0) last_byte_ = out[count - 1];
  return count;
}

bool InputStream::buffer_more() {
  const std::size_t goal = buffered_.size() + kHeadBytes;
  while (buffered_.size() < goal) {
    const std::size_t held = buffered_.size();
    buffered_.resize(held + kPiece);
    const std::size_t count = read_file(buffered_.data() + held, kPiece);
    buffered_.resize(held + count);
    if (count < kPiece) return false;
  }
  return true;
}

}  // namespace forecheck::reading
