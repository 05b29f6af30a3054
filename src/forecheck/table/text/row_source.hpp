#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "forecheck/core/checksum.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/table/text/row_format.hpp"

namespace forecheck::table {

enum class AsNumbers : std::uint8_t { kNone, kZeroAndOne, kAny };

/// Takes chunks of a file, one after another. Either step may throw ChunkError.
class ChunkWorker {
 public:
  virtual ~ChunkWorker() = default;

  /// Which cells of a column may come as CellGrid::numbers. A ChunkError from convert() may then
  /// misquote a cell, so the source has to convert the chunk again, as text.
  [[nodiscard]] virtual AsNumbers takes(std::size_t column) const = 0;

  /// Runs beside other workers. The grid stays valid until commit() returns.
  virtual void convert(CellGrid& grid) = 0;

  /// Runs alone, in file order. `share_read` is 0 when the file's size is not known.
  virtual void commit(std::uint64_t lines_above, double share_read) = 0;
};

/// A table, open at its first row of data.
class RowSource {
 public:
  using MakeWorker = std::function<std::unique_ptr<ChunkWorker>()>;

  virtual ~RowSource() = default;

  [[nodiscard]] virtual const std::string& name() const noexcept = 0;
  [[nodiscard]] virtual const Layout& layout() const noexcept = 0;
  /// After read(), if one was asked for and the table is a file's own bytes.
  [[nodiscard]] virtual std::optional<Checksum> checksum() const = 0;

  /// Streams the rows through a few workers, and returns the number of lines in the file. Chunks
  /// are the same on any number of threads, and the first faulty one is the one reported.
  virtual std::uint64_t read(const MakeWorker& make_worker, const Progress& progress) = 0;
};

}  // namespace forecheck::table
