# `cmake --install` makes a tree that can be moved: libraries from outside the system's folders, such as a
# conda LibTorch, are copied into it, and everything is found relative to the programs.
set(private_libraries lib/priorscope)
set_target_properties(priorscope priorscope-cli PROPERTIES INSTALL_RPATH "$ORIGIN/../${private_libraries}")

install(TARGETS priorscope priorscope-cli RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin)
install(RUNTIME_DEPENDENCY_SET libraries
    DESTINATION ${private_libraries}
    PRE_EXCLUDE_REGEXES "^libQt" "^libQCustomPlot" "^libopencv" "^libvips" "^libg(lib|io|object)-"
    POST_EXCLUDE_REGEXES "^/(usr/)?lib(64)?/")

install(DIRECTORY ${PROJECT_BINARY_DIR}/share/priorscope DESTINATION share)
install(FILES priorscope.desktop DESTINATION share/applications)
install(FILES org.priorscope.Priorscope.metainfo.xml DESTINATION share/metainfo)
install(FILES priorscope-mime.xml DESTINATION share/mime/packages)
install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/priorscope.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/priorscope)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/priorscope)

# The engine as a library, for find_package(Priorscope).
include(CMakePackageConfigHelpers)
set(package_folder lib/cmake/Priorscope)
foreach(name IN ITEMS settings core engine)
    set_target_properties(priorscope_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS priorscope_${name} EXPORT PriorscopeTargets ARCHIVE DESTINATION lib COMPONENT Development)
endforeach()
install(EXPORT PriorscopeTargets NAMESPACE Priorscope:: DESTINATION ${package_folder} COMPONENT Development)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/engine DESTINATION include/priorscope COMPONENT Development
    FILES_MATCHING PATTERN *.h)
configure_package_config_file(${PROJECT_SOURCE_DIR}/cmake/PriorscopeConfig.cmake.in PriorscopeConfig.cmake
    INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(PriorscopeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/PriorscopeConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/PriorscopeConfigVersion.cmake
    ${PROJECT_SOURCE_DIR}/cmake/EngineDependencies.cmake DESTINATION ${package_folder} COMPONENT Development)
