# Compiles the page's template, style and scripts into the report library. Editing any of them
# makes the next build configure again.
find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
          DOC "Chart.js 3, minified")

block()
  macro(embed variable path)
    file(READ ${path} ${variable})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  endmacro()

  embed(page_template ${CMAKE_CURRENT_LIST_DIR}/assets/page.mustache)
  embed(style_sheet ${CMAKE_CURRENT_LIST_DIR}/assets/page.css)
  embed(chart_script ${CMAKE_CURRENT_LIST_DIR}/assets/charts.js)
  embed(chart_library ${CHART_JS})
  configure_file(${CMAKE_CURRENT_LIST_DIR}/assets.cpp.in html_assets.cpp @ONLY)
endblock()

target_sources(forecheck_report PRIVATE ${PROJECT_BINARY_DIR}/html_assets.cpp)
# Slow to optimise, and quick enough without.
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/html.cpp PROPERTIES COMPILE_OPTIONS -O0)
