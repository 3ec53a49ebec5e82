graphcode_tests(graphcode_impl)

if(GRAPHCODE_HAS_CUDA)
  file(GLOB sources CONFIGURE_DEPENDS gpu/*_test.cpp)
  target_sources(cuda_scan_tests PRIVATE ${sources})
  target_link_libraries(cuda_scan_tests PRIVATE ${CMAKE_DL_LIBS})
endif()
