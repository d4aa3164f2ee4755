cmake_minimum_required(VERSION 3.20)
project(wavesim VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Wave-level GPU simulator that tests LLVM's AMDGPU compiler")

option(WAVESIM_TESTS "Build the tests" OFF)
option(WAVESIM_VIEWER "Build the viewer, if SDL2 and what else it needs are found" ON)
option(WAVESIM_WERROR "Treat compiler warnings as errors" OFF)
option(WAVESIM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# LLVM's own CMake package needs a C++ compiler; llvm-config gives all that the C API needs.
set(LLVM_DIR "" CACHE PATH "An LLVM prefix or build folder, or its lib/cmake/llvm")
if(LLVM_DIR)
  find_program(llvm_config llvm-config PATHS "${LLVM_DIR}/bin" "${LLVM_DIR}/../../../bin"
               NO_DEFAULT_PATH NO_CACHE REQUIRED)
else()
  find_program(llvm_config NAMES llvm-config-22 llvm-config NO_CACHE REQUIRED)
endif()
foreach(query version includedir libdir bindir libs system-libs shared-mode)
  execute_process(COMMAND "${llvm_config}" --${query} OUTPUT_VARIABLE llvm_${query}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(llvm_version VERSION_LESS 22)
  message(FATAL_ERROR "wavesim needs LLVM 22 or later, but ${llvm_config} is ${llvm_version}")
endif()
separate_arguments(llvm_libraries UNIX_COMMAND "${llvm_libs} ${llvm_system-libs}")
if(llvm_shared-mode STREQUAL "static")
  list(APPEND llvm_libraries stdc++)
endif()
add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE "${llvm_includedir}")
target_link_directories(llvm INTERFACE "${llvm_libdir}")
target_link_libraries(llvm INTERFACE ${llvm_libraries})
target_compile_definitions(llvm INTERFACE WAVESIM_LLVM_BINDIR="${llvm_bindir}")

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.74 gio-2.0)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_compile_definitions(_GNU_SOURCE WAVESIM_VERSION="${PROJECT_VERSION}")
# Contraction would change the rounding of the simulated arithmetic.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wstrict-prototypes
                    -Wmissing-prototypes -Wwrite-strings -Wformat=2 -Wvla -Wundef
                    -Wno-missing-field-initializers)
if(WAVESIM_WERROR)
  add_compile_options(-Werror)
endif()
if(WAVESIM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

# Declares the current folder as a library of all its C files. A part sees only its own headers
# and those of the parts it USES, so the build enforces the dependencies in docs/architecture.md.
function(wavesim_part name)
  cmake_parse_arguments(part "" "" "USES;EXCLUDE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c)
  if(part_EXCLUDE)
    list(REMOVE_ITEM sources ${part_EXCLUDE})
  endif()
  add_library(${name} STATIC ${sources})
  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  set(root "${PROJECT_BINARY_DIR}/include/${name}")
  get_filename_component(parent "${root}/${folder}" DIRECTORY)
  file(MAKE_DIRECTORY "${parent}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${root}/${folder}" SYMBOLIC)
  target_include_directories(${name} PUBLIC "${root}")
  target_link_libraries(${name} PUBLIC ${part_USES})
endfunction()

add_subdirectory(ir)
add_subdirectory(sim)
add_subdirectory(analysis/uniformity)
add_subdirectory(analysis/rewrite)
add_subdirectory(analysis/check)
add_subdirectory(viz)
add_subdirectory(programs/wavesim)

if(WAVESIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
