#include "forecheck/table/rows/collect.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/table/limits.hpp"

namespace forecheck::table {
namespace {

/// Adds some rows of a batch's column to a series' column.
template <class T>
void append(std::vector<T>& to, const std::vector<T>& from, std::size_t batch_rows,
            std::span<const RowIndex> rows, double share_read) {
  const std::size_t width = from.size() == batch_rows ? 1 : from.size() / batch_rows;
  const std::size_t size = to.size() + rows.size() * width;
  if (size > to.capacity()) {
    // Room that is never touched costs no memory, whereas each regrowth copies all.
    constexpr std::size_t kEnoughToForesee = std::size_t{1} << 16U;
    const bool foreseeable = share_read > 0 && size >= kEnoughToForesee;
    const double growth = foreseeable ? std::max(2.0, 1.25 / share_read) : 2.0;
    reserve_large(to, static_cast<std::size_t>(growth * static_cast<double>(size)));
  }
  if (rows.size() == batch_rows) {
    to.insert(to.end(), from.begin(), from.end());
    return;
  }
  if (width * rows.size() == 1) {  // Usual when thousands of groups take turns.
    to.push_back(from[rows.front()]);
    return;
  }
  to.resize(size);
  T* out = to.data() + size - rows.size() * width;
  const T* const in = from.data();
  if (width == 1) {
    for (const RowIndex row : rows) *out++ = in[row];
  } else {
    for (const RowIndex row : rows) out = std::copy_n(in + row * width, width, out);
  }
}

void read_weights(const Batch& batch, std::size_t column, std::vector<double>& weights) {
  batch.read_numbers(column, Unit::kAmount, weights);
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (weights[row] >= 0) continue;
    batch.refuse_cell(row, column, "is not a weight of 0 or more",
                      "Correct the cell, or drop such rows with --where.");
  }
}

/// A row that has both counts gets the outcome 0, which stands in until the counts are expanded.
void read_counts(const Batch& batch, const std::array<Columns, kAmountCount>& columns, Rows& rows) {
  for (const Amount amount : {kSuccesses, kTrials}) {
    std::vector<double>& counts = rows.amounts[amount];
    batch.read_numbers(columns[amount].front(), Unit::kCount, counts);
    const auto bad =
        std::ranges::find_if(counts, [](double n) { return n < 0 || n > std::floor(n); });
    if (bad != counts.end()) {
      batch.refuse_cell(bad - counts.begin(), columns[amount].front(), "is not a count",
                        "Give a whole number, 0 or more.");
    }
  }
  for (std::size_t row = 0; row < batch.rows(); ++row) {
    const double trials = rows.amounts[kTrials][row];
    const double failures = trials - rows.amounts[kSuccesses][row];
    if (failures < 0) {
      batch.refuse_cell(row, columns[kSuccesses].front(), "is more successes than there are trials",
                        "Check that --successes and --trials are not swapped.");
    }
    if (failures >= 0 && trials > 0) rows.outcomes[row] = 0;
  }
}

}  // namespace

/// The plan's columns, as this file numbers them.
struct Collector::Binding {
  Binding(const RowSource& file, const Plan& of_plan, std::string of_forecaster)
      : plan(of_plan), layout(file.layout()), forecaster(std::move(of_forecaster)) {
    const Header header(file.name(), layout.names);
    std::vector<std::optional<AsNumbers>> uses(layout.names.size());
    const auto bind_as = [&](AsNumbers use, const Names& names) {
      Columns columns = header.indices(names);
      for (const std::size_t column : columns)
        uses[column] = std::min(use, uses[column].value_or(use));
      return columns;
    };
    const auto bind = [&](const Names& names) { return bind_as(AsNumbers::kNone, names); };
    for (const Source& source : plan.sources) {
      sums.emplace_back();
      for (const Names& sum : source.sums) sums.back().push_back(bind_as(AsNumbers::kAny, sum));
    }
    outcome = bind_as(AsNumbers::kZeroAndOne, plan.outcome);
    series = bind(plan.by);
    for (const std::size_t column : bind(plan.forecaster)) series.push_back(column);
    for (std::size_t key = 0; key < Keys<Code>::kCount; ++key) keys[key] = bind(plan.keys[key]);
    std::ranges::transform(plan.amounts, amounts.begin(), bind);
    for (std::size_t column = 0; column < uses.size(); ++column) {
      if (!uses[column]) unused.push_back(column);
      as_numbers.push_back(uses[column].value_or(AsNumbers::kNone));
    }
    for (const Condition& condition : plan.conditions) {
      conditions.push_back(header.index(condition.column()));
      as_numbers[conditions.back()] = AsNumbers::kNone;
    }
  }

