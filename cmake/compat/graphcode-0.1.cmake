# What find_package(graphcode 0.1) gave: a target for each folder, with every header under its old
# name. graphcode::graphcode is not affected.
if(NOT TARGET graphcode::text)
  add_library(graphcode::text INTERFACE IMPORTED)
  target_link_libraries(graphcode::text INTERFACE graphcode::import)
  target_include_directories(graphcode::core INTERFACE
    "${graphcode_SHARE_DIR}/compat" "${graphcode_SHARE_DIR}/kit")
  # Some of the old headers still exist, so no forwarder would bring the old names to their users.
  target_compile_definitions(graphcode::core INTERFACE obstacle=skip_reason)
endif()
