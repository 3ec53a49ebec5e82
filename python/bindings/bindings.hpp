// The module graphcode._core. The package around it is the public face, and _core.pyi has the
// types.
#pragma once

#include <stdexcept>
#include <vector>

#include "graphcode/dataset.hpp"
#include "python/bindings/conversions.hpp"

namespace graphcode::python {

/// A dataset, and what makes looking up its names quick.
class Items {
 public:
  explicit Items(Dataset dataset) : dataset_(std::move(dataset)) {}

  const Dataset& dataset() const { return dataset_; }
  /// A notebook may live long enough to see its pack overwritten, and must not read it then.
  const Collection& collection() const {
    check_unchanged(dataset_.collection);
    return dataset_.collection;
  }
  /// The index of the first item of that name, or -1.
  std::int64_t find(const std::string& name);

 private:
  Dataset dataset_;
  std::vector<ItemIndex> by_name_;  ///< Sorted at the first look-up.
};

/// An exception of a variant written in Python. A run records its one line, and a Python caller
/// gets the exception itself.
struct VariantFailure : std::runtime_error {
  VariantFailure(const std::string& line, nb::python_error original)
      : std::runtime_error(line), cause(std::make_shared<nb::python_error>(std::move(original))) {}
  std::shared_ptr<nb::python_error> cause;
};

bool is_written_in_python(const std::string& variant);

void bind_items(nb::module_& module);
void bind_searcher(nb::module_& module);
void bind_variants(nb::module_& module);

}  // namespace graphcode::python