  const Plan& plan;
  const Layout& layout;
  std::string forecaster;
  std::vector<std::vector<Columns>> sums;
  Columns outcome;
  Columns series;  ///< The group's column, then the forecaster's, where there are such.
  Keys<Columns> keys;
  std::array<Columns, kAmountCount> amounts;
  Columns conditions;
  Columns unused;
  std::vector<AsNumbers> as_numbers;  ///< By column.
};

class Collector::Worker final : public ChunkWorker {
 public:
  Worker(Collector& collector, const Binding& binding) : collector_(collector), binding_(binding) {
    rows_.forecasts.resize(binding.sums.size());
  }

  [[nodiscard]] AsNumbers takes(std::size_t column) const override {
    return binding_.as_numbers[column];
  }

  void convert(CellGrid& grid) override {
    Batch& batch = batch_.emplace(grid, binding_.layout, collector_.missing_);
    const Plan& plan = binding_.plan;
    unfiltered_rows_ = batch.rows();
    for (std::size_t i = 0; i < plan.conditions.size(); ++i) {
      plan.conditions[i].filter(batch, binding_.conditions[i], outcome_texts_);
    }
    renormalised_ = 0;
    for (std::size_t i = 0; i < plan.sources.size(); ++i) {
      if (const std::optional<double> constant = plan.sources[i].constant) {
        rows_.forecasts[i].assign(batch.rows(), *constant);
      } else {
        renormalised_ +=
            read_forecasts(batch, binding_.sums[i], collector_.options_, rows_.forecasts[i]);
      }
    }
    collector_.outcomes_.convert(batch, binding_.outcome, outcome_texts_, rows_.outcomes);
    for (const std::size_t column : binding_.amounts[kWeight]) {
      read_weights(batch, column, rows_.amounts[kWeight]);
    }
    if (plan.has_counts()) read_counts(batch, binding_.amounts, rows_);
    for (std::size_t key = 0; key < Keys<Code>::kCount; ++key) {
      if (!binding_.keys[key].empty()) batch.read_texts(binding_.keys[key], key_texts_[key]);
    }
    batch.read_texts(binding_.series, series_texts_);
    sort_by_series();
    if (collector_.sample_ != nullptr) {
      collector_.sample_->pick(batch, series_texts_, binding_.forecaster, picks_);
    }
  }

  void commit(std::uint64_t lines_above, double share_read) override {
    const Batch& batch = *batch_;
    Findings& findings = collector_.findings_;
    findings.comments += batch.comments();
    findings.filtered += unfiltered_rows_ - batch.rows();
    findings.renormalised += renormalised_;
    if (batch.rows() == 0) return;
    collector_.outcomes_.commit(batch, binding_.outcome, outcome_texts_, rows_.outcomes);
    if (collector_.sample_ != nullptr) collector_.sample_->add(batch, picks_, rows_.outcomes);
    number_lines(collector_.table_.origins.lines() + lines_above);
    for (std::size_t key = 0; key < Keys<Code>::kCount; ++key) number_texts(key);
    if (collector_.dates_ != nullptr)
      collector_.dates_->add(batch, series_texts_, rows_.keys.event);
    for (Code code = 0; code < series_texts_.texts.size(); ++code) {
      const std::size_t begin = code == 0 ? 0 : series_ends_[code - 1];
      add_to(series_of(series_texts_.texts[code]),
             std::span(by_series_).subspan(begin, series_ends_[code] - begin), share_read);
    }
  }

 private:
  /// A counting sort, so that each series can take its rows in one go.
  void sort_by_series() {
    const std::vector<Code>& codes = series_texts_.codes;
    by_series_.resize(codes.size());
    if (series_texts_.texts.size() == 1) {
      series_ends_.assign(1, static_cast<RowIndex>(codes.size()));
      return;  // All the rows in their order, which append() does not look at.
    }
    series_ends_.assign(series_texts_.texts.size(), 0);
    for (const Code code : codes) ++series_ends_[code];
    std::exclusive_scan(series_ends_.begin(), series_ends_.end(), series_ends_.begin(),
                        RowIndex{0});
    for (RowIndex row = 0; row < codes.size(); ++row) by_series_[series_ends_[codes[row]]++] = row;
  }

