file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(variants_tests ${sources})
target_link_libraries(variants_tests PRIVATE graphcode_impl graphcode_search GTest::GTest GTest::Main)
target_compile_definitions(variants_tests PRIVATE GRAPHCODE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One process per variant, so that the collections are built and a GPU is started only once.
get_property(entries GLOBAL PROPERTY graphcode_entries)
string(REGEX MATCHALL "[a-z0-9_]+\\(\\)|\\(\"[a-z0-9_/]+\"" entries "${entries}")
foreach(entry IN LISTS entries)
  string(REGEX MATCH "[a-z0-9_/]+" name "${entry}")
  string(REPLACE "/" "_" name "${name}")
  add_test(NAME variants.${name} COMMAND variants_tests "--gtest_filter=*/${name}:*/${name}__*")
  # Threads that spin while they wait would starve the others on a small machine.
  set_tests_properties(variants.${name} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive
    SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests\\.\n.  SKIPPED [^F]*$")
endforeach()
add_test(NAME variants.parts COMMAND variants_tests "--gtest_filter=-Suite/*")
