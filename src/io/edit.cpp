// Each edit decides by name which items go where, and gather() copies them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/printable.hpp"
#include "graphcode/dataset.hpp"
#include "graphcode/errors.hpp"
#include "io/collection_storage.hpp"
#include "io/gather.hpp"
#include "io/interner.hpp"

namespace graphcode {
namespace {

constexpr std::size_t origins_listed = 3;

/// A source without items has no say, unless it is the first and none has any.
Origin mixed_origin(const std::vector<Dataset>& sources) {
  std::vector<std::string> descriptions;
  std::set<std::string_view> seen;
  bool generated = false;
  for (const Dataset& source : sources) {
    if (source.collection.size() == 0) continue;
    generated |= source.origin.generated;
    if (seen.insert(source.origin.description).second)
      descriptions.push_back(source.origin.description);
  }
  if (descriptions.empty()) return sources.empty() ? Origin{false, "empty"} : sources[0].origin;
  if (descriptions.size() > origins_listed + 1) {
    descriptions[origins_listed] = fmt::format("{} more", descriptions.size() - origins_listed);
    descriptions.resize(origins_listed + 1);
  }
  return {generated, fmt::format("{}", fmt::join(descriptions, " + "))};
}

/// The source's own origin, marked once, so that it stays short after any number of edits.
Origin edited_origin(const Dataset& dataset, const Dataset& other = {}) {
  constexpr std::string_view mark = ", edited";
  Origin origin = dataset.origin;
  if (!origin.generated && other.origin.generated && other.collection.size() != 0)
    origin = {true, origin.description + " + " + other.origin.description};
  if (origin.description.find(mark) == std::string::npos) origin.description += mark;
  return origin;
}

/// A file that was skipped no longer counts once an item of its name has come.
std::vector<std::string> still_skipped(const std::vector<Dataset>& sources,
                                       const StringTable& names) {
  std::vector<std::string> notes;
  for (const Dataset& source : sources)
    notes.insert(notes.end(), source.skipped.begin(), source.skipped.end());
  if (notes.empty()) return notes;
  Interner present;
  for (std::size_t i = 0; i < names.size(); ++i) present.intern(text_at(names, i));
  const auto has_come = [&](std::string_view note) {
    return present.find(note.substr(0, note.find(": "))) != no_term;
  };
  notes.erase(std::remove_if(notes.begin(), notes.end(), has_come), notes.end());
  return notes;
}

/// `choose` lists the items of the new dataset.
template <typename Choose>
Dataset edit(const std::vector<Dataset>& sources, const Origin& origin, Choose choose) {
  std::vector<Collection> collections;
  for (const Dataset& source : sources) {
    check_unchanged(source.collection);
    collections.push_back(source.collection);
  }
  std::vector<SourceItem> chosen;
  choose(chosen);
  Collection items = gather(collections, chosen);
  for (const Collection& source : collections) check_unchanged(source);
  std::vector<std::string> skipped = still_skipped(sources, items.names());
  return {std::move(items), origin, std::move(skipped), 0, chosen.size()};
}

Dataset concatenate(const std::vector<Dataset>& parts, const Origin& origin) {
  return edit(parts, origin, [&](std::vector<SourceItem>& chosen) {
    Interner names;
    for (std::uint32_t part = 0; part < parts.size(); ++part) {
      const StringTable& own = parts[part].collection.names();
      for (ItemIndex i = 0; i < own.size(); ++i) {
        if (const TermId first = names.intern(text_at(own, i)); first != chosen.size()) {
          throw InputError(fmt::format(
              "two items are named '{}', one in '{}' and one in '{}'; rename, drop or replace one",
              printable(text_at(own, i)), parts[chosen[first].source].origin.description,
              parts[part].origin.description));
        }
        chosen.push_back({part, i});
      }
    }
  });
}

/// For each item of the dataset, the id of its name in `wanted`, or no_term.
std::vector<TermId> match_names(const Dataset& dataset, const Interner& wanted, const char* verb) {
  const StringTable& names = dataset.collection.names();
  std::vector<TermId> matches(names.size());
  std::vector<bool> found(wanted.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    matches[i] = wanted.find(text_at(names, i));
    if (matches[i] != no_term) found[matches[i]] = true;
  }
  if (const auto lacking = std::find(found.begin(), found.end(), false); lacking != found.end()) {
    throw InputError(fmt::format("cannot {} '{}': no item in '{}' has that name", verb,
                                 printable(wanted[lacking - found.begin()]),
                                 dataset.origin.description));
  }
  return matches;
}

}  // namespace

Dataset join(const std::vector<Dataset>& parts) { return concatenate(parts, mixed_origin(parts)); }

Dataset add_items(const Dataset& dataset, const Dataset& added) {
  return concatenate({dataset, added}, edited_origin(dataset, added));
}

Dataset replace_items(const Dataset& dataset, const Dataset& replacements) {
  const auto choose = [&](std::vector<SourceItem>& chosen) {
    const StringTable& names = replacements.collection.names();
    Interner wanted;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (wanted.intern(text_at(names, i)) != i)
        throw InputError(fmt::format("two replacements are named '{}'", printable(names[i])));
    }
    const std::vector<TermId> matches = match_names(dataset, wanted, "replace");
    for (ItemIndex i = 0; i < matches.size(); ++i)
      chosen.push_back(matches[i] == no_term ? SourceItem{0, i} : SourceItem{1, matches[i]});
  };
  return edit({dataset, replacements}, edited_origin(dataset, replacements), choose);
}

Dataset drop_items(const Dataset& dataset, const std::vector<std::string>& names) {
  return edit({dataset}, edited_origin(dataset), [&](std::vector<SourceItem>& chosen) {
    Interner unwanted;
    for (const std::string& name : names) unwanted.intern(name);
    const std::vector<TermId> matches = match_names(dataset, unwanted, "drop");
    for (ItemIndex i = 0; i < matches.size(); ++i) {
      if (matches[i] == no_term) chosen.push_back({0, i});
    }
  });
}

}  // namespace graphcode
