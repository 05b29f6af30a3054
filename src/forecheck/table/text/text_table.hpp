#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "forecheck/core/progress.hpp"
#include "forecheck/table/record_options.hpp"
#include "forecheck/table/text/csv_layout.hpp"
#include "forecheck/table/text/input_stream.hpp"
#include "forecheck/table/text/row_format.hpp"

namespace forecheck::table {

/// Small enough that a chunk and its columns stay in one core's cache.
inline constexpr std::size_t kChunkBytes = std::size_t{1} << 17U;

/// Takes chunks of a file, one after another. Either step may throw ChunkError.
class ChunkWorker {
 public:
  virtual ~ChunkWorker() = default;

  /// Runs beside other workers. The grid stays valid until commit() returns.
  virtual void convert(CellGrid& grid) = 0;

  /// Runs alone, in file order. `share_read` is 0 when the file's size is not known.
  virtual void commit(std::uint64_t lines_above, double share_read) = 0;
};

/// A file of delimited text or JSON, open at its first row of data.
class TextTable {
 public:
  TextTable(const std::string& path, const RecordOptions& options,
            const IsExpectedName& is_expected);

  [[nodiscard]] const std::string& name() const noexcept { return stream_.name(); }
  [[nodiscard]] const Layout& layout() const noexcept { return layout_; }
  [[nodiscard]] Checksum checksum() const { return stream_.checksum(); }

  /// Streams the rows through a few workers, and returns the number of lines in the file. Chunks
  /// are the same on any number of threads, and the first faulty one is the one reported.
  std::uint64_t read(const std::function<std::unique_ptr<ChunkWorker>()>& make_worker,
                     const Progress& progress);

 private:
  struct Chunk;

  [[nodiscard]] bool cut_chunk(Chunk& chunk);
  void convert(Chunk& chunk) const;

  InputStream stream_;
  Layout layout_;
  std::string uncut_;  ///< Read from the stream, and not yet in a chunk.
  bool stream_ended_ = false;
};

}  // namespace forecheck::table
