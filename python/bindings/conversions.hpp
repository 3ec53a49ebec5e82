// How text and arrays cross between C++ and Python.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "graphcode/collection.hpp"

namespace graphcode::python {

namespace nb = nanobind;

/// Names, terms and paths are bytes that need not be UTF-8. As in os.fsdecode(), none is lost.
constexpr const char* lossless = "surrogateescape";

inline nb::object text_of(Span<const char> bytes) {
  return nb::steal(
      PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), lossless));
}

template <typename T, std::size_t dimensions>
using ArrayIn = nb::ndarray<const T, nb::ndim<dimensions>, nb::c_contig, nb::device::cpu>;

/// A NumPy array of `data`, which keeps `owner` until the array is gone.
template <typename T, typename Owner>
nb::object array_of(T* data, std::initializer_list<std::size_t> shape, Owner owner) {
  const nb::capsule keeper(new Owner(std::move(owner)),
                           [](void* kept) noexcept { delete static_cast<Owner*>(kept); });
  return nb::cast(nb::ndarray<nb::numpy, T>(data, shape, keeper));
}

/// Rows of `from`, `to` and `type`.
template <typename Owner>
nb::object edge_array(Span<const Edge> edges, Owner owner) {
  static_assert(sizeof(Edge) == 3 * sizeof(std::uint16_t));
  return array_of(reinterpret_cast<const std::uint16_t*>(edges.data()), {edges.size(), 3},
                  std::move(owner));
}

/// The arguments of the Python class Arrays, which share the collection's memory.
inline nb::tuple arrays_of(CollectionView items) {
  const Collection& owner = items.collection();
  const CollectionArrays& all = owner.arrays();
  const auto offsets = [&](Span<const std::uint64_t> starts) {
    return array_of(starts.data() + items.first(), {items.size() + 1}, owner);
  };
  return nb::make_tuple(
      offsets(all.term_offsets), array_of(all.terms.data(), {all.terms.size()}, owner),
      offsets(all.edge_offsets), edge_array(all.edges, owner), owner.vocabulary().size());
}

}  // namespace graphcode::python

namespace nanobind::detail {

/// In place of nanobind's own, which refuses text that is not UTF-8.
template <>
struct type_caster<std::string> {  // NOLINT(readability-identifier-naming)
  NB_TYPE_CASTER(std::string, const_name("str"))

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    const object encoded =
        steal(PyUnicode_AsEncodedString(source.ptr(), "utf-8", graphcode::python::lossless));
    if (!encoded.is_valid()) {
      PyErr_Clear();
      return false;
    }
    value.assign(PyBytes_AsString(encoded.ptr()), PyBytes_Size(encoded.ptr()));
    return true;
  }

  static handle from_cpp(const std::string& text, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) noexcept {
    return graphcode::python::text_of(text).release();
  }
};

}  // namespace nanobind::detail
