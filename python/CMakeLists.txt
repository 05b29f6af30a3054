# pip brings its own Python. Otherwise it is the one that scripts/test prepares.
if(NOT SKBUILD)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/build/python/bin/python CACHE FILEPATH
      "A Python that has the packages of scripts/packages/test-python.txt")
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# scripts/test-wheel asks for Python's stable ABI. Before 3.12, nanobind allows that only if its own
# library comes from another package.
if(SKBUILD_SABI_COMPONENT)
  set(nanobind_library BACKEND_MODULE nanobind_backend)
else()
  set(nanobind_library NB_STATIC)
endif()

# The package's functions, and the command line. They are peers, so neither is linked to the other.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/program\\.cpp$")
nanobind_add_module(_core ${nanobind_library} NB_SUPPRESS_WARNINGS ${sources})
nanobind_add_module(_program ${nanobind_library} NB_SUPPRESS_WARNINGS src/program.cpp src/tables.cpp)
if(TARGET nanobind-static)
  target_compile_options(nanobind-static PRIVATE -w)
endif()
# Our copies of fmt, CLI11 and the rest must not meet those of another module.
set(hidden LINKER:--exclude-libs,ALL LINKER:--as-needed)
target_link_options(_core PRIVATE ${hidden})
target_link_options(_program PRIVATE ${hidden})
target_link_libraries(_core PRIVATE forecheck_api)
target_link_libraries(_program PRIVATE forecheck_cli)

if(SKBUILD)
  install(TARGETS _core _program LIBRARY DESTINATION forecheck COMPONENT python)
  return()
endif()

# With this folder on PYTHONPATH, the package runs from the checkout.
set(package ${CMAKE_CURRENT_BINARY_DIR}/forecheck)
set_target_properties(_core _program PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS forecheck/*.py)
foreach(module IN LISTS modules)
  get_filename_component(name ${module} NAME)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

if(FORECHECK_TESTS)
  file(GLOB test_files CONFIGURE_DEPENDS tests/test_*.py)
  foreach(file IN LISTS test_files)
    get_filename_component(name ${file} NAME_WE)
    add_test(NAME Python.${name} COMMAND ${Python_EXECUTABLE} -m pytest ${file}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(Python.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
                         "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR};FORECHECK_BINARY=$<TARGET_FILE:forecheck>")
  endforeach()
  set_tests_properties(Python.test_monitoring Python.test_gates PROPERTIES LABELS long)
endif()
