wavesim_client_library(hip .)
# The prototypes of the entry points are in HIP's headers, and a test holds them against those.
target_compile_options(hip PRIVATE -Wno-missing-prototypes)
# With the real library's soname, the loader does not look for that one. Other programs pay least
# if few symbols must be looked up.
set_target_properties(wavesim-hip PROPERTIES NO_SONAME ON
                      LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/versions.map")
target_link_options(wavesim-hip PRIVATE LINKER:-soname,libamdhip64.so.5 LINKER:-Bsymbolic
                    "LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/versions.map")
