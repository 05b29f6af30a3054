#include "forecheck/shape/recipe/header.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/io/dictionary.hpp"

namespace forecheck::reading {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replace = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replace, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::string suggestion(std::string_view wanted, const Names& names) {
  const std::string loose = loose_name(wanted);
  std::size_t least = 2 + loose.size() / 4;
  std::string sentence;
  for (const std::string& name : names) {
    const std::size_t distance = edit_distance(loose, loose_name(name));
    if (distance < least) {
      least = distance;
      sentence = fmt::format("Did you mean {}? ", in_quotes(name));
    }
  }
  return sentence;
}

}  // namespace

std::string loose_name(std::string_view name) {
  std::string loose = folded(name);
  std::ranges::replace_if(loose, [](char c) { return c == ' ' || c == '-'; }, '_');
  return loose;
}

Names split_list(std::string_view list, char separator,
                 const std::function<bool(std::string_view)>& is_item) {
  constexpr std::size_t kMostPiecesInAnItem = 8;
  if (list.empty()) return {};
  const std::vector<std::string_view> pieces = split_at(list, separator);
  Names items;
  for (std::size_t first = 0; first < pieces.size();) {
    const auto up_to = [&](std::size_t last) {
      return trimmed({pieces[first].begin(), pieces[last].end()});
    };
    std::size_t last = std::min(first + kMostPiecesInAnItem, pieces.size()) - 1;
    while (last > first && !is_item(up_to(last))) --last;
    items.emplace_back(up_to(last));
    first = last + 1;
  }
  return items;
}

Header::Header(std::string file, Names names) : file_(std::move(file)), names_(std::move(names)) {
  for (std::size_t i = 0; i < names_.size(); ++i) {
    if (!names_[i].empty()) by_loose_name_[loose_name(names_[i])].push_back(i);
  }
}

bool Header::has(std::string_view name) const { return by_loose_name_.contains(loose_name(name)); }

std::size_t Header::index(std::string_view name) const {
  const auto found = by_loose_name_.find(loose_name(name));
  if (found == by_loose_name_.end()) {
    throw InputError(Location{file_}, "there is no column " + in_quotes(name),
                     suggestion(name, names_) + listing());
  }
  std::vector<std::size_t> matches = found->second;
  if (matches.size() > 1) std::erase_if(matches, [&](std::size_t i) { return names_[i] != name; });
  if (matches.size() != 1) {
    throw InputError(Location{file_}, "several columns are named " + in_quotes(name),
                     "Rename all but one of them.");
  }
  return matches.front();
}

Names Header::columns(std::string_view list, char separator) const {
  return mapped(items(list, separator), [this](const std::string& name) { return spelling(name); });
}

std::string Header::listing() const {
  constexpr std::size_t kMostListed = 40;
  std::string text = "The columns are " + quoted_list(names_, kMostListed) + ".";
  if (!names_.empty() && names_.front().empty())
    text += fmt::format(" Call the first {}.", kFirstColumn);
  if (is_sampled) text += " A key is a column only if it comes in the file's first 2 MiB.";
  return text;
}

}  // namespace forecheck::reading
