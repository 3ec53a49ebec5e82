#include "impl/index/index_file.hpp"

#include <sys/stat.h>

#include <array>
#include <cstring>

#include "core/arithmetic.hpp"
#include "io/checksum.hpp"
#include "io/mapped_file.hpp"

namespace graphcode::index {
namespace {

/// The line end shows a transfer in text mode.
constexpr std::string_view index_magic = "GCINDX\r\n";
constexpr std::uint32_t index_version = 1;
constexpr std::uint32_t edges_flag = 1;
constexpr std::uint32_t groups_flag = 2;
constexpr std::size_t tile_alignment = 128;

struct FileHeader {
  std::array<char, 8> magic;
  std::uint32_t version;
  std::uint32_t flags;
  std::uint64_t checksum;
  std::uint64_t fingerprint;
  std::uint32_t tile_items;
  std::uint32_t item_tiles;
  std::uint32_t group_tiles;
  std::uint32_t large_tiles;
  std::uint64_t groups;
};

struct TileRecord {
  ItemIndex first_item;
  std::uint32_t items;
  std::uint32_t slot_count;
  std::uint32_t bucket_count;
  std::array<std::uint64_t, 6> starts;  ///< Of its arrays, in bytes from its own start.
  std::uint64_t bytes;
};
static_assert(sizeof(FileHeader) == 56 && sizeof(TileRecord) == 72, "both are saved as they lie");

template <typename T>
std::string_view bytes_of(const T* values, std::size_t count) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

/// Calls `visit(array, start)` for each of the tile's arrays.
template <typename Visit>
void each_array(Tile& tile, TileRecord& record, Visit visit) {
  std::uint64_t* start = record.starts.data();
  const auto each = [&](auto*&... arrays) { (visit(arrays, *start++), ...); };
  each(tile.slots, tile.postings, tile.bitmaps, tile.bucket_starts, tile.edge_postings,
       tile.columns);
}

/// Stands for all that an index is built from. The index holds term ids, so unlike the content
/// hash this covers the ids, and not the terms' text or the items' names.
std::uint64_t fingerprint_of(const Collection& collection, bool with_edges) {
  const auto whole = [](auto array) { return bytes_of(array.data(), array.size()); };
  const CollectionArrays& arrays = collection.arrays();
  std::vector<std::string_view> read{whole(arrays.term_offsets), whole(arrays.edge_offsets),
                                     whole(arrays.terms)};
  if (with_edges) read.push_back(whole(arrays.edges));
  return checksum_of({}, read);
}

std::uint64_t file_checksum(FileHeader header, const std::vector<std::string_view>& body) {
  header.checksum = 0;
  return checksum_of(bytes_of(&header, 1), body);
}

/// The tiles' records, the groups, and zeros up to the first tile.
std::size_t directory_bytes(const FileHeader& header) {
  const std::size_t tiles = std::size_t{header.item_tiles} + header.group_tiles;
  const std::size_t used = tiles * sizeof(TileRecord) + header.groups * sizeof(ItemGroup);
  return round_up(sizeof(FileHeader) + used, tile_alignment) - sizeof(FileHeader);
}

/// Empty if the file is not there, or holds nothing.
MappedFile map_index_file(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};  // Writing it will name any other cause.
  MappedFile file;
  if (S_ISREG(status.st_mode) && status.st_size != 0) file = map_file(path);
  const std::string_view start = file.bytes.substr(0, index_magic.size());
  if (!S_ISREG(status.st_mode) || start != index_magic.substr(0, start.size())) {
    throw file_error(path,
                     "is not a saved index, so it is left alone; give the index another path");
  }
  return file;
}

/// Empty unless the parts fill the file exactly and the checksum holds.
std::optional<Index> locate_parts(const MappedFile& file, const FileHeader& header) {
  std::string_view rest = file.bytes.substr(sizeof(FileHeader));
  if (header.groups > rest.size() || directory_bytes(header) > rest.size()) return {};
  std::vector<std::string_view> body{rest.substr(0, directory_bytes(header))};
  const char* directory = rest.data();
  rest.remove_prefix(body[0].size());

  Index index;
  index.parts = {(header.flags & edges_flag) != 0, (header.flags & groups_flag) != 0};
  index.mapped = true;
  for (std::size_t i = 0; i < std::size_t{header.item_tiles} + header.group_tiles; ++i) {
    TileRecord record{};
    std::memcpy(&record, std::exchange(directory, directory + sizeof(record)), sizeof(record));
    if (record.bytes > rest.size()) return {};
    BuiltTile& built = (i < header.item_tiles ? index.tiles : index.groups.tiles).emplace_back();
    built.tile.first_item = record.first_item;
    built.tile.items = record.items;
    built.tile.slot_count = record.slot_count;
    built.tile.bucket_count = record.bucket_count;
    each_array(built.tile, record, [&](auto*& array, std::uint64_t start) {
      array = reinterpret_cast<std::remove_reference_t<decltype(array)>>(
          rest.data() + std::min(start, record.bytes));
    });
    built.memory = {file.owner, const_cast<char*>(rest.data())};
    built.bytes = record.bytes;
    body.push_back(rest.substr(0, record.bytes));
    rest.remove_prefix(record.bytes);
  }
  if (!rest.empty() || file_checksum(header, body) != header.checksum) return {};
  const auto* const groups = reinterpret_cast<const ItemGroup*>(directory);
  index.groups.groups.assign(groups, groups + header.groups);
  index.groups.large_tiles = header.large_tiles;
  return index;
}

}  // namespace

