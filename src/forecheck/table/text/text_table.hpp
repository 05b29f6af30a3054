#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "forecheck/core/progress.hpp"
#include "forecheck/options/record.hpp"
#include "forecheck/table/text/csv_layout.hpp"
#include "forecheck/table/text/input_stream.hpp"
#include "forecheck/table/text/row_source.hpp"

namespace forecheck::table {

/// Small enough that a chunk and its columns stay in one core's cache.
inline constexpr std::size_t kChunkBytes = std::size_t{1} << 17U;

/// A file of delimited text or JSON.
class TextTable final : public RowSource {
 public:
  /// Messages call it `alias`, if that is given.
  TextTable(const std::string& path, const RecordOptions& options,
            const IsExpectedName& is_expected, const std::string& alias = "");

  [[nodiscard]] const std::string& name() const noexcept override { return stream_.name(); }
  [[nodiscard]] const Layout& layout() const noexcept override { return layout_; }
  [[nodiscard]] std::optional<Checksum> checksum() const override { return stream_.checksum(); }
  std::uint64_t read(const MakeWorker& make_worker, const Progress& progress) override;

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
