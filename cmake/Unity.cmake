# Parsing LibTorch's and Qt's headers takes longer than most files' own code, so each folder of a target is compiled
# as one unit, and clang-tidy reads a whole target as one. Names in unnamed namespaces must therefore differ within a
# target.
option(CMAKE_UNITY_BUILD "Compile each folder as one unit" ON)

function(compile_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    # GCC takes an included source for a header, whose classes must not hold types from an unnamed namespace.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "^[a-z_/]+[.]cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        string(MAKE_C_IDENTIFIER "folder_${folder}" group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()

    # Never built: it only puts its unit into compile_commands.json. Clang's analyser looks into included sources only
    # from a file with UnifiedSource in its name.
    set(whole ${PROJECT_BINARY_DIR}/tidy/UnifiedSource_${target}.cpp)
    list(FILTER sources EXCLUDE REGEX "kernel/passes")
    list(TRANSFORM sources REPLACE ".+" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\0\"")
    file(GENERATE OUTPUT ${whole} CONTENT "$<JOIN:${sources},\n>\n")
    add_library(${target}_whole OBJECT EXCLUDE_FROM_ALL ${whole})
    set_target_properties(${target}_whole PROPERTIES UNITY_BUILD OFF)
    target_link_libraries(${target}_whole PRIVATE $<TARGET_PROPERTY:${target},LINK_LIBRARIES>)
    target_compile_definitions(${target}_whole PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
endfunction()
