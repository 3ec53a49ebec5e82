cmake_minimum_required(VERSION 3.18)
project(documented_names LANGUAGES C CXX)

find_package(graphcode 0.1 REQUIRED)
add_executable(documented-names main.cpp)
set_target_properties(documented-names PROPERTIES CXX_STANDARD 17)
target_link_libraries(documented-names
  PRIVATE graphcode::core graphcode::io graphcode::text graphcode::impl)
if(graphcode_HAS_CUDA)
  target_compile_definitions(documented-names PRIVATE GRAPHCODE_HAS_CUDA)
endif()
