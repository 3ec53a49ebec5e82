file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
target_sources(graphcode_impl PRIVATE ${sources})

# Only these two files may use the newer instructions, and simd/kernels.cpp asks the CPU first.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(simd/avx2.cpp TARGET_DIRECTORY graphcode_impl
    PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi")
  set_source_files_properties(simd/avx512.cpp TARGET_DIRECTORY graphcode_impl
    PROPERTIES COMPILE_OPTIONS "-mavx512bw;-mbmi")
endif()
