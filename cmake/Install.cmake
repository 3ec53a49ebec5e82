# The component `program` is what a wheel holds. A wheel has no links, and its own place for Python.
set_target_properties(graphcode PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS graphcode DESTINATION bin COMPONENT program)
install(DIRECTORY configs DESTINATION share/graphcode COMPONENT program)

file(CREATE_LINK graphcode "${PROJECT_BINARY_DIR}/gcsim-link" SYMBOLIC)
install(FILES "${PROJECT_BINARY_DIR}/gcsim-link" DESTINATION bin RENAME gcsim)
install(DIRECTORY plots/graphcode_plots DESTINATION share/graphcode/python
  PATTERN __pycache__ EXCLUDE)

foreach(folder IN LISTS library_folders ITEMS impl)
  set_target_properties(graphcode_${folder} PROPERTIES EXPORT_NAME ${folder})
  install(TARGETS graphcode_${folder} EXPORT graphcode DESTINATION lib)
endforeach()
install(DIRECTORY include/graphcode DESTINATION include)

include(CMakePackageConfigHelpers)
set(package "${PROJECT_BINARY_DIR}/package")
configure_package_config_file(cmake/graphcode-config.cmake.in "${package}/graphcode-config.cmake"
  INSTALL_DESTINATION lib/cmake/graphcode)
write_basic_package_version_file("${package}/graphcode-config-version.cmake"
  COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${package}/" DESTINATION lib/cmake/graphcode)
install(EXPORT graphcode NAMESPACE graphcode:: FILE graphcode-targets.cmake
  DESTINATION lib/cmake/graphcode)
