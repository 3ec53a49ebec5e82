if(GRAPHCODE_HAS_CUDA)
  graphcode_tests(graphcode_impl)
endif()
