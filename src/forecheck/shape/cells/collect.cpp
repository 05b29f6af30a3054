#include "forecheck/shape/cells/collect.hpp"

#include <ranges>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/io/limits.hpp"
#include "forecheck/shape/amounts/amounts.hpp"

namespace forecheck::reading {
namespace {

/// The rows of a chunk that go to one submission.
struct Share {
  std::span<const RowIndex> rows;  ///< Rising. Empty if it is all of them.
  double share_read = 0;
  std::size_t expected = 0;  ///< How many rows the submission may come to.
  /// Where each row's values start, and then their end. Empty if all rows have as many.
  std::span<const RowIndex> starts = {};

  [[nodiscard]] bool is_whole() const noexcept { return rows.empty(); }
  [[nodiscard]] RowIndex first() const noexcept { return is_whole() ? 0 : rows.front(); }
  [[nodiscard]] bool is_stretch() const noexcept {
    return is_whole() || rows.back() - rows.front() < rows.size();
  }

  template <class T>
  void append(std::vector<T>& to, const std::vector<T>& from, std::size_t width = 1) const {
    if (from.empty()) return;
    const auto start = [&](std::size_t row) { return starts.empty() ? row * width : starts[row]; };
    std::size_t more = is_whole() ? from.size() : starts.empty() ? rows.size() * width : 0;
    for (std::size_t i = 0; i < rows.size() && !starts.empty(); ++i)
      more += starts[rows[i] + 1] - starts[rows[i]];
    const std::size_t size = to.size() + more;
    if (size > to.capacity()) {
      // Room that is never touched costs no memory, whereas each regrowth copies all.
      constexpr std::size_t kEnoughToForesee = std::size_t{1} << 16U;
      const bool foreseeable = share_read > 0 && size >= kEnoughToForesee;
      const double growth = foreseeable ? std::max(2.0, 1.25 / share_read) : 2.0;
      reserve_large(to, std::max(expected * width,
                                 static_cast<std::size_t>(growth * static_cast<double>(size))));
    }
    if (more == 1) {  // Usual when thousands of groups take turns.
      to.push_back(from[start(first())]);
    } else if (is_stretch()) {
      const T* const begin = from.data() + start(first());
      to.insert(to.end(), begin, begin + more);
    } else {
      to.resize(size);
      T* out = to.data() + size - more;
      for (const T* const in = from.data(); const RowIndex row : rows) {
        if (more == rows.size())
          *out++ = in[start(row)];
        else
          out = std::copy(in + start(row), in + start(row + 1), out);
      }
    }
  }
};

/// A growing column of forecasts. They stay in the lender's memory while one loan follows another.
struct Pile {
  std::vector<double> numbers;
  Loan loan;

  void add(const Pile& more, std::size_t width, const Share& share) {
    const std::span<const double> held = loan.numbers;
    const std::span<const double> lent = more.loan.numbers;
    const bool follows = loan.owner == more.loan.owner && held.data() + held.size() == lent.data();
    if (numbers.empty() && !lent.empty() && share.is_whole() && (held.empty() || follows)) {
      loan = {{lent.data() - held.size(), held.size() + lent.size()}, more.loan.owner};
      return;
    }
    if (!held.empty()) {
      numbers.assign(held.begin(), held.end());
      loan = {};
    }
    share.append(numbers, more.numbers, width);
  }
  [[nodiscard]] Column<double> column() && {
    return loan.owner ? Column<double>(loan.numbers, loan.owner) : std::move(numbers);
  }
};

/// A table while it grows.
struct Collection {
  Table& table;
  const Lookouts& lookouts;
  std::vector<std::vector<Pile>> forecasts = {};  ///< By submission and formula.
  Dictionary submitters = {};  ///< The cells that name each submission, and any file's forecaster.
  std::vector<Notation> notations = {};  ///< By formula.
  std::size_t rows = 0;                  ///< Before any filter.
};

class Collector final : public ChunkWorker {
 public:
  Collector(Collection& collection, const Recipe& recipe, const Binding& columns)
      : all_(collection), recipe_(recipe), columns_(columns), forecasts_(columns.sums.size()) {
    if (!recipe.formulas.empty()) rows_.width = recipe.formulas.front().width();
    rows_.attributes.resize(words_.size());
  }

