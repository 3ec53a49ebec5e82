#include "io/pack.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstddef>

#include "core/printable.hpp"
#include "io/atomic_file.hpp"
#include "io/collection_storage.hpp"
#include "io/hashes.hpp"
#include "io/invariants.hpp"
#include "io/mapped_file.hpp"
#include "io/progress_counter.hpp"

namespace graphcode {
namespace {

using Magic = std::array<char, 8>;
/// The line end shows a transfer in text mode.
constexpr Magic pack_magic{'G', 'C', 'P', 'A', 'C', 'K', '\r', '\n'};
/// Each version adds fields to the header. A pack has the lowest version that can hold it.
constexpr std::array<std::size_t, 3> header_bytes{88, 104, 128};
constexpr std::uint32_t generated_flag = 1;
constexpr std::uint32_t words_method_flag = 2;
constexpr std::uint32_t pictures_flag = 4;
constexpr std::size_t bytes_per_write = std::size_t{1} << 20U;

struct Header {
  Magic magic;
  std::uint32_t version;
  std::uint32_t flags;
  std::uint64_t checksum;
  std::uint64_t items;
  std::uint64_t terms;
  std::uint64_t edges;
  std::uint64_t words;
  std::uint64_t notes;
  std::uint64_t name_bytes;
  std::uint64_t word_bytes;
  std::uint64_t note_bytes;
  // From version 2 on.
  std::uint64_t named_types;
  std::uint64_t type_name_bytes;
  // From version 3 on.
  std::uint64_t counts;
  std::uint64_t ids;
  std::uint64_t id_bytes;

  std::uint32_t lowest_version() const {
    if (counts != 0 || ids != 0 || (flags & (words_method_flag | pictures_flag)) != 0) return 3;
    return named_types != 0 ? 2 : 1;
  }
  std::string_view bytes() const {
    return {reinterpret_cast<const char*>(this), header_bytes.at(version - 1)};
  }
};
static_assert(offsetof(Header, named_types) == header_bytes[0] &&
              offsetof(Header, counts) == header_bytes[1] && sizeof(Header) == header_bytes[2]);

struct Contents {
  Header header{};
  CollectionArrays arrays;
  StringTable notes;  ///< The origin's description, and then the files that were skipped.

  /// In the file's order. Wider elements come first, so every array is aligned without padding.
  template <typename Visit>
  void for_each_array(Visit visit) {
    visit(arrays.term_offsets, header.items + 1);
    visit(arrays.edge_offsets, header.items + 1);
    visit(arrays.names.offsets, header.items + 1);
    visit(arrays.vocabulary.offsets, header.words + 1);
    visit(notes.offsets, header.notes + 1);
    if (header.named_types != 0) visit(arrays.type_names.offsets, header.named_types + 1);
    if (header.ids != 0) visit(arrays.ids.offsets, header.ids + 1);
    const bool has_pictures = (header.flags & pictures_flag) != 0;
    if (has_pictures) visit(arrays.pictures.offsets, header.items + 1);
    visit(arrays.terms, header.terms);
    visit(arrays.counts, header.counts);
    visit(arrays.edges, header.edges);
    visit(arrays.node_types, header.terms);
    visit(arrays.named_types, header.named_types);
    visit(arrays.names.bytes, header.name_bytes);
    visit(arrays.vocabulary.bytes, header.word_bytes);
    visit(notes.bytes, header.note_bytes);
    visit(arrays.type_names.bytes, header.type_name_bytes);
    visit(arrays.ids.bytes, header.id_bytes);
    if (has_pictures) visit(arrays.pictures.bytes, arrays.pictures.offsets[header.items]);
  }

  std::vector<std::string_view> array_bytes() {
    std::vector<std::string_view> bytes;
    for_each_array([&](auto array, std::uint64_t /*count*/) {
      bytes.emplace_back(reinterpret_cast<const char*>(array.data()), array.size_bytes());
    });
    return bytes;
  }

  std::uint64_t checksum() {
    Header unsealed = header;
    unsealed.checksum = 0;
    return checksum_of(unsealed.bytes(), array_bytes());
  }
};

/// A dataset laid out for writing.
class Outgoing {
 public:
  explicit Outgoing(const Dataset& dataset) {
    add_note(dataset.origin.description);
    for (const std::string& note : dataset.skipped) add_note(note);
    // A default Collection lacks even the first offsets.
    items_ = dataset.collection.size() == 0 ? make_collection({}, {}) : dataset.collection;
    const CollectionArrays& arrays = contents.arrays = items_.arrays();
    contents.notes = {note_offsets_, note_bytes_};
    contents.header = {pack_magic,
                       0,
                       (dataset.origin.generated ? generated_flag : 0) |
                           (arrays.method == TextMethod::words ? words_method_flag : 0) |
                           (arrays.pictures.size() != 0 ? pictures_flag : 0),
                       0,
                       arrays.names.size(),
                       arrays.terms.size(),
                       arrays.edges.size(),
                       arrays.vocabulary.size(),
                       contents.notes.size(),
                       arrays.names.bytes.size(),
                       arrays.vocabulary.bytes.size(),
                       note_bytes_.size(),
                       arrays.named_types.size(),
                       arrays.type_names.bytes.size(),
                       arrays.counts.size(),
                       arrays.ids.size(),
                       arrays.ids.bytes.size()};
    contents.header.version = contents.header.lowest_version();
  }

  Contents contents;

 private:
  void add_note(const std::string& note) {
    note_bytes_ += note;
    note_offsets_.push_back(note_bytes_.size());
  }

