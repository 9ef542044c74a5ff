# libFuzzer needs Clang. The parsers are compiled again with it, and take the place of those in the engine.
find_program(PRIORSCOPE_FUZZ_COMPILER clang++-22)
if(NOT PRIORSCOPE_FUZZ_COMPILER OR PRIORSCOPE_SANITIZE)
    return()
endif()

file(GLOB parsers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/engine/formats/*.cpp
    ${PROJECT_SOURCE_DIR}/engine/workspace/*.cpp)
add_executable(fuzz-parsers EXCLUDE_FROM_ALL fuzz_parsers.cpp ${parsers})
set(with_clang sh -c [[shift && exec "$0" "$@"]] ${PRIORSCOPE_FUZZ_COMPILER})
set_target_properties(fuzz-parsers PROPERTIES UNITY_BUILD_BATCH_SIZE 0
    CXX_COMPILER_LAUNCHER "${with_clang}" CXX_LINKER_LAUNCHER "${with_clang}")
set_source_files_properties(fuzz_parsers.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set(checks -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
target_compile_options(fuzz-parsers PRIVATE -O1 -gline-tables-only -w ${checks} ${clang_library_flags})
target_link_options(fuzz-parsers PRIVATE ${checks} LINKER:--allow-multiple-definition)
target_link_libraries(fuzz-parsers PRIVATE priorscope_engine priorscope_torch PkgConfig::vips ZLIB::ZLIB)
