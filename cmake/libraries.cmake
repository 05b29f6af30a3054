# Debian 12, Debian 13 and conda-forge all carry these. A new one goes in scripts/packages/build.txt,
# environment.yml and packaging/licences.toml too.

# Conda's compiler must not meet the system's copies of them.
if(DEFINED ENV{CONDA_PREFIX})
  set(conda $ENV{CONDA_PREFIX})
  cmake_path(IS_PREFIX conda ${CMAKE_CXX_COMPILER} compiler_is_condas)
  if(compiler_is_condas)
    list(APPEND CMAKE_PREFIX_PATH ${conda})
  endif()
endif()
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

find_package(fmt 9 REQUIRED)
find_package(hwy REQUIRED)
find_package(Iconv REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_library(MD_LIBRARY md REQUIRED)
find_library(ECM_LIBRARY ecm REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
pkg_check_modules(CLP REQUIRED IMPORTED_TARGET clp coinutils)
pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua)
if(NOT LUA_VERSION MATCHES "^5\\.4")
  message(FATAL_ERROR "forecheck needs Lua 5.4, and found ${LUA_VERSION}.")
endif()

foreach(header IN ITEMS boost/version.hpp CLI/App.hpp date/date.h fast_float/fast_float.h)
  string(MAKE_C_IDENTIFIER FOLDER_OF_${header} folder)
  find_path(${folder} ${header} REQUIRED)
  include_directories(SYSTEM ${${folder}})
endforeach()

# Later versions of <fmt/core.h> declare fmt::format only if asked.
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()
