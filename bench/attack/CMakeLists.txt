add_executable(attack_training training.cpp)
target_link_libraries(attack_training PRIVATE forecheck_catalog)

# Without -ffast-math the compiler may not vectorise the loop's sums.
add_executable(attack_plain_fast_math plain.cpp)
target_compile_options(attack_plain_fast_math PRIVATE -O3 -march=native -ffp-contract=fast
                                                      -ffast-math -fno-finite-math-only)
target_link_options(attack_plain_fast_math PRIVATE -ffast-math)
target_link_libraries(attack_plain_fast_math PRIVATE forecheck_catalog)

add_executable(attack_peak peak.cpp)
target_compile_options(attack_peak PRIVATE -O3 -march=native -ffp-contract=fast)

add_custom_target(attack_bench DEPENDS forecheck attack_training attack_plain_fast_math
                                       attack_peak)