  void convert(Chunk& chunk) override {
    unfiltered_rows_ = chunk.rows();
    first_sequels_.clear();
    for (const auto& lookout : all_.lookouts)
      first_sequels_.push_back(lookout->look_before_filters(chunk));
    for (const auto& [condition, column] : columns_.conditions)
      condition->filter(chunk, column, scratch_);
    filtered_ = unfiltered_rows_ - chunk.rows();
    for (const auto& lookout : all_.lookouts)
      first_sequels_.push_back(lookout->look_at_lines(chunk));
    renormalised_ = 0;
    rows_.all_uncertain = true;
    for (std::size_t i = 0; i < forecasts_.size(); ++i) convert_formula(chunk, i);
    if (recipe_.has(kPart)) join_parts(chunk);
    labels_ = read_outcomes(chunk, columns_, recipe_, rows_, scratch_);
    if (recipe_.marks_wrong_classes()) mark_wrong_classes(chunk);
    for (std::size_t key = 0; key < kKeyCount; ++key) {
      if (columns_.keys[key].empty() || key == kPart) continue;
      if (key == kTime || key == kIssued || key == kCloses) {
        chunk.read_times(columns_.keys[key], recipe_.date_format, keys_[key]);
      } else {
        chunk.read_texts(columns_.keys[key], keys_[key]);
      }
    }
    for (std::size_t i = 0; i < words_.size(); ++i) {
      for (const std::size_t column : columns_.attributes[i])
        chunk.read_mixed(column, rows_.attributes[i], words_[i]);
    }
    chunk.read_texts(columns_.submitter, submitters_);
    if (submitters_.cells.size() > 1)
      by_submitter_.fill(submitters_.codes, submitters_.cells.size());
    sequels_.clear();
    for (const auto& lookout : all_.lookouts) sequels_.push_back(lookout->look(chunk, submitters_));
  }

  void commit(Chunk& chunk, std::uint64_t lines_above, double share_read) override {
    Table& table = all_.table;
    table.ledger.count("skipped/comments", "Skipped {} among the rows.", chunk.comments(),
                       "comment");
    table.ledger.filtered += filtered_;
    all_.rows += unfiltered_rows_;
    table.ledger.renormalised += renormalised_;
    for (const auto& sequel : first_sequels_) {
      if (sequel) sequel();
    }
    if (chunk.rows() == 0) return;
    settle_notations(chunk);
    note_labels(table);
    number_lines(chunk, table.file_ends.back() + lines_above);
    for (std::size_t key = 0; key < kKeyCount; ++key) {
      keys_[key].translate(table.keys[key].add_all(keys_[key].cells), rows_.keys[key]);
    }
    for (std::size_t row = 0; row + 1 < part_starts_.size(); ++row)
      rows_.keys[kParts].push_back(part_starts_[row + 1] - part_starts_[row]);
    for (std::size_t i = 0; i < words_.size(); ++i) {
      const std::vector<Code> codes = table.words[i].add_all(words_[i]);
      for (double& value : rows_.attributes[i]) {
        if (const std::optional<Code> word = word_in(value)) value = as_word(codes[*word]);
      }
    }
    const std::vector<Code> submissions =
        mapped(submitters_.cells, [this](std::string_view cells) { return submission_of(cells); });
    for (const Lookout::Sequel& sequel : sequels_) sequel({chunk, rows_, submitters_, submissions});
    for (std::size_t code = 0; code < submissions.size(); ++code) {
      const Code index = submissions[code];
      // In a sorted file, each is about as long as the one before.
      add_to(index, {submissions.size() > 1 ? by_submitter_[code] : std::span<RowIndex>(),
                     share_read, index == 0 ? 0 : table.submissions[index - 1].size});
    }
  }

 private:
  void convert_formula(const Chunk& chunk, std::size_t i) {
    auto& [numbers, loan] = forecasts_[i];
    if (const std::optional<double> constant = recipe_.formulas[i].constant) {
      numbers.assign(chunk.rows(), *constant);
      rows_.all_uncertain = false;
    } else if (recipe_.formulas[i].form) {
      read_stated(chunk, columns_.sums[i], recipe_.formulas[i], numbers);
      rows_.all_uncertain = false;
      if (!columns_.sums[i].empty()) loan = chunk.loan(columns_.sums[i][0][0], numbers);
    } else {
      const ForecastsRead read = read_formula(chunk, i, recipe_.notation);
      notations_[i] = read.notation;
      renormalised_ += recipe_.formulas[i].is_market ? 0 : read.renormalised;
      rows_.all_uncertain = rows_.all_uncertain && read.all_uncertain;
      loan = chunk.loan(columns_.sums[i].back().front(), numbers);
    }
  }

