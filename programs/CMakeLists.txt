# These two go into applications, which may have been built without the sanitizers and with any
# libraries. So they use only the C library, and export nothing.
function(wavesim_client_part name)
  wavesim_part(${ARGV})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
endfunction()

wavesim_client_part(protocol protocol)
wavesim_client_part(device device USES protocol)

add_subdirectory(wavesim)
