wavesim_part(commands USES check fuzz viz window EXCLUDE main.c)
add_executable(wavesim main.c)
target_link_libraries(wavesim PRIVATE commands)
set_target_properties(wavesim PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
