target_sources(graphcode_impl PRIVATE device_group.cpp host_blocks.cpp options.cpp split.cpp)

if(GRAPHCODE_HAS_CUDA)
  graphcode_variants(stream.cpp devices.cpp)
else()
  graphcode_variants(stream.cpp devices.cpp MISSING "built without CUDA")
endif()
