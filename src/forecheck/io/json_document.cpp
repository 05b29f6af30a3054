// A file that is one JSON object, with the table somewhere inside it. This only finds where values
// begin and end. The rows are then parsed as those of any other file are.

#include <set>

#include "forecheck/io/limits.hpp"
#include "forecheck/io/text_format.hpp"

namespace forecheck::reading {
namespace {

constexpr std::size_t kEveryRow = std::string_view::npos;

struct JsonItem {
  std::string_view key;  ///< In its quotes. Empty in an array.
  std::string_view value;

  [[nodiscard]] std::string_view name() const { return key.substr(1, key.size() - 2); }
  [[nodiscard]] bool is_object() const { return value.starts_with('{'); }
  [[nodiscard]] bool is_array() const { return value.starts_with('['); }
  [[nodiscard]] bool is_nest() const { return is_object() || is_array(); }
};
using JsonItems = std::vector<JsonItem>;

[[noreturn]] void refuse_document(std::string_view near) {
  throw ChunkError(0, "", "the file is not valid JSON, near " + in_quotes(near.substr(0, 20)),
                   kExpectedJson);
}

std::size_t length_of_value(std::string_view text) {
  if (text.starts_with('{') || text.starts_with('[')) return end_of_nest(text, 0).value_or(0);
  if (!text.starts_with('"')) return std::min(text.find_first_of(",:\"{}[] \t\r\n"), text.size());
  for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == '"') return at + 1;
  }
  return 0;
}

/// The first members of an object, or items of an array.
JsonItems items_of(std::string_view nest, std::size_t most = kEveryRow) {
  std::string_view rest = trimmed(nest.substr(1, nest.size() - 2));
  const auto take_value = [&](char followed_by) {
    const std::string_view value = rest.substr(0, length_of_value(rest));
    rest = trimmed(rest.substr(value.size()));
    if (value.empty() || (!rest.empty() && rest.front() != followed_by)) refuse_document(rest);
    if (!rest.empty()) rest = trimmed(rest.substr(1));
    return value;
  };
  JsonItems items;
  while (!rest.empty() && items.size() < most) {
    if (nest.front() == '{' && rest.front() != '"') refuse_document(rest);
    const std::string_view key = nest.front() == '{' ? take_value(':') : "";
    items.push_back({key, take_value(',')});
  }
  return items;
}

void append_object(const JsonItems& members, std::string& out) {
  out += '{';
  for (const auto& [key, value] : members) out.append(key).append(":").append(value) += ',';
  if (!members.empty()) out.pop_back();
  out += "}\n";
}

/// {"q1": {"p": 0.8}, "q2": {"p": 0.3}}
std::string rows_by_key(std::string_view object, std::size_t most) {
  std::string rows;
  for (const JsonItem& row : items_of(object, most)) {
    if (!row.is_object()) refuse_document(row.value);
    JsonItems members = items_of(row.value);
    members.insert(members.begin(), {R"("_key")", row.key});
    append_object(members, rows);
  }
  return rows;
}

/// {"p": [0.8, 0.3], "y": [1, 0]} or, from pandas, {"p": {"0": 0.8}, "y": {"0": 1}}. The first
/// column that is expected gives the rows. A list of another length is not about them.
std::string rows_by_column(const JsonItems& members, const TextOptions& options, std::size_t most) {
  const auto is_expected = [&](const JsonItem& member) {
    return member.is_nest() && options.is_expected(member.name());
  };
  const auto first = std::ranges::find_if(members, is_expected);
  if (first == members.end()) return {};
  const JsonItems model = items_of(first->value, most);
  JsonItems row;
  std::vector<JsonItems> columns;
  for (const JsonItem& member : members) {
    if (!member.is_nest()) continue;
    JsonItems cells = items_of(member.value, most);
    if (std::ranges::equal(cells, model, {}, &JsonItem::key, &JsonItem::key)) {
      row.push_back(member);
      columns.push_back(std::move(cells));
    } else if (is_expected(member) && most == kEveryRow) {
      throw ChunkError(0, std::string(member.name()),
                       "its rows are not those of " + in_quotes(first->name()),
                       "Give every column one value for each row, in the same order.");
    }
  }
  if (first->is_object()) row.push_back({R"("_key")", ""});
  std::string rows;
  for (std::size_t i = 0; i < model.size(); ++i) {
    row.back().value = model[i].key;
    for (std::size_t k = 0; k < columns.size(); ++k) row[k].value = columns[k][i].value;
    append_object(row, rows);
  }
  return rows;
}

/// {"columns": ["p", "y"], "data": [[0.8, 1], [0.3, 0]]}
std::string rows_under_names(std::string_view names, std::string_view array, std::size_t most) {
  const JsonItems header = items_of(names);
  std::string rows;
  for (std::size_t line = 1; const JsonItem& row : items_of(array, most)) {
    JsonItems cells = row.is_array() ? items_of(row.value) : JsonItems();
    if (cells.size() != header.size()) {
      throw ChunkError(line, "", "the row is not a list of " + count_of(header.size(), "value"),
                       "Give every row one value for each column.");
    }
    for (std::size_t k = 0; k < cells.size(); ++k) cells[k].key = header[k].value;
    append_object(cells, rows);
    ++line;
  }
  return rows;
}

