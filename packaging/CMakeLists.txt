include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The layers are linked in and hidden, so a user of the library needs none of their packages.
file(GLOB sources CONFIGURE_DEPENDS ../src/forecheck/library/*.cpp)
add_library(forecheck_library SHARED ${sources})
target_compile_options(forecheck_library PRIVATE -O1)
target_link_libraries(forecheck_library PRIVATE forecheck_api)
target_link_options(forecheck_library PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
target_compile_features(forecheck_library INTERFACE cxx_std_20)
# A later release may add members to a struct, so programs are rebuilt against each.
set_target_properties(forecheck_library PROPERTIES OUTPUT_NAME forecheck EXPORT_NAME forecheck
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      CXX_VISIBILITY_PRESET hidden)

add_custom_command(OUTPUT forecheck.1.gz DEPENDS forecheck make-man VERBATIM
                   COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-man $<TARGET_FILE:forecheck> forecheck.1.gz)
add_custom_target(man_page ALL DEPENDS forecheck.1.gz)
write_basic_package_version_file(forecheckConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/forecheck)
install(TARGETS forecheck)
install(TARGETS forecheck_library EXPORT forecheck INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT forecheck NAMESPACE forecheck:: FILE forecheckConfig.cmake
        DESTINATION ${config_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/forecheckConfigVersion.cmake DESTINATION ${config_folder})
# The headers are gathered as they are installed, so that the tests can build against just those.
set(headers ${CMAKE_CURRENT_BINARY_DIR}/include/forecheck)
file(GLOB options CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/forecheck
     ../src/forecheck/options/*.hpp)
configure_file(../src/forecheck/library/forecheck.hpp ${headers}/forecheck.hpp COPYONLY)
foreach(header IN LISTS options)
  configure_file(../src/forecheck/${header} ${headers}/${header} COPYONLY)
endforeach()
install(DIRECTORY ${headers} TYPE INCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/forecheck.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash RENAME forecheck
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ../LICENSE RENAME copyright TYPE DOC)
install(FILES ../README.md TYPE DOC)
install(DIRECTORY ../docs ../examples TYPE DOC USE_SOURCE_PERMISSIONS)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The forecheck developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "tells whether a probabilistic forecaster knows anything")
set(CPACK_PACKAGE_DESCRIPTION
    "Audits and compares forecast records, and builds the forecaster with no\nknowledge that passes a given check. Holds the command and the C++ library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)

# The examples are built here too, so that they cannot go stale.
if(FORECHECK_TESTS)
  foreach(example IN ITEMS audit_example own_check_example)
    add_executable(${example} ../examples/cpp/${example}.cpp)
    target_include_directories(${example} PRIVATE ${headers}/..)
    target_link_libraries(${example} PRIVATE forecheck_library)
    add_test(NAME Library.${example} COMMAND ${example})
  endforeach()
endif()
