#include "graphcode/variant.hpp"

#include "graphcode/errors.hpp"

namespace graphcode {

std::unique_ptr<Variant> VariantInfo::prepared(CollectionView items, const Options& given) const {
  const std::string reason = skip_reason();
  if (!reason.empty()) throw Unsupported(reason);
  std::unique_ptr<Variant> variant = make();
  variant->prepare(items, given.with_defaults(options));
  return variant;
}

const VariantInfo* find_variant(const Registry& registry, const std::string& name) {
  for (const VariantInfo& info : registry) {
    if (info.name == name) return &info;
  }
  return nullptr;
}

}  // namespace graphcode
