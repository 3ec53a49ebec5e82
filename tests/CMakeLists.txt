find_package(GTest REQUIRED)
include(GoogleTest)

# Tests are slow to optimise, and spend their time in the libraries.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O0>")

# graphcode_tests(<library>...): the program <folder>_tests, of the folder's *_test.cpp files.
function(graphcode_tests)
  get_filename_component(folder "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE ${ARGN} GTest::GTest GTest::Main)
  target_compile_definitions(${folder}_tests PRIVATE GRAPHCODE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER lists EXCLUDE REGEX "/fuzz/CMakeLists.txt$")
foreach(list IN LISTS lists)
  get_filename_component(folder "${list}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
