add_executable(audit_kernels kernels.cpp pairs.cpp)
target_link_libraries(audit_kernels PRIVATE forecheck_audit benchmark::benchmark_main)