  void number_lines(std::uint64_t lines_above) {
    const std::span<const std::uint32_t> lines = batch_->lines();
    if (lines_above + lines.back() > kMaxRows) {
      batch_->refuse_row(0, "there are over " + count_of(kMaxRows, "row"), "Split the record.");
    }
    rows_.origins.resize(lines.size());
    std::ranges::transform(lines, rows_.origins.begin(), [lines_above](std::uint32_t line) {
      return static_cast<RowIndex>(lines_above + line);
    });
  }

  /// Turns the batch's own codes for a key into the table's.
  void number_texts(std::size_t key) {
    const TextColumn& column = key_texts_[key];
    std::vector<Code> codes(column.texts.size());
    for (Code code = 0; code < codes.size(); ++code) {
      codes[code] = collector_.table_.keys[key].add(column.texts[code]);
    }
    rows_.keys[key].resize(column.codes.size());
    std::ranges::transform(column.codes, rows_.keys[key].begin(),
                           [table = codes.data()](Code code) { return table[code]; });
  }

  Series& series_of(std::string_view key) {
    std::vector<std::size_t>& known = collector_.series_in_file_;
    const Code code = collector_.keys_in_file_.add(key);
    if (code == known.size()) {
      const Plan& plan = binding_.plan;
      const std::size_t joint =
          binding_.series.size() == 2 ? key.find(kKeyJoint) : std::string_view::npos;
      known.push_back(collector_.series_of(
          plan.by.empty() ? "" : key.substr(0, joint),
          plan.forecaster.empty() ? binding_.forecaster : key.substr(joint + 1)));
    }
    return collector_.table_.series[known[code]];
  }

  void add_to(Series& series, std::span<const RowIndex> chosen, double share_read) const {
    const auto add = [&](auto& to, const auto& from) {
      if (!from.empty()) append(to, from, rows_.size(), chosen, share_read);
    };
    series.forecasts.resize(rows_.forecasts.size());
    for (std::size_t i = 0; i < rows_.forecasts.size(); ++i)
      add(series.forecasts[i], rows_.forecasts[i]);
    for (std::size_t i = 0; i < Keys<Code>::kCount; ++i) add(series.keys[i], rows_.keys[i]);
    for (std::size_t i = 0; i < kAmountCount; ++i) add(series.amounts[i], rows_.amounts[i]);
    add(series.outcomes, rows_.outcomes);
    add(series.origins, rows_.origins);
  }

  Collector& collector_;
  const Binding& binding_;
  std::optional<Batch> batch_;
  Rows rows_;
  TextColumn outcome_texts_;
  TextColumn series_texts_;
  Keys<TextColumn> key_texts_;
  std::vector<RowIndex> by_series_;
  std::vector<RowIndex> series_ends_;
  RepeatSample::Picks picks_;
  std::size_t unfiltered_rows_ = 0;
  std::size_t renormalised_ = 0;
};

std::size_t Collector::series_of(std::string_view group, std::string_view forecaster) {
  const std::array<Code, 2> codes = {table_.groups.add(group), table_.forecasters.add(forecaster)};
  const Code index = series_keys_.add({reinterpret_cast<const char*>(codes.data()), sizeof codes});
  if (index == table_.series.size()) {
    Series& series = table_.series.emplace_back();
    series.group = codes[0];
    series.forecaster = codes[1];
  }
  return index;
}

void Collector::collect(RowSource& file, const Plan& plan, const std::string& forecaster,
                        const Progress& progress) {
  const Binding binding(file, plan, forecaster);
  keys_in_file_.clear();
  series_in_file_.clear();
  if (sample_ != nullptr) sample_->start_file(file.layout().names, binding.unused);
  if (dates_ != nullptr) {
    Columns columns = binding.unused;
    for (const std::size_t column : binding.keys.event) {
      if (std::ranges::count(binding.keys.time, column) == 0) columns.push_back(column);
    }
    dates_->start_file(file.layout().names, columns, binding.keys.time, forecaster);
  }
  const std::uint64_t lines =
      file.read([&] { return std::make_unique<Worker>(*this, binding); }, progress);
  table_.origins.add_file(file.name(), lines);
  findings_.titles += file.layout().title_lines;
}

}  // namespace forecheck::table
