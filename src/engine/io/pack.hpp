// A collection as one file that is used where it is mapped. docs/formats.md has the layout.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "graphcode/dataset.hpp"
#include "io/mapped_file.hpp"

namespace graphcode {

/// Whether the file starts as a pack does, whatever its name.
bool starts_as_pack(const std::string& path);

/// Maps the file and checks all of it. Throws InputError.
Dataset load_pack(const std::string& path);

/// The same for bytes, aligned to 8, that `owner` keeps alive. The error does not name a file.
Dataset open_pack(std::string_view bytes, std::shared_ptr<const void> owner);

/// For a caller who would otherwise call check_unchanged() often, and from many threads.
MappingWatch watch_pack(const Collection& collection);

/// Hands over the file's bytes, piece by piece.
void write_pack(const Dataset& dataset, const std::function<void(std::string_view)>& write,
                const ProgressCallback& progress = {});

void save_pack(const Dataset& dataset, const std::string& path,
               const ProgressCallback& progress = {});

/// The size of the file that save_pack() writes.
std::uint64_t pack_bytes(const Dataset& dataset);

/// Makes the checksum of an edited pack right again, so that tests reach the checks behind it.
/// Throws InputError if its header does not fit its size.
void reseal_pack(Span<char> bytes);

}  // namespace graphcode
