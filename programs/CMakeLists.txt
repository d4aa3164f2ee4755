# These two go into applications, which may have been built without the sanitizers and with any
# libraries. So they use only the C library, and export nothing.
function(wavesim_client_part name)
  wavesim_part(${ARGV})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
endfunction()

# wavesim_client_library(NAME FOLDER) makes and installs libwavesim-NAME.so from the C files of FOLDER.
set(client_libraries lib/wavesim)
function(wavesim_client_library name folder)
  wavesim_client_part(${name} ${folder} USES device)
  add_library(wavesim-${name} SHARED $<TARGET_OBJECTS:${name}>)
  target_link_libraries(wavesim-${name} PRIVATE device)
  target_link_options(wavesim-${name} PRIVATE -fno-sanitize=all LINKER:-z,defs LINKER:-z,nodelete
                      LINKER:--exclude-libs,ALL)
  set_target_properties(wavesim-${name} PROPERTIES
                        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${client_libraries}")
  install(TARGETS wavesim-${name} LIBRARY DESTINATION ${client_libraries})
  add_dependencies(client_libraries wavesim-${name})
endfunction()
add_custom_target(client_libraries)

wavesim_client_part(protocol protocol)
wavesim_client_part(device device USES protocol)
wavesim_client_library(opencl opencl)
add_subdirectory(hip)

wavesim_part(server server USES protocol capture diagnose triage record)
add_subdirectory(wavesim)
