#include "forecheck/shape/collect.hpp"

#include <numeric>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/io/limits.hpp"
#include "forecheck/shape/amounts.hpp"
#include "forecheck/shape/attributes.hpp"

namespace forecheck::reading {
namespace {

/// The rows of a chunk that go to one submission.
struct Share {
  std::span<const RowIndex> rows;
  std::size_t chunk_rows = 0;
  double share_read = 0;

  [[nodiscard]] bool is_whole() const noexcept { return rows.size() == chunk_rows; }

  template <class T>
  void append(std::vector<T>& to, const std::vector<T>& from, std::size_t width = 1) const {
    if (from.empty()) return;
    const std::size_t size = to.size() + rows.size() * width;
    if (size > to.capacity()) {
      // Room that is never touched costs no memory, whereas each regrowth copies all.
      constexpr std::size_t kEnoughToForesee = std::size_t{1} << 16U;
      const bool foreseeable = share_read > 0 && size >= kEnoughToForesee;
      const double growth = foreseeable ? std::max(2.0, 1.25 / share_read) : 2.0;
      reserve_large(to, static_cast<std::size_t>(growth * static_cast<double>(size)));
    }
    if (is_whole()) {
      to.insert(to.end(), from.begin(), from.end());
    } else if (width * rows.size() == 1) {  // Usual when thousands of groups take turns.
      to.push_back(from[rows.front()]);
    } else {
      to.resize(size);
      T* out = to.data() + size - rows.size() * width;
      for (const T* const in = from.data(); const RowIndex row : rows) {
        if (width == 1)
          *out++ = in[row];
        else
          out = std::copy_n(in + row * width, width, out);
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
  Table table;
  std::span<Lookout* const> lookouts;
  std::vector<std::vector<Pile>> forecasts = {};  ///< By submission and formula.
  Dictionary submitters = {};  ///< The cells that name each submission, and any file's forecaster.
  std::vector<Notation> notations = {};  ///< By formula.
};

class Collector final : public ChunkWorker {
 public:
  Collector(Collection& collection, const Recipe& recipe, const Binding& columns)
      : all_(collection), recipe_(recipe), columns_(columns), forecasts_(columns.sums.size()) {
    if (!recipe.is_amount() && !columns.sums.empty() && columns.sums[0].size() > 2)
      rows_.width = columns.sums[0].size();
    rows_.attributes.resize(words_.size());
  }

  void convert(Chunk& chunk) override {
    unfiltered_rows_ = chunk.rows();
    for (std::size_t i = 0; i < columns_.conditions.size(); ++i) {
      recipe_.conditions[i].filter(chunk, columns_.conditions[i], submitters_);
    }
    renormalised_ = 0;
    rows_.all_uncertain = true;
    for (std::size_t i = 0; i < forecasts_.size(); ++i) {
      auto& [numbers, loan] = forecasts_[i];
      if (const std::optional<double> constant = recipe_.formulas[i].constant) {
        numbers.assign(chunk.rows(), *constant);
        rows_.all_uncertain = false;
      } else if (recipe_.is_amount()) {
        read_stated(chunk, columns_.sums[i], recipe_.formulas[i], numbers);
        rows_.all_uncertain = false;
      } else {
        const ForecastsRead read = read_formula(chunk, i, Notation::kNone);
        notations_[i] = read.notation;
        renormalised_ += recipe_.formulas[i].is_market ? 0 : read.renormalised;
        rows_.all_uncertain = rows_.all_uncertain && read.all_uncertain;
        loan = chunk.loan(columns_.sums[i].back().front(), numbers);
      }
    }
    outcomes_.convert(chunk, columns_, recipe_, rows_);
    for (std::size_t key = 0; key < kKeyCount; ++key) {
      if (columns_.keys[key].empty()) continue;
      if (key == kTime || key == kIssued) {
        chunk.read_times(columns_.keys[key], recipe_.options.date_format, keys_[key]);
      } else {
        chunk.read_texts(columns_.keys[key], keys_[key]);
      }
    }
    for (std::size_t i = 0; i < words_.size(); ++i) {
      for (const std::size_t column : columns_.attributes[i])
        chunk.read_mixed(column, rows_.attributes[i], words_[i]);
    }
    chunk.read_texts(columns_.submitter, submitters_);
    sort_by_submitter();
    sequels_.clear();
    for (Lookout* lookout : all_.lookouts) sequels_.push_back(lookout->look(chunk, submitters_));
  }

  void commit(Chunk& chunk, std::uint64_t lines_above, double share_read) override {
    Table& table = all_.table;
    table.ledger.comments += chunk.comments();
    table.ledger.filtered += unfiltered_rows_ - chunk.rows();
    table.ledger.renormalised += renormalised_;
    if (chunk.rows() == 0) return;
    settle_notations(chunk);
    outcomes_.commit(recipe_.outcome_rule, table);
    number_lines(chunk, table.file_ends.back() + lines_above);
    for (std::size_t key = 0; key < kKeyCount; ++key) {
      const auto add = [&](std::string_view cell) { return table.keys[key].add(cell); };
      keys_[key].translate(each_cell(keys_[key], add), rows_.keys[key]);
    }
    for (std::size_t i = 0; i < words_.size(); ++i)
      recode_words(words_[i], table.words[i], rows_.attributes[i]);
    const std::vector<Code> submissions =
        each_cell(submitters_, [this](std::string_view cell) { return submission_of(cell); });
    for (const Lookout::Sequel& sequel : sequels_) sequel(chunk, rows_, submissions);
    for (std::size_t code = 0, begin = 0; code < submissions.size(); begin = ends_[code++]) {
      add_to(submissions[code], {std::span(by_submitter_).subspan(begin, ends_[code] - begin),
                                 rows_.size, share_read});
    }
  }

 private:
  template <class Meaning>
  static std::vector<Code> each_cell(const CodedColumn& column, const Meaning& meaning) {
    std::vector<Code> meanings(column.cells.size());
    for (Code code = 0; code < meanings.size(); ++code)
      meanings[code] = meaning(column.cells[code]);
    return meanings;
  }

  ForecastsRead read_formula(const Chunk& chunk, std::size_t i, Notation known) {
    const Formula& formula = recipe_.formulas[i];
    return read_forecasts(chunk, columns_.sums[i], {recipe_.options, formula}, known,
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
        refuse_unsigned_odds(chunk, columns_.sums[i].front().front());
      } else {
        known = notations_[i];
      }
    }
  }

  /// A counting sort, so that each submission can take its rows in one go.
  void sort_by_submitter() {
    const std::vector<Code>& codes = submitters_.codes;
    by_submitter_.resize(codes.size());
    ends_.assign(submitters_.cells.size(), 0);
    if (ends_.size() == 1) {
      ends_.front() = static_cast<RowIndex>(codes.size());
      return;  // A whole share does not look at its rows.
    }
    for (const Code code : codes) ++ends_[code];
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), RowIndex{0});
    for (RowIndex row = 0; row < codes.size(); ++row) by_submitter_[ends_[codes[row]]++] = row;
  }

