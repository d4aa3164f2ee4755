wavesim_part(sim USES ir m)

# The vector tier is compiled a second time for AVX2; vector/engine.c chooses at run time.
file(GLOB vector_sources CONFIGURE_DEPENDS vector/*.c)
list(FILTER vector_sources EXCLUDE REGEX "/engine\\.c$")
set_source_files_properties(${vector_sources} PROPERTIES
                            COMPILE_OPTIONS "-fno-trapping-math;-fno-strict-aliasing;$<$<CONFIG:Release>:-O2>;$<$<BOOL:${WAVESIM_SANITIZE}>:-fno-sanitize=fuzzer-no-link>")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_library(sim_avx2 OBJECT ${vector_sources})
  target_compile_definitions(sim_avx2 PRIVATE VECTOR_AVX2)
  target_compile_options(sim_avx2 PRIVATE -mavx2 -mfma -mbmi -mbmi2)
  target_include_directories(sim_avx2 PRIVATE "${PROJECT_BINARY_DIR}/include/sim")
  target_link_libraries(sim_avx2 PRIVATE ir)
  target_sources(sim PRIVATE $<TARGET_OBJECTS:sim_avx2>)
endif()
