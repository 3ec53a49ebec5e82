// The two ways in which a single query reaches the GPU: as the parameters of a launch, or through a
// mailbox that a resident kernel reads. Every wait in the resident kernel is bounded.
#include "impl/cuda/index/single_query.cuh"

namespace graphcode {
namespace cuda {
namespace {

template <typename Job>
__global__ void __launch_bounds__(single_threads)
    search_launched(const GRAPHCODE_GRID_CONSTANT Job job) {
  auto& memory = *shared_memory<SingleMemory>();
  const Request request = job.request;
  const Segment segment(job.common.index, blockIdx.x);
  const bool copies_edges = request.edges <= job.common.shared_edges;
  const std::uint32_t words = request.terms + (copies_edges ? divide_up(request.edges * 3, 2U) : 0);
  const std::uint32_t word = threadIdx.x < words ? word_of(job, threadIdx.x) : 0;
  memory.clear(segment);
  FoundTerm found = {};
  if (threadIdx.x < request.terms) {
    memory.terms[threadIdx.x] = word;
    found = find_term(job.common.index, segment, word);
  }
  __syncthreads();
  const Edge* const edges =
      copies_edges ? memory.edges() : reinterpret_cast<const Edge*>(job.uploaded + request.terms);
  search_segment(job.common, request, segment, found, edges, memory, [&] {
    auto* const edge_words = reinterpret_cast<std::uint32_t*>(memory.edges());
    for (std::uint32_t i = threadIdx.x; i < words; i += single_threads) {
      if (i >= request.terms)
        edge_words[i - request.terms] = i == threadIdx.x ? word : word_of(job, i);
    }
    return true;
  });
}

/// Reads the words of one query from a mailbox.
struct Reader {
  const Mailbox& mailbox;
  std::uint32_t serial;
  long long most_cycles;
  const std::uint32_t* ended;  ///< Null, or where `launch` appears once no more words will come.
  std::uint32_t launch;

  /// False if the word does not come.
  __device__ bool read(std::uint32_t i, std::uint64_t& word) const {
    const long long start = clock64();
    for (bool last_try = false;;) {
      word = read_fresh(mailbox.words[i]);
      const bool has_ended = ended != nullptr && read_fresh(*ended) == launch;
      if (word >> Mailbox::payload_bits == serial) return true;
      if (last_try) return false;
      last_try = has_ended || static_cast<unsigned long long>(clock64() - start) >
                                  static_cast<unsigned long long>(most_cycles);
      if (last_try) __threadfence();
    }
  }
};

/// Copies each query from the host's mailbox to the GPU's, and decides when the kernel ends.
__device__ void relay_queries(const ResidentJob& job, std::uint64_t& request_word) {
  const long long start = clock64();
  bool goes_on = true;
  for (std::uint32_t serial = job.first_serial; goes_on; ++serial) {
    const Reader reader = {*job.on_host, serial, job.idle_cycles, nullptr, 0};
    const auto relay = [&](std::uint32_t i) {
      std::uint64_t word = 0;
      if (!reader.read(i, word)) return false;
      write_now(job.on_device->words[i], word);
      if (i == 0) request_word = word;
      return true;
    };
    const bool came = threadIdx.x >= Mailbox::polled_words || relay(threadIdx.x);
    if (__syncthreads_and(static_cast<int>(came)) == 0) break;
    const Request request = Mailbox::request_of(request_word);
    goes_on = request.top != 0;
    for (std::uint32_t i = Mailbox::polled_words + threadIdx.x;
         goes_on && i <= request.terms + request.edges; i += blockDim.x) {
      goes_on = relay(i);
    }
    const bool is_young = static_cast<unsigned long long>(clock64() - start) <
                          static_cast<unsigned long long>(job.life_cycles);
    goes_on = __syncthreads_and(static_cast<int>(goes_on && is_young)) != 0;
  }
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) write_now(job.on_device->ended, job.launch);
  if (threadIdx.x == 0) write_now(job.on_host->ended, job.launch);
}

/// Waits for a query's request and terms. False if none comes. Every thread calls it.
__device__ bool receive(const Reader& reader, std::uint64_t& request_word, SingleMemory& memory) {
  // Every block polls, so only about as many words are polled as most queries have terms.
  constexpr std::uint32_t polled = 128;
  static_assert(polled <= Mailbox::polled_words, "only those are always written");
  const auto take = [&](std::uint32_t i) {
    std::uint64_t word = 0;
    const bool came = reader.read(i, word);
    if (i == 0) request_word = word;
    if (i != 0) memory.terms[i - 1] = static_cast<TermId>(word);
    return came;
  };
  if (__syncthreads_and(static_cast<int>(threadIdx.x >= polled || take(threadIdx.x))) == 0)
    return false;
  const Request request = Mailbox::request_of(request_word);
  if (request.terms < polled) return request.top != 0;
  bool came = true;
  for (std::uint32_t i = polled + threadIdx.x; came && i <= request.terms; i += blockDim.x) {
    came = take(i);
  }
  return __syncthreads_and(static_cast<int>(came)) != 0;
}

__device__ bool receive_edges(const Reader& reader, const Request& request, Edge* edges) {
  // From the last thread down, since the first are looking the terms up.
  for (std::uint32_t i = blockDim.x - 1 - threadIdx.x; i < request.edges; i += blockDim.x) {
    std::uint64_t word = 0;
    if (!reader.read(1 + request.terms + i, word)) return false;
    edges[i] = Mailbox::edge_of(word);
  }
  return true;
}

/// The first block relays the queries, and the others search.
__global__ void __launch_bounds__(single_threads) search_resident(ResidentJob job) {
  __shared__ std::uint64_t request_word;
  if (blockIdx.x == 0) return relay_queries(job, request_word);
  auto& memory = *shared_memory<SingleMemory>();
  const TermIndex& index = job.common.index;
  for (std::uint32_t serial = job.first_serial;; ++serial) {
    // The relay ends the waiting. The bound is for a relay that never got to run.
    const Reader reader = {*job.on_device, serial, 2 * job.life_cycles, &job.on_device->ended,
                           job.launch};
    for (std::uint32_t number = blockIdx.x - 1; number < index.segments; number += gridDim.x - 1) {
      const Segment segment(index, number);
      const bool is_first = number == blockIdx.x - 1;
      memory.clear(segment);
      if (is_first && !receive(reader, request_word, memory)) return;
      if (!is_first) __syncthreads();
      const Request request = Mailbox::request_of(request_word);
      const FoundTerm found = threadIdx.x < request.terms
                                  ? find_term(index, segment, memory.terms[threadIdx.x])
                                  : FoundTerm{};
      const auto load_edges = [&] {
        return !is_first || receive_edges(reader, request, memory.edges());
      };
      if (!search_segment(job.common, request, segment, found, memory.edges(), memory, load_edges))
        return;
      // What this query did to the exchanges must be done before a later one uses them.
      __threadfence();
      __syncthreads();
    }
  }
}

}  // namespace

SingleKernels single_kernels() {
  return {search_launched<SmallJob>, search_launched<LargeJob>, search_resident, single_threads,
          sizeof(SingleMemory)};
}

}  // namespace cuda
}  // namespace graphcode
