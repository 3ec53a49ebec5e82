// Variants written in Python, as the rest of the library sees them.
#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "graphcode/errors.hpp"
#include "graphcode/variant.hpp"
#include "python/bindings/bindings.hpp"

namespace graphcode::python {
namespace {

/// The GIL guards it.
std::set<std::string>& python_variants() {
  static std::set<std::string> names;
  return names;
}

/// Calls Python from any thread, and turns its exceptions into the library's.
template <typename Function>
auto call_python(const Function& call) {
  const nb::gil_scoped_acquire acquired;
  try {
    return call();
  } catch (nb::python_error& error) {
    const nb::module_ errors = nb::module_::import_("graphcode.errors");
    const auto line = nb::cast<std::string>(errors.attr("one_line")(error.value()));
    if (error.matches(errors.attr("Unsupported"))) throw Unsupported(line);
    if (error.matches(PyExc_MemoryError)) throw OutOfMemory(line);
    throw VariantFailure(line, std::move(error));
  }
}

/// A batch in the form of a collection's arrays.
nb::tuple batch_arrays(Span<const Query> queries, std::size_t vocabulary_size) {
  struct Flat {
    std::vector<std::uint64_t> term_offsets{0};
    std::vector<std::uint64_t> edge_offsets{0};
    std::vector<TermId> terms;
    std::vector<Edge> edges;
  };
  const auto flat = std::make_shared<Flat>();
  for (const Query& query : queries) {
    flat->terms.insert(flat->terms.end(), query.terms.begin(), query.terms.end());
    flat->edges.insert(flat->edges.end(), query.edges.begin(), query.edges.end());
    flat->term_offsets.push_back(flat->terms.size());
    flat->edge_offsets.push_back(flat->edges.size());
  }
  const auto array = [&](auto& values) { return array_of(values.data(), {values.size()}, flat); };
  return nb::make_tuple(array(flat->term_offsets), array(flat->terms), array(flat->edge_offsets),
                        edge_array(flat->edges, flat), vocabulary_size);
}

/// `definition` is a graphcode.registry.Definition, which lives as long as the interpreter.
class PythonVariant final : public Variant {
 public:
  explicit PythonVariant(nb::handle definition) : definition_(definition) {}
  ~PythonVariant() override {
    const nb::gil_scoped_acquire acquired;
    prepared_.reset();
  }

  void prepare(CollectionView items, const Options& options) override {
    items_ = items;
    call_python([&] {
      prepared_ = definition_.attr("prepare")(arrays_of(items), options.values, options.threads);
    });
  }

  void search(Span<const Query> queries, std::size_t top, Rankings& out,
              PhaseTimes* /*phases*/) override {
    out.reset(queries.size(), std::min(top, items_.size()));
    if (out.size() == 0 || out.length() == 0) return;
    call_python([&] {
      const nb::tuple batch = batch_arrays(queries, items_.collection().vocabulary().size());
      const nb::object answers = definition_.attr("search")(prepared_, batch, out.length());
      for (std::size_t query = 0; query < queries.size(); ++query) {
        keep(answers[query], query, out);
      }
    });
  }

  Footprint footprint() const override {
    return call_python([&] {
      const auto bytes = [&](const char* name) {
        return nb::cast<std::uint64_t>(nb::getattr(prepared_, name, nb::int_(0)));
      };
      return Footprint{bytes("host_bytes"), bytes("device_bytes")};
    });
  }

 private:
  void keep(const nb::object& answer, std::size_t query, Rankings& out) {
    const auto indices = nb::cast<ArrayIn<std::int64_t, 1>>(answer[0]);
    const auto scores = nb::cast<ArrayIn<std::int64_t, 1>>(answer[1]);
    hits_.resize(indices.size());
    for (std::size_t i = 0; i < hits_.size(); ++i) {
      if (static_cast<std::size_t>(indices(i)) >= items_.size()) {
        throw InputError(fmt::format("search() returned item {}, but there are only {} items",
                                     indices(i), items_.size()));
      }
      hits_[i] = {static_cast<ItemIndex>(indices(i)), static_cast<Score>(scores(i))};
    }
    if (!std::is_sorted(hits_.begin(), hits_.end(), RanksBefore())) keep_best(hits_, out.length());
    out.assign(query, hits_);
  }

  nb::handle definition_;
  nb::object prepared_;
  CollectionView items_;
  std::vector<Hit> hits_;
};

/// A whole number is the default of a count, and a list holds the choices with the default first.
OptionSpec option_of(const std::string& name, nb::handle value) {
  const std::string help = "See the variant's class";
  if (nb::isinstance<nb::int_>(value)) {
    return count_option(name, help, nb::cast<std::string>(nb::str(value)), 0, 0xFFFFFFFF);
  }
  const auto words = nb::cast<std::vector<std::string>>(value);
  return word_option(name, help, words.at(0), words);
}

void register_definition(nb::handle definition) {
  VariantInfo info;
  info.name = nb::cast<std::string>(definition.attr("name"));
  info.idea = nb::cast<std::string>(definition.attr("idea"));
  info.uses_gpu = nb::cast<bool>(definition.attr("uses_gpu"));
  info.uses_threads = nb::cast<bool>(definition.attr("uses_threads"));
  for (const auto& [name, value] : nb::cast<nb::dict>(definition.attr("options"))) {
    info.options.push_back(option_of(nb::cast<std::string>(name), value));
  }
  info.make = [definition] { return std::make_unique<PythonVariant>(definition); };
  info.skip_reason = [definition] {
    return call_python([&] { return nb::cast<std::string>(definition.attr("skip_reason")()); });
  };
  register_variant(info);
  definition.inc_ref();  // A searcher or a run may still use it after it has been replaced.
  python_variants().insert(info.name);
}

nb::list describe_variants() {
  nb::list rows;
  for (const VariantInfo& info : registered_variants()) {
    std::map<std::string, std::string> defaults;
    for (const OptionSpec& option : info.options) defaults[option.name] = option.fallback;
    rows.append(nb::make_tuple(info.name, info.idea, defaults, info.uses_threads, info.uses_gpu,
                               info.skip_reason()));
  }
  return rows;
}

}  // namespace

bool is_written_in_python(const std::string& variant) {
  return std::any_of(python_variants().begin(), python_variants().end(), [&](const auto& name) {
    return fnmatch(variant.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
  });
}

void bind_variants(nb::module_& module) {
  module.def("register_variant", register_definition);
  module.def("variants", describe_variants);
}

}  // namespace graphcode::python
