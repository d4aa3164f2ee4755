pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE commands PkgConfig::CRITERION)
target_compile_definitions(unit_tests PRIVATE TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
add_test(NAME unit COMMAND unit_tests)

find_program(lit NAMES lit llvm-lit HINTS "${llvm_bindir}" REQUIRED)
# Under the sanitizers the unit tests cover the portable engine; all of lit again would take minutes.
set(engines best)
if(NOT WAVESIM_SANITIZE)
  list(APPEND engines portable)
endif()
# Some tests mostly wait for a time limit.
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
math(EXPR lit_workers "${cores} + 1")
foreach(engine ${engines})
  add_test(NAME lit-${engine} COMMAND "${lit}" -v -s --no-progress-bar -j${lit_workers}
           "-Dbuild=${PROJECT_BINARY_DIR}"
           "-Dllvm=${llvm_bindir}" -Dmajor=${llvm_major}
           "-Dsanitizers=${WAVESIM_SANITIZE}" -Dengine=${engine}
           -Dviewer=${has_viewer} "${CMAKE_CURRENT_SOURCE_DIR}/lit")
  set_tests_properties(lit-${engine} PROPERTIES RUN_SERIAL ON)
endforeach()

add_executable(uniformity_bench bench/uniformity_bench.c)
target_link_libraries(uniformity_bench PRIVATE uniformity)

if(has_viewer)
  add_executable(viewer_bench bench/viewer_bench.c)
  target_link_libraries(viewer_bench PRIVATE commands window PkgConfig::VIEWER)
endif()

add_subdirectory(fuzz)
# These only repeat the campaigns of the lit tests on other faults, and take minutes under the sanitizers.
if(NOT WAVESIM_SANITIZE)
  add_subdirectory(mutants)
endif()
