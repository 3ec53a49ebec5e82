#include "impl/cuda/query_tables.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "impl/cuda/layout/records.hpp"

namespace graphcode::cuda {
namespace {

void write_matrix(const Query& query, std::size_t border, Cell* matrix) {
  const std::size_t side = border + query.terms.size();
  std::fill_n(matrix, side * side, 0);
  for (const Edge& edge : query.edges)
    matrix[(border + edge.from) * side + border + edge.to] = edge.type;
}

void write_hash(const Query& query, std::uint16_t* heads, std::uint16_t* next) {
  std::fill_n(heads, SlotTables::buckets, 0);
  next[0] = 0;
  for (std::size_t slot = 1; slot <= query.terms.size(); ++slot) {
    const std::uint32_t bucket = SlotTables::bucket_of(query.terms[slot - 1]);
    next[slot] = heads[bucket] % SlotTables::crowded;
    heads[bucket] = static_cast<std::uint16_t>(slot + (next[slot] == 0 ? 0 : SlotTables::crowded));
  }
}

}  // namespace

DeviceQuery QueryTables::load(const Query& query, Tables tables, cudaStream_t stream) {
  const std::size_t size = query.terms.size();
  const bool with_matrix = tables != Tables::none;
  const bool with_hash = tables == Tables::slots;
  const std::size_t border = with_hash ? 1 : 0;
  std::size_t bytes = 0;
  const auto place = [&](std::size_t table_bytes) {
    const std::size_t offset = bytes;
    bytes += round_up(table_bytes, pack_bytes);
    return offset;
  };
  const std::size_t terms = place(size * sizeof(TermId));
  const std::size_t edges = place(query.edges.size() * sizeof(Edge));
  const std::size_t matrix =
      place(with_matrix ? (border + size) * (border + size) * sizeof(Cell) : 0);
  const std::size_t heads = place(with_hash ? SlotTables::buckets * sizeof(std::uint16_t) : 0);
  const std::size_t next = place(with_hash ? (size + 1) * sizeof(std::uint16_t) : 0);

  // Powers of two, so that ever larger queries reallocate only a few times.
  const std::size_t room = std::max(std::size_t{1} << bits_for(bytes), least_bytes);
  host_.reserve(room);
  device_.reserve(room);
  Byte* const host = host_.data();
  std::copy(query.terms.begin(), query.terms.end(), reinterpret_cast<TermId*>(host + terms));
  std::copy(query.edges.begin(), query.edges.end(), reinterpret_cast<Edge*>(host + edges));
  if (with_matrix) write_matrix(query, border, reinterpret_cast<Cell*>(host + matrix));
  if (with_hash) {
    write_hash(query, reinterpret_cast<std::uint16_t*>(host + heads),
               reinterpret_cast<std::uint16_t*>(host + next));
  }
  upload(device_.data(), host, bytes, stream);

  const Byte* const device = device_.data();
  const auto* const cells = reinterpret_cast<const Cell*>(device + matrix);
  return {reinterpret_cast<const TermId*>(device + terms),
          reinterpret_cast<const Edge*>(device + edges),
          static_cast<std::uint32_t>(size),
          static_cast<std::uint32_t>(query.edges.size()),
          with_hash ? nullptr : cells,
          {reinterpret_cast<const std::uint16_t*>(device + heads),
           reinterpret_cast<const std::uint16_t*>(device + next), cells}};
}

}  // namespace graphcode::cuda
