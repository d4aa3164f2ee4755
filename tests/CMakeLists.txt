pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE commands PkgConfig::CRITERION)
add_test(NAME unit COMMAND unit_tests)

find_program(lit NAMES lit llvm-lit HINTS "${llvm_bindir}" REQUIRED)
add_test(NAME lit COMMAND "${lit}" -v -s --no-progress-bar "-Dbuild=${PROJECT_BINARY_DIR}"
                          "-Dllvm=${llvm_bindir}" "${CMAKE_CURRENT_SOURCE_DIR}/lit")

add_executable(uniformity_bench bench/uniformity_bench.c)
target_link_libraries(uniformity_bench PRIVATE uniformity)
