#include "forecheck/library/arrays.hpp"

#include <fmt/core.h>

#include <array>
#include <list>
#include <memory>
#include <numeric>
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

  LentMatrices matrices;
  std::list<std::vector<double>> places;

  /// A matrix goes beside the table, which gets a column of its rows' numbers.
  NamedArray as_column(const NamedArray& array) {
    if (array.columns == 1) return array;
    const auto* numbers = std::get_if<std::span<const double>>(&array.values);
    if (numbers == nullptr || array.columns == 0 || numbers->size() % array.columns != 0) {
      throw InputError(fmt::format("{} is not a matrix of {}", in_quotes(array.name),
                                   count_of(array.columns, "column")),
                       "Give that many doubles for each row.");
    }
    matrices[array.name] = {{*numbers, nullptr}, array.columns};
    std::vector<double>& numbered = places.emplace_back(numbers->size() / array.columns);
    std::iota(numbered.begin(), numbered.end(), 0);
    return {array.name, std::span<const double>(numbered)};
  }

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
  for (const NamedArray& given : arrays) {
    const NamedArray array = table->as_column(given);
    const auto rows = std::visit([](auto values) { return std::ssize(values); }, array.values);
    if (!table->columns.empty() && rows != table->rows) {
      throw InputError(
          fmt::format("{} has {}, but {} has {}", in_quotes(arrays[0].name),
                      count_of(table->rows, "value"), in_quotes(array.name), with_commas(rows)),
          "Give each array one value for each row.");
    }
    table->rows = rows;
    table->columns.push_back(
        {given.name.c_str(), kFormats.at(array.values.index()),
         std::visit([&](auto values) { return table->buffers(values); }, array.values)});
  }
  return table;
}

}  // namespace

void point_at(const Data& data, Request& request) {
  RecordOptions& record = request.record;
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
    request.run.supplier = [table = laid_out(std::get<Arrays>(data))](
                               const std::string& name) -> std::optional<SuppliedTable> {
      if (name != "arrays") return std::nullopt;
      return SuppliedTable{.stream = std::make_shared<LentColumns>(table->rows, table->columns),
                           .matrices = table->matrices};
    };
  }
}

}  // namespace forecheck
