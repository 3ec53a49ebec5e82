graphcode_tests(graphcode_machine graphcode_io)

add_library(fake_nvml MODULE fake_nvml.cpp)
set_target_properties(fake_nvml PROPERTIES CXX_VISIBILITY_PRESET default)
add_dependencies(machine_tests fake_nvml)
target_compile_definitions(machine_tests PRIVATE FAKE_NVML="$<TARGET_FILE:fake_nvml>")
