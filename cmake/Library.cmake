# graphcode_library(<name>): the static library graphcode_<name>, of every .cpp file in and below
# the current folder but main.cpp.
function(graphcode_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(graphcode_${name} STATIC ${sources})
endfunction()