  void number_lines(const Chunk& chunk, std::uint64_t above) {
    const std::span<const std::uint32_t> lines = chunk.lines();
    if (above + lines.back() > kMaxRows) {
      chunk.refuse_row(0, "there are over " + count_of(kMaxRows, "row"), "Split the record.");
    }
    rows_.size = lines.size();
    rows_.first_origin = static_cast<RowIndex>(above + lines.front());
    rows_.origins.clear();
    if (lines.back() - lines.front() < lines.size()) return;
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
      own.first_origin = rows_.first_origin;
      all_.forecasts.emplace_back(forecasts_.size());
    }
    return static_cast<Code>(index);
  }

  void add_to(Code index, const Share& share) {
    Submission& own = all_.table.submissions[index];
    for (std::size_t i = 0; i < forecasts_.size(); ++i) {
      all_.forecasts[index][i].add(
          forecasts_[i], recipe_.is_amount() ? recipe_.formulas[i].cells() : own.width, share);
    }
    for (std::size_t i = 0; i < kKeyCount; ++i) share.append(own.keys[i], rows_.keys[i]);
    for (std::size_t i = 0; i < kAmountCount; ++i) share.append(own.amounts[i], rows_.amounts[i]);
    for (std::size_t i = 0; i < words_.size(); ++i)
      share.append(own.attributes[i], rows_.attributes[i]);
    share.append(own.books, rows_.books);
    share.append(own.outcomes, rows_.outcomes);
    if (!share.is_whole() || !own.origins.empty() || !rows_.origins.empty() ||
        own.origin(own.size) != rows_.first_origin) {
      own.list_origins();
      rows_.list_origins();
      share.append(own.origins, rows_.origins);
    }
    own.all_uncertain = own.all_uncertain && rows_.all_uncertain;
    own.size += share.rows.size();
  }

  Collection& all_;
  const Recipe& recipe_;
  const Binding& columns_;
  Rows rows_;  ///< All but the forecasts.
  std::vector<Pile> forecasts_;
  std::vector<Notation> notations_ = std::vector<Notation>(forecasts_.size());
  std::vector<Dictionary> words_ = std::vector<Dictionary>(columns_.attributes.size());
  OutcomeReader outcomes_;
  std::array<CodedColumn, kKeyCount> keys_;
  CodedColumn submitters_;
  RowList by_submitter_;
  RowList ends_;  ///< Of each submitter's rows in that list.
  std::vector<Lookout::Sequel> sequels_;
  std::size_t unfiltered_rows_ = 0;
  std::size_t renormalised_ = 0;
};

}  // namespace

Table collect(Table table, std::span<const std::string> forecasters, const NextInput& next,
              std::span<Lookout* const> lookouts, const Progress& progress) {
  Collection all{std::move(table), lookouts};
  for (const std::string& forecaster : forecasters) {
    const std::pair<Input, Recipe> opened = next();
    const Recipe& recipe = opened.second;
    Decoder& decoder = *opened.first.decoder;
    const Binding columns(opened.first.header, recipe, forecaster);
    for (Lookout* lookout : lookouts) lookout->start_file(columns);
    all.notations.resize(recipe.formulas.size());
    all.table.words.resize(recipe.attributes.size());
    const std::uint64_t lines =
        decoder.read([&] { return std::make_unique<Collector>(all, recipe, columns); },
                     MissingValues(recipe.options.na), progress);
    all.table.files.push_back(decoder.name());
    all.table.file_ends.push_back(all.table.file_ends.back() + lines);
    all.table.ledger.titles += decoder.layout().title_lines;
    if (const std::optional<Checksum> sum = decoder.checksum()) all.table.checksums.push_back(*sum);
  }
  for (std::size_t i = 0; i < all.forecasts.size(); ++i) {
    for (Pile& pile : all.forecasts[i])
      all.table.submissions[i].forecasts.push_back(std::move(pile).column());
  }
  return std::move(all.table);
}

}  // namespace forecheck::reading
