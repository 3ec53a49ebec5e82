// The peer: every score from one cuSPARSE product, and CUB's radix sort.
//
// The product is exact while the largest possible sum is a whole number that the type holds, so
// each query gets float32 if that will do, and otherwise float64.
#include <cusparse.h>

#include <algorithm>
#include <string>
#include <type_traits>

#include "graphcode/errors.hpp"
#include "impl/catalog.hpp"
#include "impl/cuda/order/radix_order.hpp"
#include "impl/cuda/spmv/vectors.hpp"

namespace graphcode {
namespace cuda {
namespace {

void check_sparse(cusparseStatus_t status, const char* doing) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  const std::string message = std::string(doing) + ": " + cusparseGetErrorString(status);
  if (status == CUSPARSE_STATUS_ALLOC_FAILED) throw OutOfMemory(message);
  throw DeviceFault(message);
}

/// Owns what `create` makes from the arguments.
template <typename Handle, typename... Parameters, typename Destroy, typename... Arguments>
auto own(cusparseStatus_t (*create)(Handle*, Parameters...), Destroy destroy,
         Arguments... arguments) {
  Handle handle = nullptr;
  check_sparse(create(&handle, arguments...), "setting up cuSPARSE");
  return std::shared_ptr<std::remove_pointer_t<Handle>>(handle, destroy);
}

/// The matrix's values and the two vectors, in one precision.
template <typename Real>
class Product {
 public:
  void run(cusparseHandle_t library, const ScoreJob& job, const CsrBlock& block,
           cudaStream_t stream) {
    using Vectors = SpmvVectors<Real>;
    if (ones_.reserve(block.entries)) Vectors::fill_ones(ones_.data(), ones_.size(), stream);
    if (weights_.reserve(block.columns)) clear(weights_.data(), weights_.size(), stream);
    sums_.reserve(block.rows);
    Vectors::set_query(job, block, true, weights_.data(), stream);
    multiply(library, const_cast<Byte*>(job.layout), block);
    Vectors::set_query(job, block, false, weights_.data(), stream);
    Vectors::write_scores(job, block, sums_.data(), stream);
  }

  std::size_t bytes() const {
    return ones_.bytes() + weights_.bytes() + sums_.bytes() + workspace_.bytes();
  }

 private:
  void multiply(cusparseHandle_t library, Byte* layout, const CsrBlock& block) {
    constexpr cudaDataType type = std::is_same_v<Real, float> ? CUDA_R_32F : CUDA_R_64F;
    const auto matrix =
        own(cusparseCreateCsr, cusparseDestroySpMat, block.rows, block.columns, block.entries,
            layout + block.row_starts, layout + block.column_indices, ones_.data(),
            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type);
    const auto x =
        own(cusparseCreateDnVec, cusparseDestroyDnVec, block.columns, weights_.data(), type);
    const auto y = own(cusparseCreateDnVec, cusparseDestroyDnVec, block.rows, sums_.data(), type);
    const Real one = 1;
    const Real zero = 0;
    const auto call = [&](auto function, auto* last) {
      // The default algorithm, whose name changed after CUDA 10.2.
      check_sparse(function(library, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix.get(), x.get(),
                            &zero, y.get(), type, cusparseSpMVAlg_t{}, last),
                   "multiplying with cuSPARSE");
    };
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    workspace_.reserve(bytes);
    call(cusparseSpMV, workspace_.data());
  }

  DeviceBuffer<Real> ones_;
  DeviceBuffer<Real> weights_;
  DeviceBuffer<Real> sums_;
  DeviceBuffer<Byte> workspace_;
};

class CusparseKernel : public Kernel {
 public:
  explicit CusparseKernel(const Options& /*options*/) {}

  std::unique_ptr<Layout> lay_out(CollectionView items) override {
    return std::make_unique<CsrLayout>(items);
  }
  Tables tables() const override { return Tables::none; }
  std::unique_ptr<Ordering> make_ordering(const Options& /*options*/) override {
    return std::make_unique<RadixOrder>();
  }

  void score(const Layout& layout, const ScoreJob& job, cudaStream_t stream) override {
    const std::uint64_t base = job.query.edge_count + 1;
    const std::uint64_t sums = (job.query.term_count + 1) * base * base;
    if (sums > std::uint64_t{1} << 53U) {
      throw Unsupported("the query's scores need more than float64's 53 bits");
    }
    check_sparse(cusparseSetStream(library_.get(), stream), "setting up cuSPARSE");
    for (const CsrBlock& block : static_cast<const CsrLayout&>(layout).blocks()) {
      if (block.entries == 0) {
        clear(job.scores + block.first_row, block.rows, stream);
      } else if (sums <= std::uint64_t{1} << 24U) {
        single_.run(library_.get(), job, block, stream);
      } else {
        double_.run(library_.get(), job, block, stream);
      }
    }
  }

  std::size_t scratch_bytes() const override { return single_.bytes() + double_.bytes(); }

 private:
  std::shared_ptr<cusparseContext> library_ = own(cusparseCreate, cusparseDestroy);
  Product<float> single_;
  Product<double> double_;
};

/// As if every edge were distinct, and both precisions in use.
std::uint64_t most_bytes(CollectionView items) {
  constexpr std::uint64_t reals = sizeof(float) + sizeof(double);
  const std::uint64_t entries = items.term_count() + items.edge_count() + items.size();
  return entries * (sizeof(std::uint32_t) + reals) +
         items.edge_count() * (sizeof(EdgeColumn) + reals) +
         items.collection().vocabulary().size() * reals +
         EdgeColumn::buckets * sizeof(std::uint32_t);
}

}  // namespace
}  // namespace cuda

VariantInfo cuda_cusparse() {
  return cuda::kernel_variant(catalog_entry("cuda/cusparse"),
                              cuda::make_kernel<cuda::CusparseKernel>, cuda::most_bytes,
                              cuda::CsrLayout::host_bytes_for);
}

}  // namespace graphcode
