// The first byte picks the job. The rest is a hub's files, with a form feed between each two.

#include <filesystem>
#include <fstream>

#include "forecheck/io/spelling.hpp"
#include "jobs.hpp"
#include "target.hpp"

namespace forecheck::fuzz {
namespace {

struct Folder {
  std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("forecheck-hub-" + std::to_string(getpid()));

  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
};

}  // namespace

void try_input(std::string_view input) {
  constexpr std::array kFiles = {"hub-config/tasks.json",
                                 "hub-config/target-data.json",
                                 "hub-config/admin.json",
                                 "target-data/time-series.csv",
                                 "model-output/a/2023-01-07-a.csv",
                                 "model-output/a/2023-01-14-a.csv",
                                 "model-output/baseline/2023-01-07-baseline.csv"};
  if (input.empty()) return;
  const Folder hub;
  const std::vector<std::string_view> texts = reading::split_at(input.substr(1), '\f');
  for (std::size_t i = 0; i < std::min(texts.size(), kFiles.size()); ++i) {
    if (texts[i].empty()) continue;
    std::filesystem::create_directories((hub.path / kFiles.at(i)).parent_path());
    std::ofstream(hub.path / kFiles.at(i)) << texts[i];
  }
  const auto purpose = static_cast<ReadFor>(static_cast<unsigned char>(input.front()) % 3U);
  run_job(read_dataset({.hub = hub.path.string()}, {purpose}), purpose);
}

}  // namespace forecheck::fuzz