  /// All else that is read of a forecast is then read once, and not for each of its parts.
  void join_parts(Chunk& chunk) {
    chunk.read_texts(columns_.keys[kPart], keys_[kPart]);
    Columns free = columns_.keys[kPart];
    for (const std::vector<Columns>& sums : columns_.sums) {
      for (const Columns& sum : sums) free.insert(free.end(), sum.begin(), sum.end());
    }
    std::vector<Columns> bound = {columns_.outcome, columns_.submitter};
    bound.insert(bound.end(), columns_.attributes.begin(), columns_.attributes.end());
    bound.insert(bound.end(), columns_.amounts.begin(), columns_.amounts.end());
    bound.insert(bound.end(), columns_.keys.begin(), columns_.keys.begin() + kPart);
    auto all_bound = std::views::join(bound);
    part_starts_ = chunk.keep_first_of_runs(free, {all_bound.begin(), all_bound.end()});
  }

  void mark_wrong_classes(const Chunk& chunk) {
    rows_.all_uncertain = false;
    rows_.outcomes.assign(chunk.rows(), kNoOutcome);
    std::vector<Outcome> hits;
    for (std::size_t i = 0; i < columns_.predicted.size(); ++i) {
      match_predictions(chunk, columns_.predicted[i], columns_.outcome.front(), hits);
      auto& [numbers, loan] = forecasts_[i];
      loan = {};
      for (std::size_t row = 0; row < hits.size(); ++row) {
        numbers[row] += hits[row] == kNoOutcome ? kNoForecast : kWrongClass * (1 - hits[row]);
        if (hits[row] != kNoOutcome) rows_.outcomes[row] = 1;
      }
    }
  }

  void note_labels(Table& table) const {
    Names& seen = table.outcomes_seen;
    for (const auto& [label, outcome] : labels_) {
      const bool is_event = recipe_.outcome_rule.as<Happened>() && outcome == 1;
      table.event_seen = table.event_seen || is_event;
      if (!is_event && seen.size() < kMaxClasses && std::ranges::count(seen, label) == 0)
        seen.push_back(label);
    }
  }

  ForecastsRead read_formula(const Chunk& chunk, std::size_t i, Notation known) {
    const Formula& formula = recipe_.formulas[i];
    return read_forecasts(chunk, columns_.sums[i], recipe_, recipe_.scale_of(formula), known,
                          forecasts_[i].numbers, formula.is_market ? &rows_.books : nullptr);
  }

  /// Odds are read again if the chunk alone could not tell their notation, or if it told another.
  void settle_notations(const Chunk& chunk) {
    for (std::size_t i = 0; i < notations_.size(); ++i) {
      Notation& known = all_.notations[i];
      if (notations_[i] == Notation::kNone || notations_[i] == known) continue;
      if (known != Notation::kNone) {
        read_formula(chunk, i, known);
      } else if (notations_[i] == Notation::kUnsigned) {
        throw ChunkError(
            chunk.lines().front(), chunk.name(columns_.sums[i].front().front()),
            "the odds are all 100 or more with no sign, and could be American or decimal",
            "Pass ⟦--odds-format american⟧ or ⟦--odds-format decimal⟧.");
      } else {
        known = notations_[i];
      }
    }
  }

  void number_lines(const Chunk& chunk, std::uint64_t above) {
    const std::span<const std::uint32_t> lines = chunk.lines();
    if (above + lines.back() > kMaxRows) {
      chunk.refuse_row(0, "there are over " + count_of(kMaxRows, "row"), "Split the record.");
    }
    rows_.size = lines.size();
    rows_.first_origin = static_cast<RowIndex>(above + lines.front());
    rows_.origins.clear();
    are_lines_in_a_row_ = lines.back() - lines.front() < lines.size();
    if (are_lines_in_a_row_) return;
    rows_.origins.assign(lines.begin(), lines.end());
    for (RowIndex& origin : rows_.origins) origin += static_cast<RowIndex>(above);
  }

  Code submission_of(std::string_view cells) {
    Table& table = all_.table;
    const std::size_t index =
        all_.submitters.add(columns_.forecaster + kKeyJoint + std::string(cells));
    if (index == table.submissions.size()) {
      const std::size_t joint = recipe_.by.empty() || recipe_.forecaster.empty()
                                    ? std::string::npos
                                    : cells.rfind(kKeyJoint);
      Submission& own = table.submissions.emplace_back();
      own.group = table.groups.add(recipe_.by.empty() ? "" : cells.substr(0, joint));
      own.forecaster = table.forecasters.add(recipe_.forecaster.empty() ? columns_.forecaster
                                                                        : cells.substr(joint + 1));
      own.width = rows_.width;
      own.attributes.resize(words_.size());
      all_.forecasts.emplace_back(forecasts_.size());
    }
    return static_cast<Code>(index);
  }

