# Parsing LibTorch's and Qt's headers takes longer than most files' own code, so each folder of a target is compiled
# as one unit. Names in unnamed namespaces must therefore differ within a folder.
option(CMAKE_UNITY_BUILD "Compile each folder as one unit" ON)

function(compile_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    # GCC takes an included source for a header, whose classes must not hold types from an unnamed namespace.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "^[a-z_/]+[.]cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        # Clang's analyser looks into included sources only from a file with this in its name.
        string(MAKE_C_IDENTIFIER "UnifiedSource_${folder}" group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()
