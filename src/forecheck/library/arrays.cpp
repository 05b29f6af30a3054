#include "forecheck/library/arrays.hpp"

#include <fmt/core.h>

#include <array>
#include <list>
#include <memory>
#include <utility>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/io/arrow.hpp"
#include "forecheck/io/supplied_table.hpp"

namespace forecheck {
namespace {

/// Arrays as Arrow lays them out. Only text has to be copied for that.
struct LaidOut {
  std::int64_t rows = 0;
  std::vector<LentColumn> columns;
  std::list<std::pair<std::vector<std::int64_t>, std::string>> texts;

  std::vector<const void*> buffers(auto numbers) const { return {numbers.data()}; }
  std::vector<const void*> buffers(std::span<const std::string> cells) {
    auto& [ends, bytes] = texts.emplace_back(std::vector<std::int64_t>(1), "");
    for (const std::string& cell : cells) ends.push_back(std::ssize(bytes += cell));
    return {ends.data(), bytes.data()};
  }
};

std::shared_ptr<const LaidOut> laid_out(const Arrays& arrays) {
  constexpr std::array kFormats = {"g", "f", "C", "i", "l", "U"};  // In the variant's order.
  if (arrays.empty()) throw InputError("there are no arrays", "Give forecasts and outcomes.");
  const auto table = std::make_shared<LaidOut>();
  for (const NamedArray& array : arrays) {
    const auto rows = std::visit([](auto values) { return std::ssize(values); }, array.values);
    if (!table->columns.empty() && rows != table->rows) {
      throw InputError(
          fmt::format("{} has {}, but {} has {}", in_quotes(arrays[0].name),
                      count_of(table->rows, "value"), in_quotes(array.name), with_commas(rows)),
          "Give each array one value for each row.");
    }
    table->rows = rows;
    table->columns.push_back(
        {array.name.c_str(), kFormats.at(array.values.index()),
         std::visit([&](auto values) { return table->buffers(values); }, array.values)});
  }
  return table;
}

}  // namespace

void point_at(const Data& data, RecordOptions& record) {
  if (!record.files.empty()) {
    throw InputError("the options' member `files` was set", "Pass the files as the job's data.");
  }
  if (const auto* path = std::get_if<std::string>(&data)) {
    record.files = {*path};
  } else if (const auto* paths = std::get_if<std::vector<std::string>>(&data)) {
    if (paths->empty()) throw InputError("there are no files", "Give at least one path.");
    record.files = *paths;
  } else {
    record.files = {"arrays"};
    record.supplier = [table = laid_out(std::get<Arrays>(data))](
                          const std::string& name) -> std::optional<SuppliedTable> {
      if (name != "arrays") return std::nullopt;
      return SuppliedTable{.stream = std::make_shared<LentColumns>(table->rows, table->columns)};
    };
  }
}

}  // namespace forecheck
