# graphcode_variants(<file>... [MISSING <reason>])
#
# Registers the variants of the current folder. impl/cuda/warp.cu is the variant cuda/warp, and
# defines `VariantInfo graphcode::cuda_warp()`. With MISSING, the files are not compiled, and each
# is listed as skipped for that reason, as impl/catalog.cpp describes it. A file that has no entry
# there is listed with its first line as its idea.
function(graphcode_variants)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "MISSING" "")
  get_filename_component(family "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    get_filename_component(stem "${file}" NAME_WE)
    if(arg_MISSING)
      file(STRINGS "${file}" idea LIMIT_COUNT 1 ENCODING UTF-8)
      string(REGEX REPLACE "^// (.*)\\.$" "\\1" idea "${idea}")
      set(entry "unbuilt_variant(\"${family}/${stem}\", R\"(${idea})\", \"${arg_MISSING}\")")
    else()
      set(entry "${family}_${stem}()")
      set_property(GLOBAL APPEND_STRING PROPERTY graphcode_declarations "VariantInfo ${entry};\n")
      target_sources(graphcode_impl PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
    endif()
    set_property(GLOBAL APPEND_STRING PROPERTY graphcode_entries "      ${entry},\n")
  endforeach()
endfunction()

function(graphcode_write_registry)
  get_property(declarations GLOBAL PROPERTY graphcode_declarations)
  get_property(entries GLOBAL PROPERTY graphcode_entries)
  configure_file(registry.cpp.in registry.cpp @ONLY)
  target_sources(graphcode_impl PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/registry.cpp")
endfunction()