/// Looks through a document for everything that has the shape of a table.
class TableFinder {
 public:
  TableFinder(std::string_view document, const TextOptions& options) : options_(options) {
    search("", document);
    if (document.size() <= kMaxRowBytes || tables_.empty()) {
      offer("(one row)", 0, {.ready = document});
    }
    if (tables_.empty()) tables_.push_back({.ready = document});
    offers_.resize(tables_.size());
  }

  /// Rows that lie ready in the document, or a way to write the first few of them.
  struct Rows {
    std::string_view ready = {};
    std::function<std::string(std::size_t most)> write = {};
  };

  [[nodiscard]] const Rows& choose(const std::string& file) const {
    return tables_[choose_table(offers_, file, options_)];
  }

 private:
  static bool starts_array_of(const JsonItem& item, char first) {
    return item.is_array() && trimmed(item.value.substr(1)).starts_with(first);
  }

  void search(const std::string& path, std::string_view object) {
    const JsonItems members = items_of(object);
    if (std::ranges::none_of(members, &JsonItem::is_nest)) return;
    const std::string own_name = path.empty() ? "." : path;
    const std::size_t size = object.size() / kRareShape;
    const bool is_keyed = members.size() > 1 && std::ranges::all_of(members, &JsonItem::is_object);
    const auto by_key = [=](std::size_t most) { return rows_by_key(object, most); };
    // What is inside the rows of a table is no table of its own.
    if (is_keyed && offer(own_name, size, {.write = by_key}) > 1 && !has_lists(members)) return;
    offer(own_name, size, {.write = [this, object](std::size_t most) {
            return rows_by_column(items_of(object), options_, most);
          }});
    const auto names = std::ranges::find_if(members, [](const JsonItem& member) {
      return member.name() == "columns" && starts_array_of(member, '"');
    });
    for (const JsonItem& member : members) {
      const std::string inner = (path.empty() ? "" : path + ".") + std::string(member.name());
      if (member.is_object()) {
        search(inner, member.value);
      } else if (starts_array_of(member, '{')) {
        offer(inner, member.value.size(), {.ready = member.value});
      } else if (starts_array_of(member, '[') && names != members.end() &&
                 member.name() != "index") {
        offer(inner, member.value.size(),
              {.write = [header = names->value, member](std::size_t most) {
                return rows_under_names(header, member.value, most);
              }});
      }
    }
  }

  /// Whether the first of some objects holds an array of objects.
  static bool has_lists(const JsonItems& objects) {
    return std::ranges::any_of(items_of(objects.front().value),
                               [](const JsonItem& item) { return starts_array_of(item, '{'); });
  }

  /// Returns how many expected names its first rows have.
  std::size_t offer(std::string name, std::size_t size, Rows rows) {
    constexpr std::size_t kRowsSampled = 100;
    const std::string written = rows.write ? rows.write(kRowsSampled) : "";
    const std::string_view sample = rows.write ? written : rows.ready.substr(0, 2 * kMaxRowBytes);
    if (sample.empty()) return 0;
    TableOffer table{.name = std::move(name), .has_number = false, .size = size};
    std::set<std::string> expected;
    bool has_chance = false;
    const auto look = [&](const std::vector<JsonField>& fields, std::size_t /*line*/) {
      for (const JsonField& field : fields) {
        if (field.is_nested || !options_.is_expected(field.path)) continue;
        expected.insert(field.path);
        const std::optional<double> number =
            parse_number(field.text.substr(0, field.text.find('%')));
        table.has_number = table.has_number || number.has_value();
        has_chance = has_chance || (number >= 0.0 && number <= 1.0);
      }
    };
    for_each_object(sample, look, kRowsSampled);
    // The document itself is a row only if it has more than a model's name and a timestamp.
    if (size == 0 && !rows.write && (!has_chance || expected.size() < 2)) return 0;
    table.expected_names = expected.size();
    offers_.push_back(std::move(table));
    tables_.push_back(std::move(rows));
    return expected.size();
  }

  /// An object holds its arrays, and so is larger. Among unknown tables it must still come second.
  static constexpr std::size_t kRareShape = 8;

  const TextOptions& options_;
  std::vector<TableOffer> offers_;
  std::vector<Rows> tables_;
};

}  // namespace

bool may_be_json_document(std::string_view head) {
  head = trimmed(head);
  return head.starts_with('{') && end_of_nest(head, 0).value_or(head.size()) == head.size();
}

std::string rows_of_json_document(std::string text, const std::string& file,
                                  const TextOptions& options) {
  const std::string_view document = trimmed(text);
  const std::optional<std::size_t> end = end_of_nest(document, 0);
  if (!end) refuse_short_json(0);
  if (*end < document.size() || document.back() != '}') return text;
  const TableFinder finder(document, options);
  const TableFinder::Rows& rows = finder.choose(file);
  if (rows.write) return rows.write(kEveryRow);
  text.erase(0, rows.ready.data() - text.data()).resize(rows.ready.size());
  return text;
}

}  // namespace forecheck::reading
