#include <set>

#include "forecheck/screen/traps.hpp"

namespace forecheck::reading {
namespace {

/// Looks at when each file's rows are.
class FileSpans final : public Lookout {
 public:
  explicit FileSpans(const Recipe& recipe) : recipe_(recipe) {}

  void start_file(const Binding& columns) override {
    const Names times =
        recipe_.has(kTime) ? recipe_.keys[kTime] : kTimeRole.columns_in(columns.header);
    const Names& names = columns.header.names();
    column_ = times.empty() ? names.size() : std::ranges::find(names, times[0]) - names.begin();
    for (std::vector<Span>& spans : spans_) spans.emplace_back();
    if (column_ == names.size()) may_be_apart_ = {};
  }

  void add(const Batch& batch) override {
    const Chunk& chunk = batch.chunk;
    if (!may_be_apart_[kDayFirst] && !may_be_apart_[kMonthFirst]) return;
    // Rows come in or near the order of time, so a sample finds the ends well enough for a hint.
    constexpr std::size_t kRowsSeen = 64;
    const std::size_t stride = 1 + chunk.rows() / kRowsSeen;
    for (std::size_t row = 0; row < chunk.rows(); row += stride) {
      const auto moment = parse_moment(chunk.text(row, column_), recipe_.date_format);
      for (std::size_t order = 0; moment && order < spans_.size(); ++order) {
        const double time = moment->readings[order];
        if (std::isnan(time)) may_be_apart_[order] = false;
        Span& own = spans_[order].back();
        own = {std::min(own.first, time), std::max(own.last, time)};
      }
    }
  }

  void conclude(Table& table, Recipe& recipe) override {
    std::set<std::string> folders;
    for (const std::string& file : recipe.files) folders.insert(folder_of(file));
    if (are_apart(kDayFirst) || are_apart(kMonthFirst)) {
      table.ledger.note("files_as_forecasters",
                        "Each file is taken as a forecaster, but no two overlap in time. If they "
                        "are parts of one record, pass ⟦--forecaster @none⟧.");
    } else if (folders.size() > 1 && folders.size() < recipe.files.size()) {
      table.ledger.note("files_as_forecasters",
                        "Each file is taken as a forecaster. If each folder is one, pass "
                        "⟦--forecaster @folder⟧.");
    }
  }

 private:
  struct Span {
    double first = HUGE_VAL;
    double last = -HUGE_VAL;
  };

  bool are_apart(DateOrder order) {
    const auto overlap = [](const Span& one, const Span& next) {
      return next.first > next.last || one.last >= next.first;
    };
    std::vector<Span>& spans = spans_[order];
    std::ranges::sort(spans, {}, &Span::first);
    return may_be_apart_[order] && std::ranges::adjacent_find(spans, overlap) == spans.end();
  }

  const Recipe& recipe_;
  std::size_t column_ = 0;
  std::array<std::vector<Span>, 2> spans_;  ///< By DateOrder, and by file.
  std::array<bool, 2> may_be_apart_ = {true, true};
};

}  // namespace

std::unique_ptr<Lookout> look_for_file_parts(const Recipe& recipe) {
  const bool applies =
      recipe.files.size() > 1 && recipe.records == Records::kEachFile && recipe.forecaster.empty();
  return applies ? std::make_unique<FileSpans>(recipe) : nullptr;
}

}  // namespace forecheck::reading