std::optional<Index> read_index(const std::string& path, const Collection& collection,
                                std::uint32_t tile_items) {
  const MappedFile file = map_index_file(path);
  FileHeader header{};
  if (file.bytes.size() < sizeof(header)) return {};
  std::memcpy(&header, file.bytes.data(), sizeof(header));
  if (header.version != index_version || header.tile_items != tile_items ||
      header.fingerprint != fingerprint_of(collection, (header.flags & edges_flag) != 0)) {
    return {};
  }
  return locate_parts(file, header);
}

void write_index(AtomicFile& file, const Index& index, const Collection& collection,
                 std::uint32_t tile_items) {
  FileHeader header{{},
                    index_version,
                    (index.parts.edges ? edges_flag : 0) | (index.parts.groups ? groups_flag : 0),
                    0,
                    fingerprint_of(collection, index.parts.edges),
                    tile_items,
                    static_cast<std::uint32_t>(index.tiles.size()),
                    static_cast<std::uint32_t>(index.groups.tiles.size()),
                    index.groups.large_tiles,
                    index.groups.groups.size()};
  index_magic.copy(header.magic.data(), header.magic.size());

  std::string directory;
  std::vector<std::string_view> body(1);
  for (const std::vector<BuiltTile>* tiles : {&index.tiles, &index.groups.tiles}) {
    for (const BuiltTile& built : *tiles) {
      const char* const memory = static_cast<const char*>(built.memory.get());
      Tile tile = built.tile;
      TileRecord record{tile.first_item,   tile.items, tile.slot_count,
                        tile.bucket_count, {},         built.bytes};
      each_array(tile, record, [memory](auto* array, std::uint64_t& start) {
        start = static_cast<std::uint64_t>(reinterpret_cast<const char*>(array) - memory);
      });
      directory += bytes_of(&record, 1);
      body.emplace_back(memory, built.bytes);
    }
  }
  directory += bytes_of(index.groups.groups.data(), index.groups.groups.size());
  directory.resize(directory_bytes(header));
  body[0] = directory;

  header.checksum = file_checksum(header, body);
  file.write(bytes_of(&header, 1));
  for (const std::string_view part : body) file.write(part);
  file.commit();
}

}  // namespace graphcode::index
