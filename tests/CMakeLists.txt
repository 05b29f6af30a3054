find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# The work is done in the libraries, and optimising the tests would double their build time.
add_compile_options(-O0)
set_source_files_properties(support/simulated.cpp checks/ignorance.cpp checks/stories.cpp
                            checks/history_games.cpp checks/records.cpp checks/amount_natures.cpp
                            support/round_shapes.cpp audit/round_records.cpp
                            PROPERTIES COMPILE_OPTIONS -O2)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC FORECHECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           PRIVATE FORECHECK_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC forecheck_core nlohmann_json::nlohmann_json
                      GTest::gmock_main rapidcheck)

# These simulations take long, so scripts/test leaves them to scripts/test --long.
string(JOIN : long_tests Reproduce.EveryResult* Impostor.SmallGenerators* ReplayOnRealRecords.*
       Theorem10.TheCheater* Portfolio.BeatsRules* Plan.*Power ManyGroups.OfNoise* Chains.DoNotHide*
       KnownPatterns.* RandomPrograms.* *Experts.* AmountChecks.KnowingOnly* IgnorantPatterns.* Knowledge.LearnersOf* RealRecords.BaseballInFileOrder *RoundShapes.Seldom* *WholeContests.OfEquals*
       WholeRecords.True*)

# One test program for each folder here, which mirrors a folder of src/forecheck.
file(GLOB folders LIST_DIRECTORIES true CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(FILTER folders EXCLUDE REGEX "^(support|fixtures|CMakeLists.txt)$")
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  if(folder MATCHES "^(cli|library)$")
    add_dependencies(${folder}_tests forecheck)
  endif()
  if(NOT folder STREQUAL cli)
    target_link_libraries(${folder}_tests PRIVATE forecheck_${folder})
  endif()
  target_link_libraries(${folder}_tests PRIVATE test_support)
  set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  set(label short)
  if(folder MATCHES "^(io|shape|screen)$")
    set(label parsers)
  endif()
  gtest_discover_tests(${folder}_tests ${discovery} TEST_FILTER -${long_tests}
                       PROPERTIES LABELS ${label})
  gtest_discover_tests(${folder}_tests ${discovery} TEST_FILTER ${long_tests} PROPERTIES LABELS long)
endforeach()

# What CI runs under the sanitizers: the parsers, and one pass over the commands.
add_custom_target(parsers)
add_dependencies(parsers io_tests shape_tests screen_tests fuzzers forecheck)
add_test(NAME Commands.EachSeededJobRuns WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND sh -c
         "grep -v '^#' tests/fixtures/seeded_jobs.txt | xargs -L1 $<TARGET_FILE:forecheck>")
set_tests_properties(Commands.EachSeededJobRuns PROPERTIES LABELS parsers)

# Tests of a statistic need natures and forecasters to play.
foreach(folder IN ITEMS checks forecasters natures)
  if(TARGET ${folder}_tests)
    target_link_libraries(${folder}_tests PRIVATE forecheck_game)
  endif()
endforeach()

# Tests of an attack name their checks and pools as a user would.
target_link_libraries(attack_tests PRIVATE forecheck_catalog)
target_link_libraries(audit_tests PRIVATE forecheck_compare)
target_link_libraries(stats_tests PRIVATE forecheck_kinds)
target_link_libraries(catalog_tests PRIVATE forecheck_report)
target_link_libraries(cli_tests PRIVATE forecheck_checks)
target_link_libraries(game_tests PRIVATE forecheck_catalog)
target_link_libraries(script_tests PRIVATE forecheck_game)

# Tests of reading go from a file to the sentences that a user sees.
add_library(test_reading STATIC support/reading/reading.cpp)
target_link_libraries(test_reading PUBLIC test_support forecheck_screen forecheck_report)
foreach(folder IN ITEMS io shape screen)
  target_link_libraries(${folder}_tests PRIVATE test_reading)
endforeach()
