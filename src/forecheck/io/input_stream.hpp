#pragma once

#include <optional>

#include "forecheck/core/checksum.hpp"
#include "forecheck/io/byte_source.hpp"
#include "forecheck/io/cell_grid.hpp"

namespace forecheck::reading {

inline constexpr const char* kNotUtf8 = "the text is not valid UTF-8";
inline constexpr const char* kNameTheEncoding =
    "Name the file's encoding, for example ⟦--encoding windows-1252⟧.";

[[nodiscard]] bool is_utf8(std::string_view bytes);

/// Throws ChunkError for the first row of `width` cells that is not UTF-8.
void require_utf8(const CellGrid& grid, std::size_t width, const char* remedy);

/// The text of a file or of standard input: unzipped, as UTF-8, without a byte-order mark.
class InputStream {
 public:
  /// Throws InputError if the file cannot be read or is not text.
  InputStream(const std::string& path, const std::string& encoding, bool with_checksum,
              const std::string& alias, const Progress& progress);

  /// The file's name in messages: its alias, if it has one.
  [[nodiscard]] const std::string& name() const noexcept { return name_; }

  /// The first megabytes, to find the header in. If that is all there is, it ends in a line end.
  [[nodiscard]] std::string_view head() const noexcept;
  void skip(std::size_t bytes_of_head) noexcept { served_ += bytes_of_head; }

  /// For a format that has to be seen whole: takes all the text, and puts another in its place.
  [[nodiscard]] std::string take_all();
  void replace_all(std::string text);

  /// Returns less than `size` only at the end.
  [[nodiscard]] std::size_t read(char* out, std::size_t size);

  /// About how many bytes of text there are; 0 when that is not known.
  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }

  /// Of the bytes read so far, before any change of encoding. Empty unless asked for.
  [[nodiscard]] std::optional<Checksum> checksum() const;

  /// Once all is read: whether the last byte is no line's end, nor any other control.
  [[nodiscard]] bool ends_abruptly() const noexcept { return last_byte_ >= ' '; }

 private:
  [[nodiscard]] std::size_t read_file(char* out, std::size_t size);
  [[nodiscard]] bool buffer_more();

  std::string name_;
  Progress progress_;
  ByteSource file_;
  std::unique_ptr<Sha256> sum_;
  std::string buffered_;
  std::size_t served_ = 0;
  std::uint64_t size_ = 0;
  char last_byte_ = '\n';
};

}  // namespace forecheck::reading
