#include "impl/index/index.hpp"

#include "impl/index/index_file.hpp"

namespace graphcode::index {
namespace {

Index build_index(CollectionView items, std::uint32_t tile_items, Parts parts) {
  Index index;
  index.parts = parts;
  index.tiles =
      build_tiles(items, tile_items, parts.edges ? Contents::terms_and_edges : Contents::terms);
  if (parts.groups) index.groups = build_groups(items, tile_items);
  return index;
}

}  // namespace

OptionSpec index_option() {
  OptionSpec option;
  option.name = "index";
  option.help = "A file that keeps the index between runs; it is written if it is missing or stale";
  option.kind = OptionSpec::Kind::text;
  return option;
}

Index open_or_build(CollectionView items, const Options& options, Parts wanted) {
  const auto tile_items = static_cast<std::uint32_t>(options.count("tile"));
  if (!options.has("index") || items.size() == 0 || items.size() != items.collection().size()) {
    return build_index(items, tile_items, wanted);
  }
  const std::string& path = options.text("index");
  if (std::optional<Index> saved = read_index(path, items.collection(), tile_items)) {
    // The file keeps what it has, so that two kinds of job do not rewrite it in turn.
    const Parts had = saved->parts;
    wanted = {wanted.edges || had.edges, wanted.groups || had.groups};
    if (wanted.edges == had.edges && wanted.groups == had.groups) return std::move(*saved);
  }
  AtomicFile file(path);  // An unwritable path fails here, before the long wait.
  Index index = build_index(items, tile_items, wanted);
  write_index(file, index, items.collection(), tile_items);
  return index;
}

}  // namespace graphcode::index
