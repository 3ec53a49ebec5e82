file(GLOB sources CONFIGURE_DEPENDS *.cpp)
target_sources(graphcode_impl PRIVATE ${sources})
