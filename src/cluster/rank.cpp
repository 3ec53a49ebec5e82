#include "cluster/rank.hpp"

#include <malloc.h>

#include <algorithm>

#include "cluster/failure.hpp"
#include "cluster/items.hpp"
#include "cluster/vocabulary.hpp"
#include "cluster/wire.hpp"
#include "core/reference.hpp"
#include "graphcode/errors.hpp"
#include "harness/group.hpp"
#include "harness/measure/instruments.hpp"
#include "io/content_hash.hpp"
#include "machine/gpu.hpp"
#include "search/verification.hpp"

namespace graphcode::cluster {
namespace {

bool needs_other_ranks(Request request) {
  return request == Request::share_vocabulary || request == Request::select;
}

}  // namespace

void Rank::serve() {
  Bytes request;
  Bytes reply;
  try {
    for (link_.broadcast(request); Reader(request).value<Request>() != Request::leave;
         link_.broadcast(request)) {
      answer(request, reply);
      link_.send(reply, 0);
    }
  } catch (...) {
    end_job(link_);
  }
}

void Rank::answer(const Bytes& request, Bytes& reply, const ProgressCallback& progress) {
  Reader in(request);
  const auto kind = in.value<Request>();
  try {
    Writer out(reply);
    write_success(out);
    carry_out(kind, in, out, progress);
  } catch (...) {
    if (needs_other_ranks(kind)) end_job(link_);
    Writer out(reply);
    write_failure(out);
  }
}

void Rank::carry_out(Request request, Reader& in, Writer& out, const ProgressCallback& progress) {
  // clang-format off
  switch (request) {
    case Request::load: load(in, out, progress); break;
    case Request::share_vocabulary: loaded_ = with_shared_vocabulary(link_, loaded_); break;
    case Request::sum_up: sum_up(out); break;
    case Request::check_unchanged: check_unchanged(loaded_); break;
    case Request::list_names: write_strings(out, loaded_.names()); break;
    case Request::count_terms: count_terms(in, out); break;
    case Request::fetch: write_held_items(out, loaded_, first_item(), in.array<ItemIndex>()); break;
    case Request::select: select(in); break;
    case Request::check: check(in); break;
    case Request::estimate: estimate(in, out); break;
    case Request::start_gpu: machine::start_gpu(in.value<unsigned>()); break;
    case Request::prepare: prepare(in); break;
    case Request::search: search(in, out); break;
    case Request::footprint: out.value(variant_->footprint()); break;
    case Request::release: release(); break;
    case Request::reference: reference(in, out); break;
    case Request::make_flush: make_flush(in); break;
    case Request::flush: flush_(); break;
    case Request::leave: break;
  }
  // clang-format on
}

void Rank::load(Reader& in, Writer& out, const ProgressCallback& progress) {
  release();
  loaded_ = selected_ = Collection();
  const Dataset part = harness::load_part(read_spec(in), link_.rank(), link_.ranks(), progress);
  loaded_ = part.collection;
  split_ = {part.total, link_.ranks()};
  out.value(part.total).value(part.origin.generated).array(part.origin.description);
  if (link_.rank() != 0) return;
  // Files are skipped before parts are cut, so every rank has this same list.
  for (const std::string& file : part.skipped) out.array(file);
}

void Rank::sum_up(Writer& out) const {
  const CollectionView items = loaded_;
  out.value(content_hash_share(items, first_item()));
  out.value(items.term_count()).value(items.edge_count());
}

void Rank::count_terms(Reader& in, Writer& out) const {
  const std::size_t end = std::max(in.value<std::size_t>(), first_item());
  const std::size_t count = std::min(end - first_item(), loaded_.size());
  out.array(search::term_counts({loaded_, 0, count}));
}

void Rank::select(Reader& in) {
  const auto count = in.value<std::size_t>();
  const Span<const ItemIndex> order = in.array<ItemIndex>();
  release();
  selected_ = loaded_;
  if (count != split_.items || !order.empty())
    selected_ = deal_items(link_, loaded_, split_, count, order);
}

const VariantInfo& Rank::read_variant(Reader& in) const {
  const std::string name = in.text();
  const VariantInfo* const info = find_variant(variants_, name);
  if (info == nullptr) throw Unsupported("its program has no variant " + name);
  return *info;
}

void Rank::check(Reader& in) const {
  const std::string skip_reason = read_variant(in).skip_reason();
  if (!skip_reason.empty()) throw Unsupported(skip_reason);
}

void Rank::estimate(Reader& in, Writer& out) const {
  const VariantInfo& info = read_variant(in);
  out.value(info.estimate(selected_, read_options(in)));
}

void Rank::prepare(Reader& in) {
  const VariantInfo& info = read_variant(in);
  Options options = read_options(in);
  // Each rank holds other items, so each has a saved index of its own.
  if (options.has("index") && link_.ranks() > 1) {
    options.values["index"] +=
        "." + std::to_string(link_.rank()) + "-of-" + std::to_string(link_.ranks());
  }
  variant_ = info.prepared(selected_, options);
}

void Rank::search(Reader& in, Writer& out) {
  const auto top = in.value<std::size_t>();
  const bool times_phases = in.value<bool>();
  read_queries(in, queries_);
  PhaseTimes phases;
  variant_->search(queries_, top, found_, times_phases ? &phases : nullptr);
  search::check_batch(found_, queries_.size(),
                      [](std::size_t) { return search::ExpectedRanking(); });
  out.value(phases);
  if (link_.rank() != 0) write_rankings(out, found_);
}

void Rank::release() {
  variant_.reset();
  found_ = Rankings();
  flush_ = nullptr;
  malloc_trim(0);  // Or the next variant would find the memory taken.
}

void Rank::reference(Reader& in, Writer& out) {
  const auto top = in.value<std::size_t>();
  read_queries(in, queries_);
  out.array(reference_ranking(selected_, queries_.at(0), top));
}

void Rank::make_flush(Reader& in) {
  harness::Point point;
  point.uses_gpu = in.value<bool>();
  point.uses_threads = in.value<bool>();
  point.options = read_options(in).values;
  flush_ = harness::machine_instruments().cache_flush(point);
}

}  // namespace graphcode::cluster
