// What the parts of the module graphcode._core share: how text, arrays and items cross between C++
// and Python. The package around it is the public face, and _core.pyi has the types.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "graphcode/dataset.hpp"
#include "io/item_names.hpp"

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
      offsets(all.edge_offsets), edge_array(all.edges, owner), owner.vocabulary().size(),
      all.counts.empty() ? nb::none() : array_of(all.counts.data(), {all.counts.size()}, owner));
}

/// A dataset, and what makes looking up its names quick. A lone Graph Code is one of one item.
class Items {
 public:
  explicit Items(Dataset dataset, std::shared_ptr<const Items> by_gmaf = nullptr)
      : dataset_(std::move(dataset)),
        method_(dataset_.collection.text_method()),
        by_gmaf_(std::move(by_gmaf)) {}

  const Dataset& dataset() const { return dataset_; }
  /// A notebook may live long enough to see its pack overwritten, and must not read it then.
  const Collection& collection() const {
    check_unchanged(dataset_.collection);
    return dataset_.collection;
  }
  TextMethod method() const { return method_; }
  /// Queries of text may be loaded before it is known what they will search, and are then read by
  /// both methods. This is the second reading, or null.
  const Items* by_gmaf() const { return by_gmaf_.get(); }
  /// The reading that suits a collection of this method. Throws InputError if there is none.
  const Items& as_queries(TextMethod searched) const {
    return method_ == searched || method_ == TextMethod::none ? *this : other_reading(searched);
  }
  /// The index of the item of that name or id, or -1. The caller holds the GIL.
  std::int64_t find(const std::string& name);

 private:
  const Items& other_reading(TextMethod searched) const;

  Dataset dataset_;
  TextMethod method_;
  std::shared_ptr<const Items> by_gmaf_;
  std::shared_ptr<const ItemFinder> finder_;  ///< Made at the first look-up.
};

Items lone(const GraphCode& code, Origin origin = {}, const std::string& name = "");

/// An exception of a variant written in Python. A run records its one line, and a Python caller
/// gets the exception itself.
struct VariantFailure : std::runtime_error {
  VariantFailure(const std::string& line, nb::python_error original)
      : std::runtime_error(line), cause(std::make_shared<nb::python_error>(std::move(original))) {}
  std::shared_ptr<nb::python_error> cause;
};

bool is_written_in_python(const std::string& variant);

void bind_filters(nb::module_& module);
void bind_graph_codes(nb::module_& module);
void bind_items(nb::module_& module);
void bind_page(nb::module_& module);
void bind_searcher(nb::module_& module);
void bind_variants(nb::module_& module);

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
