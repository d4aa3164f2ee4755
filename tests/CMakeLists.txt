pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE ir uniformity rewrite PkgConfig::CRITERION)
add_test(NAME unit COMMAND unit_tests)

add_executable(uniformity_bench bench/uniformity_bench.c)
target_link_libraries(uniformity_bench PRIVATE uniformity)
