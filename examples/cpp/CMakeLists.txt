cmake_minimum_required(VERSION 3.25)
project(audit_example LANGUAGES CXX)

find_package(forecheck 0.1 REQUIRED)
add_executable(audit_example audit_example.cpp)
target_link_libraries(audit_example PRIVATE forecheck::forecheck)
add_executable(own_check_example own_check_example.cpp)
target_link_libraries(own_check_example PRIVATE forecheck::forecheck)
