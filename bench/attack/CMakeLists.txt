add_executable(attack_training training.cpp)
target_link_libraries(attack_training PRIVATE forecheck_catalog)

# The same plain loop twice. Without -ffast-math the compiler may not vectorise its sums.
foreach(name IN ITEMS attack_plain attack_plain_fast_math)
  add_executable(${name} plain.cpp)
  target_compile_options(${name} PRIVATE -O3 -march=native -ffp-contract=fast)
  target_link_libraries(${name} PRIVATE forecheck_catalog)
endforeach()
target_compile_options(attack_plain_fast_math PRIVATE -ffast-math -fno-finite-math-only)
target_link_options(attack_plain_fast_math PRIVATE -ffast-math)

add_executable(attack_peak peak.cpp)
target_compile_options(attack_peak PRIVATE -O3 -march=native -ffp-contract=fast)

add_custom_target(attack_bench DEPENDS forecheck attack_training attack_plain attack_plain_fast_math
                                       attack_peak)
