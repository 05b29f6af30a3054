#pragma once

#include "forecheck/io/decoder.hpp"
#include "forecheck/shape/odds.hpp"
#include "forecheck/shape/table.hpp"

namespace forecheck::reading {

/// A table that the options name, be it a file or the caller's own.
struct Input {
  std::unique_ptr<Decoder> decoder;
  Header header;
  bool is_in_parts = false;  ///< It joins several files, whose order may be an accident.
};
[[nodiscard]] Input open_input(const std::string& name, const RecordOptions& options,
                               const Progress& progress);

/// The name of the folder that holds a file.
[[nodiscard]] std::string folder_of(std::string_view path);

/// A recipe's columns, as one table numbers them.
struct Binding {
  Binding(const Header& of_header, const Recipe& recipe, std::string of_forecaster);

  const Header& header;
  std::string forecaster;  ///< Whose rows these are, if no column says.
  std::vector<std::vector<Columns>> sums;
  Columns outcome;
  Columns submitter;  ///< The group's columns, then the forecaster's, where there are such.
  std::array<Columns, kKeyCount> keys;
  std::array<Columns, kAmountCount> amounts;
  Columns predicted;
  std::vector<Columns> attributes;  ///< For each, its column, unless another file has it.
  Columns unused;                   ///< Or used only to filter.
  Columns conditions;
};

/// Sees rows go by with all their columns, of which a Table keeps few.
class Lookout {
 public:
  /// Runs alone, in the files' order, once the rows have outcomes and keys. It is given the
  /// submission of each code in the chunk's column of submitters.
  using Sequel = std::function<void(const Chunk&, const Rows&, const std::vector<Code>&)>;

  virtual ~Lookout() = default;
  virtual void start_file(const Binding& columns) = 0;
  /// Runs on several chunks at once, and so leaves any change to the sequel.
  [[nodiscard]] virtual Sequel look(const Chunk& chunk, const CodedColumn& submitters) = 0;
};

/// Opens an input, and says what to read of it.
using NextInput = std::function<std::pair<Input, Recipe>()>;

/// Adds the rows of some inputs to a table, in a submission for each forecaster and group. There is
/// an input for each of `forecasters`, which names whose rows they are if no column does.
[[nodiscard]] Table collect(Table table, std::span<const std::string> forecasters,
                            const NextInput& next, std::span<Lookout* const> lookouts,
                            const Progress& progress);

// What collect() makes of one chunk's cells.

/// Reads a formula's forecasts: `sums` has the columns to add up for a lone probability, or for
/// each category.
struct ForecastsRead {
  std::size_t renormalised = 0;
  bool all_uncertain = false;  ///< See Rows.
  Notation notation = Notation::kNone;
};
/// `known` is the notation of the odds in earlier rows. `books`, unless it is null, takes the sum
/// of each row's categories.
ForecastsRead read_forecasts(const Chunk& chunk, const std::vector<Columns>& sums,
                             const Scale& scale, Notation known, std::vector<double>& out,
                             std::vector<double>* books);

/// Makes one forecast's probabilities sum to 1, and says whether that changed them. A gap in one
/// becomes a gap in all. If they are too far off, calls refuse(noun, fault, remedy), which throws.
bool normalise(
    std::span<double> probabilities, const Scale& scale,
    const std::function<void(const char*, const std::string&, const std::string&)>& refuse);

/// The outcomes of a chunk's rows, and their weights or counts.
class OutcomeReader {
 public:
  /// May run beside other chunks.
  void convert(const Chunk& chunk, const Binding& columns, const Recipe& recipe, Rows& rows);
  /// Sees the chunks in order, and adds to the cells that the table has seen.
  void commit(OutcomeRule rule, Table& table) const;

 private:
  CodedColumn column_;
  std::vector<Outcome> classes_;  ///< By code.
};

/// Whether an outcome is a usual word for a question that was never settled.
[[nodiscard]] bool is_void_label(std::string_view label);

/// The two labels of a record without categories.
[[nodiscard]] Names binary_labels(const Table& table, const Recipe& recipe);

}  // namespace forecheck::reading
