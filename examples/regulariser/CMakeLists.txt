cmake_minimum_required(VERSION 4.4)
project(Charbonnier LANGUAGES C CXX)

find_package(Priorscope 0.1 REQUIRED)
add_executable(charbonnier charbonnier.cpp)
target_link_libraries(charbonnier PRIVATE Priorscope::engine)
