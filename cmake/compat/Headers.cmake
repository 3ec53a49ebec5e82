# This folder holds all that exists only so that programs written for version 0.1 still build.
# tests/promises has the proof.

# graphcode_forward(<old header> <header>...): the old name includes today's headers.
set(forwarders "${PROJECT_BINARY_DIR}/compat")
function(graphcode_forward old)
  # VariantInfo::obstacle was renamed, and only a macro can give a data member a second name.
  set(text "// This header's name in version 0.1.\n#define obstacle skip_reason\n")
  foreach(header IN LISTS ARGN)
    string(APPEND text "#include \"${header}\"\n")
  endforeach()
  file(GENERATE OUTPUT "${forwarders}/${old}" CONTENT "${text}")
  graphcode_install_kit(${ARGN})
endfunction()

foreach(name collection errors graph metrics options phases portable progress query rankings score
    span variant)
  graphcode_forward(core/${name}.hpp
    core/arithmetic.hpp graphcode/errors.hpp graphcode/progress.hpp graphcode/variant.hpp)
endforeach()
graphcode_forward(cli/program.hpp graphcode/program.hpp)
graphcode_forward(io/dataset.hpp graphcode/dataset.hpp io/content_hash.hpp)
graphcode_forward(io/generator.hpp graphcode/dataset.hpp)
foreach(name team variants)
  graphcode_forward(impl/sequential/${name}.hpp impl/cpu/${name}.hpp)
endforeach()
graphcode_install_kit(core/quantities.hpp io/atomic_file.hpp io/gc_file.hpp io/pack.hpp
  impl/registry.hpp impl/openmp/team.hpp impl/tbb/team.hpp impl/cuda/order/counting_order.hpp
  impl/cuda/order/host_order.hpp impl/cuda/order/radix_order.hpp)

install(DIRECTORY "${forwarders}/" DESTINATION share/graphcode/compat)
install(FILES "${CMAKE_CURRENT_LIST_DIR}/graphcode-0.1.cmake" DESTINATION lib/cmake/graphcode)
# For a variant of 0.1 that was put into impl/.
target_include_directories(graphcode_impl PRIVATE "${forwarders}")