  Collection items_;
  std::vector<std::uint64_t> note_offsets_{0};
  std::string note_bytes_;
};

[[noreturn]] void refuse(const std::string& cause) {
  throw InputError("damaged .gcpack: " + cause + "; copy or pack it again");
}

Header read_header(std::string_view bytes) {
  if (bytes.substr(0, pack_magic.size()) !=
      std::string_view(pack_magic.data(), pack_magic.size())) {
    throw InputError("not a .gcpack: it does not start as one");
  }
  if (bytes.size() < header_bytes[0]) refuse("it is cut short");
  Header header{};
  bytes.copy(reinterpret_cast<char*>(&header), header_bytes[0]);
  if (header.version == 0 || header.version > header_bytes.size()) {
    throw InputError(
        "a .gcpack of format version " + std::to_string(header.version) +
        ", and this release reads versions 1 to 3; it is damaged or needs a newer graphcode");
  }
  if (bytes.size() < header.bytes().size()) refuse("it is cut short");
  bytes.copy(reinterpret_cast<char*>(&header), header.bytes().size());
  if (header.flags > (generated_flag | words_method_flag | pictures_flag) ||
      header.items > max_items || header.words > no_term || header.notes == 0 ||
      header.notes > max_items || header.named_types > max_edge_types ||
      header.version != header.lowest_version() ||
      (header.counts != 0 && header.counts != header.terms) ||
      (header.ids != 0 && header.ids != header.items)) {
    refuse("its header is out of range");
  }
  return header;
}

Contents locate_arrays(std::string_view bytes) {
  Contents contents;
  contents.header = read_header(bytes);
  bytes.remove_prefix(contents.header.bytes().size());
  contents.for_each_array([&](auto& array, std::uint64_t count) {
    if (count > bytes.size() / sizeof(array[0])) refuse("it is cut short");
    array = {reinterpret_cast<decltype(array.data())>(bytes.data()), count};
    bytes.remove_prefix(array.size_bytes());
  });
  if (!bytes.empty()) refuse("it is longer than its header says");
  return contents;
}

}  // namespace

bool starts_as_pack(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  Magic magic{};
  return file && read(file.get(), magic.data(), magic.size()) > 0 && magic == pack_magic;
}

Dataset open_pack(std::string_view bytes, std::shared_ptr<const void> owner) {
  Contents contents = locate_arrays(bytes);
  if (contents.checksum() != contents.header.checksum) refuse("its checksum does not match");
  try {
    check_strings(contents.notes, "notes");
    check_invariants(contents.arrays);
  } catch (const InputError& error) {
    refuse(error.what());
  }
  Dataset dataset;
  if ((contents.header.flags & words_method_flag) != 0) contents.arrays.method = TextMethod::words;
  dataset.collection = Collection(contents.arrays, std::move(owner));
  dataset.origin = {(contents.header.flags & generated_flag) != 0, printable(contents.notes[0])};
  for (std::size_t i = 1; i < contents.notes.size(); ++i)
    dataset.skipped.push_back(printable(contents.notes[i]));
  dataset.total = dataset.collection.size();
  return dataset;
}

Dataset load_pack(const std::string& path) {
  const MappedFile file = map_file(path);
  Dataset dataset;
  try {
    dataset = open_pack(file.bytes, file.owner);
  } catch (const InputError& error) {
    MappingWatch(file.bytes.data()).check();
    throw file_error(path, error.what());
  }
  check_unchanged(dataset.collection);
  // Searches read no node types, counts or pictures, so those need not stay resident.
  const CollectionArrays& arrays = dataset.collection.arrays();
  release_pages(arrays.node_types.data(), arrays.node_types.size_bytes());
  release_pages(arrays.counts.data(), arrays.counts.size_bytes());
  release_pages(arrays.pictures.bytes.data(), arrays.pictures.bytes.size());
  return dataset;
}

// Whatever borrows items from a pack also borrows its vocabulary.
MappingWatch watch_pack(const Collection& collection) {
  return MappingWatch(collection.vocabulary().offsets.data());
}

void check_unchanged(const Collection& collection) { watch_pack(collection).check(); }

void write_pack(const Dataset& dataset, const std::function<void(std::string_view)>& write,
                const ProgressCallback& progress) {
  check_unchanged(dataset.collection);
  Outgoing pack(dataset);
  pack.contents.header.checksum = pack.contents.checksum();
  write(pack.contents.header.bytes());
  ProgressCounter counter(progress, pack_bytes(dataset) - pack.contents.header.bytes().size());
  for (const std::string_view array : pack.contents.array_bytes()) {
    for (std::size_t at = 0; at < array.size(); at += bytes_per_write) {
      const std::string_view piece = array.substr(at, bytes_per_write);
      write(piece);
      counter.add(piece.size());
    }
  }
  check_unchanged(dataset.collection);
}

void save_pack(const Dataset& dataset, const std::string& path, const ProgressCallback& progress) {
  AtomicFile file(path);
  const auto write = [&](std::string_view piece) { file.write(piece); };
  write_pack(dataset, write, progress);
  file.commit();
}

std::uint64_t pack_bytes(const Dataset& dataset) {
  Outgoing pack(dataset);
  std::uint64_t bytes = pack.contents.header.bytes().size();
  pack.contents.for_each_array(
      [&](auto array, std::uint64_t /*count*/) { bytes += array.size_bytes(); });
  return bytes;
}

void reseal_pack(Span<char> bytes) {
  Contents contents = locate_arrays({bytes.data(), bytes.size()});
  contents.header.checksum = contents.checksum();
  contents.header.bytes().copy(bytes.data(), bytes.size());
}

}  // namespace graphcode
