# libFuzzer targets for the parsers that wavesim has of its own. Each starts from a folder of seeds.
file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.c)
foreach(source ${fuzzers})
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE commands)
  if(NOT WAVESIM_SANITIZE)
    # Still listed, so that clang-tidy knows how to read it.
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    continue()
  endif()
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  set(corpus "${CMAKE_CURRENT_BINARY_DIR}/${name}_corpus")
  file(MAKE_DIRECTORY "${corpus}")
  add_test(NAME ${name} COMMAND ${name} -seed=1 -runs=20000 -verbosity=0 "${corpus}"
                                "${CMAKE_CURRENT_SOURCE_DIR}/${name}_seeds")
endforeach()
