#include "forecheck/shape/hub.hpp"

namespace forecheck::reading {
namespace {

class Visitor final : public ChunkWorker {
 public:
  explicit Visitor(const std::function<void(Chunk&)>& visit) : visit_(visit) {}

  void convert(Chunk& /*chunk*/) override {}
  void commit(Chunk& chunk, std::uint64_t /*lines_above*/, double /*share_read*/) override {
    if (chunk.rows() > 0) visit_(chunk);
  }

 private:
  const std::function<void(Chunk&)>& visit_;
};

}  // namespace

std::vector<std::filesystem::path> entries_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> entries;
  std::error_code error;
  if (!std::filesystem::is_directory(folder, error)) return entries;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const std::string name = folded(entry.path().filename().string());
    if (!name.starts_with('.') && !name.starts_with('_') && !name.starts_with("readme"))
      entries.push_back(entry.path());
  }
  if (error) throw InputError(Location{folder.string()}, error.message(), "Check its permissions.");
  std::ranges::sort(entries);
  return entries;
}

bool can_open(const std::filesystem::path& file, const RecordOptions& options) {
  const std::string name = folded(file.filename().string());
  if (name.ends_with(".csv") || name.ends_with(".csv.gz")) return true;
  return options.supplier && (name.ends_with(".parquet") || name.ends_with(".arrow"));
}

std::string first_among(const Names& columns, const Names& names) {
  for (const std::string& name : names) {
    const auto found = std::ranges::find(columns, loose_name(name), loose_name);
    if (found != columns.end()) return *found;
  }
  return {};
}

void for_each_chunk(const Input& input, const RecordOptions& options, const Progress& progress,
                    const std::function<void(Chunk&)>& visit) {
  input.decoder->read([&] { return std::make_unique<Visitor>(visit); }, MissingValues(options.na),
                      progress);
}

}  // namespace forecheck::reading
