cmake_minimum_required(VERSION 3.25)
project(forecheck VERSION 0.1.0 LANGUAGES CXX)

option(FORECHECK_TESTS "Build the tests" OFF)
option(FORECHECK_BENCH "Build the benchmarks" OFF)
option(FORECHECK_PYTHON "Build the Python module" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# Fusing a multiply and an add at the compiler's whim would change results between builds.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -ffp-contract=off)
# The program and the Python module are linked from the same objects. Nothing replaces our
# functions at load time, so the compiler may inline them as it would in a program.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(MD_LIBRARY md REQUIRED)
find_library(FLINT_LIBRARY flint REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
pkg_check_modules(CLP REQUIRED IMPORTED_TARGET clp)
# The C++ build of Lua raises errors as exceptions, so destructors run.
pkg_check_modules(LUA REQUIRED IMPORTED_TARGET lua5.4-c++)

# One library a folder, linked only to the folders that it may include.
function(forecheck_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/forecheck/${name}/*.cpp)
  add_library(forecheck_${name} STATIC ${sources})
  target_include_directories(forecheck_${name} PUBLIC src)
  target_link_libraries(forecheck_${name} PUBLIC ${ARGN})
endfunction()

forecheck_layer(core fmt::fmt TBB::tbb ${MD_LIBRARY})
forecheck_layer(stats forecheck_core hwy::hwy hwy::hwy_contrib)
forecheck_layer(natures forecheck_core)
forecheck_layer(table forecheck_core hwy::hwy hwy::hwy_contrib nlohmann_json::nlohmann_json
                ZLIB::ZLIB ${CSV_LIBRARY})
forecheck_layer(forecasters forecheck_stats forecheck_natures)
forecheck_layer(checks forecheck_stats)
forecheck_layer(game forecheck_forecasters forecheck_checks)
forecheck_layer(script forecheck_checks forecheck_natures nlohmann_json::nlohmann_json PkgConfig::LUA)
forecheck_layer(audit forecheck_game forecheck_script forecheck_table)
forecheck_layer(attack forecheck_game forecheck_table hwy::hwy nlohmann_json::nlohmann_json
                PkgConfig::CLP)
forecheck_layer(hardness forecheck_game ${FLINT_LIBRARY} ${GMP_LIBRARY})
forecheck_layer(catalog forecheck_attack forecheck_hardness forecheck_script)
forecheck_layer(report forecheck_attack forecheck_audit forecheck_hardness)
forecheck_layer(api forecheck_catalog forecheck_report)
include(src/forecheck/report/html/embed.cmake)

file(GLOB cli_sources CONFIGURE_DEPENDS src/forecheck/cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(forecheck_cli STATIC ${cli_sources})
target_link_libraries(forecheck_cli PUBLIC forecheck_api)
target_compile_definitions(forecheck_cli PUBLIC FORECHECK_VERSION="${PROJECT_VERSION}")
add_executable(forecheck src/forecheck/cli/main.cpp)
target_link_libraries(forecheck PRIVATE forecheck_cli)
# These are slow to optimise, and quick enough without.
set_source_files_properties(src/forecheck/cli/flags.cpp src/forecheck/cli/record_flags.cpp
                            PROPERTIES COMPILE_OPTIONS -O0)

enable_testing()
if(NOT SKBUILD)
  add_subdirectory(packaging)
endif()
if(FORECHECK_TESTS)
  add_subdirectory(tests)
endif()
if(FORECHECK_PYTHON)
  add_subdirectory(python)
endif()
if(FORECHECK_BENCH)
  add_subdirectory(bench)
endif()