  void add_to(Code index, const Share& share) {
    Submission& own = all_.table.submissions[index];
    Share parts = share;
    parts.starts = part_starts_;
    if (index > 0 && !part_starts_.empty())
      parts.expected = all_.table.submissions[index - 1].keys[kPart].size();
    for (std::size_t i = 0; i < forecasts_.size(); ++i)
      all_.forecasts[index][i].add(forecasts_[i], recipe_.formulas[i].width(), parts);
    for (std::size_t i = 0; i < kKeyCount; ++i)
      (i == kPart ? parts : share).append(own.keys[i], rows_.keys[i]);
    for (std::size_t i = 0; i < kAmountCount; ++i) share.append(own.amounts[i], rows_.amounts[i]);
    for (std::size_t i = 0; i < words_.size(); ++i)
      share.append(own.attributes[i], rows_.attributes[i]);
    share.append(own.books, rows_.books);
    share.append(own.outcomes, rows_.outcomes);
    const RowIndex origin = rows_.origin(share.first());
    if (own.size == 0) own.first_origin = origin;
    if (!share.is_stretch() || !own.origins.empty() || !are_lines_in_a_row_ ||
        own.origin(own.size) != origin) {
      own.list_origins();
      rows_.list_origins();
      share.append(own.origins, rows_.origins);
    }
    own.all_uncertain = own.all_uncertain && rows_.all_uncertain;
    own.size += share.is_whole() ? rows_.size : share.rows.size();
  }

  Collection& all_;
  const Recipe& recipe_;
  const Binding& columns_;
  Rows rows_;  ///< All but the forecasts.
  std::vector<Pile> forecasts_;
  std::vector<Notation> notations_ = std::vector<Notation>(forecasts_.size());
  std::vector<Dictionary> words_ = std::vector<Dictionary>(columns_.attributes.size());
  std::vector<std::pair<std::string, Outcome>> labels_;
  CodedColumn scratch_;
  std::array<CodedColumn, kKeyCount> keys_;
  CodedColumn submitters_;
  Buckets by_submitter_;
  std::vector<std::function<void()>> first_sequels_;
  std::vector<Lookout::Sequel> sequels_;
  RowList part_starts_;  ///< As in Share.
  std::size_t unfiltered_rows_ = 0;
  std::size_t filtered_ = 0;
  std::size_t renormalised_ = 0;
  bool are_lines_in_a_row_ = false;
};

}  // namespace

void collect(Table& table, const Recipe& recipe, const Names& forecasters,
             const std::function<Input()>& next, const Header* truth, const Lookouts& lookouts) {
  Collection all{table, lookouts};
  all.notations.resize(recipe.formulas.size());
  table.words.resize(recipe.attributes.size());
  const auto add_file = [&](const std::string& forecaster) {
    const Input input = next();
    Decoder& decoder = *input.decoder;
    const Binding columns(input.header, recipe, truth, forecaster);
    for (const auto& lookout : lookouts) lookout->start_file(columns);
    const std::size_t rows_before = all.rows;
    const std::uint64_t lines =
        decoder.read([&] { return std::make_unique<Collector>(all, recipe, columns); },
                     MissingValues(recipe.missing_values), recipe.progress);
    if (recipe.hub && all.rows == rows_before)
      throw InputError(Location{decoder.name()}, "there are no rows under the header",
                       "Remove the file.");
    table.files.push_back(decoder.name());
    table.file_ends.push_back(table.file_ends.back() + lines);
    table.ledger.count("skipped/titles", "Skipped {} above the header.",
                       decoder.layout().title_lines);
    if (const std::optional<Checksum> sum = decoder.checksum())
      table.dataset.checksums.push_back(*sum);
    for (const auto& lookout : lookouts) lookout->end_file(table, decoder);
  };
  std::optional<InputError> first_fault;
  Names unread;
  for (std::size_t i = 0; i < forecasters.size(); ++i) {
    try {
      add_file(forecasters[i]);
    } catch (const InputError& fault) {
      // If most fail, the fault is in the options.
      if (!recipe.hub || 2 * (unread.size() + 1) > forecasters.size()) throw;
      if (!first_fault) first_fault = fault;
      unread.push_back(recipe.files[i]);
    }
  }
  if (first_fault) throw UnreadFiles(*first_fault, std::move(unread));
  for (std::size_t i = 0; i < all.forecasts.size(); ++i) {
    for (Pile& pile : all.forecasts[i])
      table.submissions[i].forecasts.push_back(std::move(pile).column());
  }
}

}  // namespace forecheck::reading
