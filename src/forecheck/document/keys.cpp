#include "forecheck/document/keys.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "forecheck/document/diagnostics.hpp"

namespace forecheck::report {
namespace {

using Json = nlohmann::ordered_json;

/// A file's name need not be UTF-8, and must not cost the user the result.
std::string indented(const Json& json) {
  return json.dump(2, ' ', true, Json::error_handler_t::replace);
}

/// nlohmann allocates in its destructors, so running out of memory within it would abort the
/// process. This runs out first.
void require_spare_memory() {
  constexpr std::size_t kSpareBytes = std::size_t{8} << 20U;
  void* volatile spare = ::operator new(kSpareBytes);
  ::operator delete(spare);
}

Json json_of(std::monostate /*none*/) { return nullptr; }
/// JSON has no infinity, and -0 would puzzle a reader.
Json json_of(double value) {
  return std::isinf(value) ? Json(value > 0 ? "inf" : "-inf") : Json(value + 0.0);
}
Json json_of(auto value) { return value; }

class JsonKeys final : public Keys {
 public:
  JsonKeys(Caller caller, const Description& describe) : Keys(caller) { describe(*this); }

  void long_list(std::string_view name, std::string_view /*type*/, std::size_t count,
                 const Item& item) override {
    whole[long_name = name] = Json::array();
    long_count = count;
    long_item = item;
  }

  Json whole = Json::object();
  std::string long_name;
  std::size_t long_count = 0;
  Item long_item;

 private:
  Json& next() { return open_.back()->is_array() ? open_.back()->emplace_back() : *keyed_; }
  void key(std::string_view name, KeyType /*type*/) override {
    keyed_ = &(*open_.back())[std::string(name)];
  }
  void put(Scalar value) override {
    next() = std::visit([](auto held) { return json_of(held); }, value);
  }
  void open(bool is_list) override {
    Json& part = *open_.emplace_back(&next());
    if (is_list || !part.is_object()) part = is_list ? Json::array() : Json::object();
  }
  void close() override { open_.pop_back(); }

  std::vector<Json*> open_ = {&whole};
  Json* keyed_ = nullptr;
};

class PathKeys final : public Keys {
 public:
  explicit PathKeys(std::function<void(const std::string&, Scalar)> take)
      : take_(std::move(take)) {}

 private:
  void key(std::string_view name, KeyType /*type*/) override {
    path_ = open_.back().value_or("") + std::string(name);
  }
  void put(Scalar value) override {
    if (open_.back()) take_(path_, value);
  }
  void open(bool is_list) override { open_.push_back(when(!is_list && open_.back(), path_ + "/")); }
  void close() override { open_.pop_back(); }

  std::function<void(const std::string&, Scalar)> take_;
  std::vector<std::optional<std::string>> open_ = {""};  ///< Empty within a list.
  std::string path_;
};

void append_item(const Json& item, std::string& list) {
  const std::string text = indented(item);
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    list.append("\n    ").append(text, start, end - start);
    start = end + 1;
  }
}

}  // namespace

void add_messages(Keys& keys, const Diagnostics& diagnostics) {
  keys.about("It is 1.").add("schema", 1);
  keys.about("Sentences on what may be wrong.")
      .add("warnings", warnings_in(diagnostics, keys.caller()));
  keys.about("The warnings and the notes. Test the `code`, since a `message` may be reworded.");
  keys.list("diagnostics", "Diagnostic", diagnostics, [&](const Diagnostic& one) {
    keys.add("code", one.code()).add("message", spelled(one.message, keys.caller()));
  });
}

void add_notes(Keys& keys, const std::vector<std::string>& notes) {
  keys.about("How the input was read.").add("notes", notes);
}

void add_assumptions(Keys& keys, const std::vector<std::string>& sentences) {
  keys.about("What the verdicts rest on.").add("assumptions", all_spelled(sentences, keys));
}

void add_withheld(Keys& keys, const Diagnostics& diagnostics) {
  keys.about("Why no verdict would be valid, and which flags mend it.")
      .add("verdicts_withheld", withheld_in(diagnostics, keys.caller()));
}

void add_unmet(Keys& keys, const std::vector<std::string>& unmet) {
  keys.about("A sentence for each requirement that was not met.")
      .add("unmet", all_spelled(unmet, keys));
}

std::vector<std::string> all_spelled(std::vector<std::string> sentences, const Keys& keys) {
  for (std::string& sentence : sentences) sentence = spelled(sentence, keys.caller());
  return sentences;
}

void write_json(const Description& describe, Caller caller,
                const std::function<void(std::string_view)>& sink) {
  constexpr std::size_t kBytesInBatch = std::size_t{1} << 20U;
  const JsonKeys top(caller, describe);
  const std::string frame = indented(top.whole) + "\n";
  if (!top.long_item) return sink(frame);
  // No string holds a line break, so only a key at the top can match.
  const std::string opening = "\n  \"" + top.long_name + "\": [";
  const std::size_t inside = frame.find(opening) + opening.size();
  sink(std::string_view(frame).substr(0, inside));
  std::string batch;
  for (std::size_t next = 0; next < top.long_count; batch.clear()) {
    require_spare_memory();
    for (; next < top.long_count && batch.size() < kBytesInBatch; ++next) {
      if (next > 0) batch += ',';
      append_item(JsonKeys(caller, [&](Keys& keys) { top.long_item(keys, next); }).whole, batch);
    }
    sink(batch);
  }
  sink((top.long_count > 0 ? "\n  " : "") + frame.substr(inside));
}

void for_each_value(const Description& describe,
                    const std::function<void(const std::string&, Scalar)>& take) {
  PathKeys keys(take);
  describe(keys);
}

}  // namespace forecheck::report
