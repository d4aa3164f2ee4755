cmake_minimum_required(VERSION 3.20)
project(wavesim VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Wave-level GPU simulator that tests LLVM's AMDGPU compiler")

option(WAVESIM_TESTS "Build the tests" OFF)
option(WAVESIM_VIEWER "Build the viewer, if SDL2 and what else it needs are found" ON)
option(WAVESIM_AVX512 "On x86-64, build the AVX-512 engine too" ON)
option(WAVESIM_WERROR "Treat compiler warnings as errors" OFF)
option(WAVESIM_SANITIZE "Build with ASan, UBSan and libFuzzer; needs clang" OFF)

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
foreach(query version includedir obj-root libdir bindir libs system-libs shared-mode)
  execute_process(COMMAND "${llvm_config}" --${query} OUTPUT_VARIABLE llvm_${query}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(llvm_version VERSION_LESS 22)
  message(FATAL_ERROR "wavesim needs LLVM 22 or later, but ${llvm_config} is ${llvm_version}")
endif()
string(REGEX MATCH "^[0-9]+" llvm_major "${llvm_version}")
separate_arguments(llvm_libraries UNIX_COMMAND "${llvm_libs} ${llvm_system-libs}")
if(llvm_shared-mode STREQUAL "static")
  list(APPEND llvm_libraries stdc++)
endif()
add_library(llvm INTERFACE)
# In a build folder of LLVM, the generated headers lie apart from the others.
target_include_directories(llvm SYSTEM INTERFACE "${llvm_includedir}" "${llvm_obj-root}/include")
target_link_directories(llvm INTERFACE "${llvm_libdir}")
target_link_libraries(llvm INTERFACE ${llvm_libraries})
target_compile_definitions(llvm INTERFACE WAVESIM_LLVM_BINDIR="${llvm_bindir}")

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.74 gio-2.0)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(ELF REQUIRED IMPORTED_TARGET libelf libdw)
pkg_search_module(MSGPACK REQUIRED IMPORTED_TARGET msgpack-c msgpack)

add_compile_definitions(_GNU_SOURCE WAVESIM_VERSION="${PROJECT_VERSION}")
# Contraction would change the rounding of the simulated arithmetic.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wstrict-prototypes
                    -Wmissing-prototypes -Wwrite-strings -Wformat=2 -Wvla -Wundef
                    -Wno-missing-field-initializers)
if(WAVESIM_WERROR)
  add_compile_options(-Werror)
endif()
if(WAVESIM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/parts.cmake)

# Each comes after those that it uses.
foreach(folder ir sim analysis viz programs)
  add_subdirectory(${folder})
endforeach()

if(WAVESIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(GNUInstallDirs)
set(programs wavesim)
if(has_viewer)
  list(APPEND programs wavesim-view)
endif()
# The run path names the folder of the library itself. A distribution's libdir holds only links to
# it, which belong to the -dev package, and dpkg-shlibdeps would take that for the library's owner.
find_library(llvm_library NAMES LLVM-${llvm_major} LLVM PATHS "${llvm_libdir}" NO_DEFAULT_PATH NO_CACHE)
if(llvm_library)
  file(REAL_PATH "${llvm_library}" llvm_library)
  get_filename_component(llvm_libdir "${llvm_library}" DIRECTORY)
endif()
if(NOT llvm_libdir IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  set_target_properties(${programs} PROPERTIES INSTALL_RPATH "${llvm_libdir}")
endif()
install(TARGETS ${programs})
install(FILES docs/wavesim.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES README.md TYPE DOC)
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}" PATTERN wavesim.1 EXCLUDE)
install(DIRECTORY programs/kernels DESTINATION "${CMAKE_INSTALL_DATADIR}/wavesim")

# dpkg-shlibdeps finds the libraries; opt and llvm-reduce are run as programs.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The wavesim maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "llvm-${llvm_major}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-${llvm_major}, rocm-device-libs, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libamdhip64-dev, ocl-icd-libopencl1")
include(CPack)
