# Compiles the page's style sheet into the report library. Editing it makes the next build configure
# again.
file(READ ${CMAKE_CURRENT_LIST_DIR}/page.css style_sheet)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/page.css)
configure_file(${CMAKE_CURRENT_LIST_DIR}/assets.cpp.in html_assets.cpp @ONLY)
target_sources(forecheck_report PRIVATE ${PROJECT_BINARY_DIR}/html_assets.cpp)
set_source_files_properties(${PROJECT_BINARY_DIR}/html_assets.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
