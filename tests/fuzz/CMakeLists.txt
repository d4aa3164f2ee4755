# libFuzzer targets for the parsers that wavesim has of its own. Each starts from a folder of seeds.
file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.c)

# How many inputs a target gets in the tests, where that is not 20,000.
set(assembly_fuzzer_runs 500)
set(bundle_fuzzer_runs 5000)
set(code_object_fuzzer_runs 1000)
set(format_fuzzer_runs 5000)
set(instruction_fuzzer_runs 300)
set(message_fuzzer_runs 1000)
set(newer_syntax_fuzzer_runs 1000)
set(source_text_fuzzer_runs 500)

foreach(source ${fuzzers})
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE commands)
  if(NOT WAVESIM_SANITIZE)
    # Still listed, so that clang-tidy knows how to read it.
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    continue()
  endif()
  target_link_options(${name} PRIVATE -fsanitize=fuzzer -fuse-ld=lld)
  set(seeds "${CMAKE_CURRENT_SOURCE_DIR}/${name}_seeds")
  if(NOT EXISTS "${seeds}")
    set(seeds "${CMAKE_CURRENT_BINARY_DIR}/${name}_seeds")
  endif()
  if(NOT DEFINED ${name}_runs)
    set(${name}_runs 20000)
  endif()
  add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run-fuzzer" $<TARGET_FILE:${name}>
                                "${seeds}" -seed=1 -runs=${${name}_runs} -verbosity=0)
endforeach()
target_link_libraries(bundle_fuzzer PRIVATE hip)
if(NOT WAVESIM_SANITIZE)
  return()
endif()

# What goes into applications is otherwise built without the sanitizers.
target_sources(bundle_fuzzer PRIVATE "${PROJECT_SOURCE_DIR}/programs/hip/bundle.c")
target_sources(message_fuzzer PRIVATE "${PROJECT_SOURCE_DIR}/programs/protocol/message.c")

set(source "${CMAKE_CURRENT_SOURCE_DIR}/code_object_seed.s")
set(objects code_object_fuzzer_seeds/kernel.o code_object_fuzzer_seeds/kernel.hsaco)
add_custom_command(
  OUTPUT ${objects} DEPENDS "${source}"
  COMMAND "${llvm_bindir}/llvm-mc" -triple amdgcn-amd-amdhsa -mcpu gfx90a -filetype=obj "${source}"
          -o code_object_fuzzer_seeds/kernel.o
  COMMAND "${llvm_bindir}/ld.lld" -shared -z max-page-size=256 code_object_fuzzer_seeds/kernel.o
          -o code_object_fuzzer_seeds/kernel.hsaco)
target_sources(code_object_fuzzer PRIVATE ${objects})
set_source_files_properties(code_object_fuzzer_seeds/kernel.o PROPERTIES HEADER_FILE_ONLY ON)
