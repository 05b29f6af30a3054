#pragma once

#include "forecheck/io/decoder.hpp"
#include "forecheck/shape/table.hpp"

namespace forecheck::reading {

/// A table that the options name, be it a file or the caller's own. One of outcomes has its columns
/// renamed as the forecasts have them.
struct Input {
  std::unique_ptr<Decoder> decoder;
  Header header;
  bool is_in_parts = false;  ///< It joins several files, whose order may be an accident.

  /// Adds a column, which hides any of the same name.
  void derive(DerivedColumn column);
  void derive_constant(const std::string& name, const std::string& cell) {
    derive({name, {}, [cell](const Chunk& /*chunk*/, std::size_t /*row*/) { return cell; }});
  }
};
[[nodiscard]] Input open_input(const std::string& name, const Settings& settings,
                               bool is_truth = false);

/// The name of the folder that holds a file.
[[nodiscard]] std::string folder_of(std::string_view path);

/// A recipe's columns, as one table numbers them.
struct Binding {
  /// Leaves to `truth`, unless that is null, the conditions that only it can answer.
  Binding(const Header& of_header, const Recipe& recipe, const Header* truth,
          std::string of_forecaster);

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
  std::vector<std::pair<const Condition*, std::size_t>> conditions;
};

/// Sees rows go by with all their columns, of which a Table keeps few.
class Lookout {
 public:
  /// A chunk's rows, once they have outcomes and keys.
  struct Batch {
    const Chunk& chunk;
    const Rows& rows;
    const CodedColumn& submitters;
    const std::vector<Code>& submissions;  ///< Of each submitter's code.

    [[nodiscard]] Code submission(std::size_t row) const {
      return submissions[submitters.codes[row]];
    }
  };
  /// Runs alone, in the files' order.
  using Sequel = std::function<void(const Batch&)>;

  virtual ~Lookout() = default;
  virtual void start_file(const Binding& columns) = 0;
  /// These three run on several chunks at once, and so leave any change to the sequel, if they have
  /// one.
  [[nodiscard]] virtual std::function<void()> look_before_filters(const Chunk& /*chunk*/) {
    return {};
  }
  /// After the filters, and before a forecast's quantiles or members become one row.
  [[nodiscard]] virtual std::function<void()> look_at_lines(const Chunk& /*chunk*/) { return {}; }
  [[nodiscard]] virtual Sequel look(const Chunk& /*chunk*/, const CodedColumn& /*submitters*/) {
    return [this](const Batch& batch) { add(batch); };
  }
  /// The sequel of a lookout that does nothing beside other chunks.
  virtual void add(const Batch& /*batch*/) {}
  virtual void end_file(Table& /*table*/, const Decoder& /*decoder*/) {}
  /// Runs once all the rows are in, if there are any.
  virtual void conclude(Table& /*table*/, Recipe& /*recipe*/) {}
  /// Runs once there are panels.
  virtual void review(Table& /*table*/) const {}
};
using Lookouts = std::vector<std::unique_ptr<Lookout>>;

/// Thrown once all of a hub's files have been tried, so that the rest can be read without these.
struct UnreadFiles : InputError {
  UnreadFiles(const InputError& first, Names all) : InputError(first), files(std::move(all)) {}

  Column<std::string> files;
};

/// Adds the rows of some inputs to a table, in a submission for each forecaster and group. There is
/// an input for each of `forecasters`, which names whose rows they are if no column does.
void collect(Table& table, const Recipe& recipe, const Names& forecasters,
             const std::function<Input()>& next, const Header* truth = nullptr,
             const Lookouts& lookouts = {});

/// The rows of every file of forecasts. `truth` is the header of the file of outcomes, or null.
[[nodiscard]] Table collect_forecasts(const Recipe& recipe, Input first, const Header* truth,
                                      const Lookouts& lookouts);

// What collect() makes of one chunk's cells.

struct ForecastsRead {
  std::size_t renormalised = 0;
  bool all_uncertain = false;  ///< See Rows.
  Notation notation = Notation::kNone;
};
/// Reads a formula's forecasts: `sums` has the columns to add up for a lone probability, or for
/// each category. `known` is the notation of the odds in earlier rows. `books`, unless it is null,
/// takes the sum of each row's categories.
ForecastsRead read_forecasts(const Chunk& chunk, const std::vector<Columns>& sums,
                             const Recipe& recipe, Scale scale, Notation known,
                             std::vector<double>& out, std::vector<double>* books);

/// Makes one forecast's probabilities sum to 1, and says whether that changed them. A gap in one
/// becomes a gap in all. If they are too far off, calls refuse(noun, fault, remedy), which throws.
bool normalise(
    std::span<double> probabilities, Scale scale, double tolerance,
    const std::function<void(const char*, const std::string&, const std::string&)>& refuse);

/// Reads the outcomes of a chunk's rows, and their weights or counts. Where the outcomes are
/// labels, returns those that are not missing, each with its class.
[[nodiscard]] std::vector<std::pair<std::string, Outcome>> read_outcomes(const Chunk& chunk,
                                                                         const Binding& columns,
                                                                         const Recipe& recipe,
                                                                         Rows& rows,
                                                                         CodedColumn& scratch);

/// 1 where the two columns name the same class.
void match_predictions(const Chunk& chunk, std::size_t predicted, std::size_t outcome,
                       std::vector<Outcome>& outcomes);

/// Whether an outcome is a usual word for a question that was never settled.
[[nodiscard]] bool is_void_label(std::string_view label);

/// Gives the dataset its kind, its labels and the outcome's name.
void describe_outcomes(Table& table, const Recipe& recipe);

}  // namespace forecheck::reading
