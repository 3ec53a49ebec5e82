// The module's entry point, its exceptions, and whole runs.
#include "core/system_files.hpp"
#include "graphcode/errors.hpp"
#include "graphcode/program.hpp"
#include "graphcode/run.hpp"
#include "io/signals.hpp"
#include "python/bindings/bindings.hpp"
#include "python/bindings/interrupt.hpp"

namespace graphcode::python {
namespace {

void raise_error(const char* type, const std::exception& error) {
  const nb::module_ errors = nb::module_::import_("graphcode.errors");
  const nb::object message =
      call(errors.attr("reworded"), nb::make_tuple(std::string(error.what())));
  PyErr_SetObject(errors.attr(type).ptr(), message.ptr());
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const VariantFailure& failure) {
    failure.cause->restore();
  } catch (const InputError& error) {
    raise_error("InputError", error);
  } catch (const UsageError& error) {
    raise_error("UsageError", error);
  } catch (const OutOfMemory& error) {
    raise_error("OutOfMemory", error);
  } catch (const Unsupported& error) {
    raise_error("Unsupported", error);
  } catch (const DeviceFault& error) {
    raise_error("DeviceFault", error);
  }
}

/// Each result's folder, and whether it is complete.
std::map<std::string, bool> run_config(const std::string& config,
                                       const std::vector<std::string>& overrides,
                                       const std::string& out, const std::string& resume,
                                       const std::string& machine, bool in_process) {
  RunOptions options;
  options.overrides = overrides;
  options.out = out;
  options.resume = resume;
  options.machine = machine;
  options.in_process = in_process;
  std::map<std::string, bool> folders;
  for (const RunResult& result : run(config, options)) folders[result.folder] = result.complete;
  return folders;
}

int run_command_line(const std::vector<std::string>& words) {
  std::vector<const char*> arguments;
  arguments.reserve(words.size());
  for (const std::string& word : words) arguments.push_back(word.c_str());
  return cli::run_program(static_cast<int>(arguments.size()), arguments.data());
}

}  // namespace
}  // namespace graphcode::python

// NOLINTNEXTLINE(readability-identifier-naming,performance-unnecessary-value-param)
NB_MODULE(_core, module) {
  using namespace graphcode::python;  // NOLINT(google-build-using-namespace)
  // Variants' classes are kept until the end, and with them whatever their modules hold.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate_error);
  graphcode::explain_crashes_on_changed_packs();
  guard_exit();
  bind_items(module);
  bind_graph_codes(module);
  bind_page(module);
  bind_filters(module);
  bind_searcher(module);
  bind_variants(module);
  const nb::call_guard<WithoutGil> without_gil;
  module.attr("version") = GRAPHCODE_VERSION;
  module.def("set_program_path", graphcode::set_program_path);
  module.def("run", run_config, without_gil);
  module.def("run_command_line", run_command_line, without_gil);
}
