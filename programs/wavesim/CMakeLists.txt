wavesim_part(commands . USES server fuzz reduce timeline no_window EXCLUDE main.c)
include(GNUInstallDirs)
file(RELATIVE_PATH installed_libraries "${CMAKE_INSTALL_FULL_BINDIR}"
     "${CMAKE_INSTALL_PREFIX}/${client_libraries}")
set_source_files_properties(application.c PROPERTIES COMPILE_DEFINITIONS
  "WAVESIM_BUILT_LIBRARIES=\"${client_libraries}\";WAVESIM_INSTALLED_LIBRARIES=\"${installed_libraries}\"")
add_executable(wavesim main.c)
target_link_libraries(wavesim PRIVATE commands)
add_dependencies(wavesim client_libraries)
set_target_properties(wavesim PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Loading SDL2 and the fifty libraries behind it would slow the start of every command, so
# `wavesim view` hands over to a twin, in which `window` takes the place of `no_window`.
if(has_viewer)
  add_executable(wavesim-view main.c)
  target_link_libraries(wavesim-view PRIVATE commands window)
  set_target_properties(wavesim-view PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_compile_definitions(wavesim PRIVATE WAVESIM_VIEW_PROGRAM="wavesim-view")
  add_dependencies(wavesim wavesim-view)
endif()
