#include <fmt/format.h>

#include <algorithm>

#include "forecheck/io/input_stream.hpp"
#include "forecheck/io/limits.hpp"
#include "forecheck/io/text_format.hpp"

namespace forecheck::reading {
namespace {

constexpr std::string_view kFence = "```";

/// The inside of a code block, if the text is just one. Rows keep their numbers.
std::string unfenced(std::string text) {
  const std::size_t opening = text.find(kFence);
  const std::size_t closing = text.find("\n" + std::string(kFence), opening);
  if (closing != std::string::npos && trimmed(std::string_view(text).substr(closing)) == kFence) {
    text.resize(closing);
    text.erase(opening, text.find('\n', opening) - opening);
  }
  return text;
}

class TextDecoder final : public Decoder {
 public:
  TextDecoder(const std::string& path, const TextOptions& options)
      : stream_(path, options.encoding, options.with_checksum, options.alias, options.progress) {
    name_ = stream_.name();
    try {
      TextLayout found = find_layout(path, options);
      layout_ = std::move(found.columns);
      format_ = std::move(found.format);
      bytes_cut_ = found.header_bytes;
    } catch (const ChunkError& error) {
      throw error.located(name_, 0);
    }
    check_names();
    stream_.skip(bytes_cut_);
  }

  [[nodiscard]] std::optional<Checksum> checksum() const override { return stream_.checksum(); }

  [[nodiscard]] bool ends_abruptly() const override { return stream_.ends_abruptly(); }

 private:
  TextLayout find_layout(const std::string& path, const TextOptions& options) {
    if (trimmed(stream_.head()).starts_with(kFence))
      stream_.replace_all(unfenced(stream_.take_all()));
    const bool is_json = looks_like_json(stream_.head());
    if (is_json && may_be_json_document(stream_.head())) {
      stream_.replace_all(rows_of_json_document(stream_.take_all(), name_, options));
      return find_json_layout(stream_.head(), options);
    }
    TextLayout found = is_json ? find_json_layout(stream_.head(), options)
                               : find_csv_layout(stream_.head(), options);
    if (!is_json && looks_like_markdown(stream_.head(), path, found.header_bytes)) {
      stream_.replace_all(markdown_as_csv(stream_.take_all(), name_, options));
      return find_csv_layout(stream_.head(), {options.is_expected, ","});
    }
    found.columns.names_are_sampled = is_json && stream_.head().size() > kMaxRowBytes;
    if (options.requires_sheet) {
      throw InputError(Location{name_}, "the file is one table, and has no sheets",
                       "Leave out ⟦--sheet⟧.");
    }
    return found;
  }

  void check_names() const {
    if (layout_.names.empty()) {
      throw InputError(Location{name_}, "no header was found",
                       fmt::format("The file needs a row of column names, with at most {} rows "
                                   "above it, and rows of data under it.",
                                   with_commas(kMaxRowsAboveHeader)));
    }
    const Location header{name_, layout_.header_lines};
    if (layout_.names.size() > kMaxColumns) {
      throw InputError(header, "there are over " + count_of(kMaxColumns, "column"),
                       "Keep only the columns that are needed.");
    }
    if (!std::ranges::all_of(layout_.names, is_utf8)) {
      throw InputError(header, kNotUtf8, kNameTheEncoding);
    }
  }

  [[nodiscard]] bool is_small() const override {
    return stream_.size() > 0 && stream_.size() <= 4 * kChunkBytes;
  }

  bool cut(Piece& piece) override {
    std::string& buffer = piece.buffer;
    std::size_t held = uncut_.size();
    buffer.resize(std::max(buffer.size(), held));
    uncut_.copy(buffer.data(), held);
    while (true) {
      if (!stream_ended_) {
        const std::size_t wanted = std::min(kChunkBytes, kMaxRowBytes - held);
        buffer.resize(std::max(buffer.size(), held + wanted + 1));
        const std::size_t count = stream_.read(buffer.data() + held, wanted);
        held += count;
        stream_ended_ = count < wanted;
        if (stream_ended_) buffer[held++] = '\n';
      }
      const std::string_view text(buffer.data(), held);
      piece.end = format_->take_whole_rows(text);
      if (piece.end > 0) {
        uncut_ = text.substr(piece.end);
        bytes_cut_ += piece.end;
        piece.total = stream_.size();
        piece.done = piece.total == 0 ? bytes_cut_ : std::min(bytes_cut_, piece.total);
        return true;
      }
      if (stream_ended_) {
        format_->check_end(text);
        return false;
      }
      if (held >= kMaxRowBytes) {
        throw ChunkError(1, "", "the row is over " + count_of(kMaxRowBytes, "byte"),
                         "Look for a quote or a brace that is never closed.");
      }
    }
  }

  void decode(Piece& piece) const override {
    format_->split({piece.buffer.data(), piece.end}, piece.grid);
    require_utf8(piece.grid, layout_.names.size(), kNameTheEncoding);
  }

  InputStream stream_;
  std::unique_ptr<TextFormat> format_;
  std::string uncut_;  ///< Read from the stream, and not yet in a piece.
  std::uint64_t bytes_cut_ = 0;
  bool stream_ended_ = false;
};

}  // namespace

std::unique_ptr<Decoder> open_text(const std::string& path, const TextOptions& options) {
  return std::make_unique<TextDecoder>(path, options);
}

}  // namespace forecheck::reading
