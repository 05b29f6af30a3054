#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "forecheck/core/checksum.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/io/arrow.hpp"
#include "forecheck/io/chunk.hpp"

namespace forecheck {
struct SuppliedSheet;
}

namespace forecheck::reading {

/// Takes chunks of a table, one after another. Either step may throw ChunkError.
class ChunkWorker {
 public:
  virtual ~ChunkWorker() = default;

  /// Runs beside other workers.
  virtual void convert(Chunk& chunk) = 0;

  /// Runs alone, in the table's order. `share_read` is 0 when the table's size is not known.
  virtual void commit(Chunk& chunk, std::uint64_t lines_above, double share_read) = 0;
};

/// A table in some format, open at its first row of data. A format says how to cut the table into
/// pieces, and how to decode one.
class Decoder {
 public:
  virtual ~Decoder() = default;

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] const Layout& layout() const noexcept { return layout_; }
  void derive(DerivedColumn column) { layout_.derived.push_back(std::move(column)); }
  /// After read(): whether a text's last line has no end.
  [[nodiscard]] virtual bool ends_abruptly() const { return false; }
  /// After read(), if one was asked for and the table is a file's own bytes.
  [[nodiscard]] virtual std::optional<Checksum> checksum() const { return std::nullopt; }

  /// Streams the rows through a few workers, and returns the number of lines in the table. Chunks
  /// are the same on any number of threads, and the first faulty one is the one reported.
  std::uint64_t read(const std::function<std::unique_ptr<ChunkWorker>()>& make_worker,
                     const MissingValues& missing, const Progress& progress);

 protected:
  struct Piece {
    std::string buffer;
    std::size_t begin = 0;  ///< Bytes of the buffer, or rows of the part.
    std::size_t end = 0;
    std::uint64_t done = 0;   ///< With this piece, in the format's own unit.
    std::uint64_t total = 0;  ///< As far as is known.
    CellGrid grid;
  };

  /// Whether threads would cost more than they save.
  [[nodiscard]] virtual bool is_small() const { return false; }
  /// Runs on the caller's thread. False if no further part of the table follows.
  virtual bool open_next_part() { return false; }
  /// Runs alone. False at the end of a part.
  virtual bool cut(Piece& piece) = 0;
  /// Runs on several pieces at once.
  virtual void decode(Piece& piece) const = 0;

  std::string name_;
  Layout layout_;
};

/// Small enough that a chunk and its columns stay in one core's cache.
inline constexpr std::size_t kChunkBytes = std::size_t{1} << 17U;

struct TextOptions {
  /// Whether a column of this name is to be expected, which tells the header from a title.
  std::function<bool(std::string_view)> is_expected;
  std::string delimiter = {};
  std::string encoding = {};
  bool with_checksum = false;
  std::string alias = {};       ///< What messages call the file, if not by its path.
  std::string sheet = {};       ///< Which table to read, in a file that has several.
  bool requires_sheet = false;  ///< Or else it may be meant for another file.
  Progress progress = {};
};

/// Opens delimited text, JSON or Markdown. The path "-" is standard input.
[[nodiscard]] std::unique_ptr<Decoder> open_text(const std::string& path,
                                                 const TextOptions& options);

/// Opens the sheet that the options name, or else the one that has the columns.
[[nodiscard]] std::unique_ptr<Decoder> open_workbook(const std::string& name,
                                                     std::span<const SuppliedSheet> sheets,
                                                     const TextOptions& options);

/// Its first row is row 1. Throws InputError if the stream is not of a table.
[[nodiscard]] std::unique_ptr<Decoder> open_arrow(const std::string& name,
                                                  std::shared_ptr<ArrowStream> stream);

}  // namespace forecheck::reading
