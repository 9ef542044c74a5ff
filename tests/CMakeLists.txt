find_package(GTest REQUIRED)
include(GoogleTest)

# The work is done in the libraries, so optimising the tests would only slow the build.
add_compile_options(-O0)

add_library(priorscope_test_support STATIC support/files.cpp support/loopback_server.cpp support/scripts.cpp)
target_compile_definitions(priorscope_test_support PUBLIC PRIORSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(priorscope_test_support PUBLIC priorscope_core PRIVATE priorscope_torch)
target_compile_definitions(priorscope_test_support PRIVATE PRIORSCOPE_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")

# Tests never see the priors and jobs of whoever runs them.
set(own_data XDG_DATA_HOME=${CMAKE_CURRENT_BINARY_DIR}/data)

function(add_google_test target)
    add_executable(${target} ${ARGN})
    target_link_libraries(${target} PRIVATE priorscope_test_support GTest::gtest_main)
    compile_by_folder(${target})
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES ENVIRONMENT ${own_data})
endfunction()

add_google_test(core-tests
    engine/tst_analysis.cpp
    engine/tst_baselines.cpp
    engine/tst_data.cpp
    engine/tst_formats.cpp
    engine/tst_langevin.cpp
    engine/tst_objectives.cpp
    engine/tst_options.cpp
    engine/tst_posterior.cpp
    engine/tst_priors.cpp
    engine/tst_problem.cpp
    engine/tst_real_damage.cpp
    engine/tst_restorer.cpp
    engine/tst_solvers.cpp
    engine/tst_structured.cpp
    engine/tst_tasks.cpp
    engine/tst_tdv.cpp
    engine/tst_trainer.cpp)
target_link_libraries(core-tests PRIVATE priorscope_torch ZLIB::ZLIB)

add_executable(team-tests engine/tst_team.cpp)
target_link_libraries(team-tests PRIVATE priorscope_mpi priorscope_torch GTest::gtest_main)
add_test(NAME Team.TwoProcessesFindTheGradientOfTheJointBatch
    COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:team-tests>)
add_test(NAME Team.TrainsStopsAndResumes
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/team_test.sh ${MPIEXEC_EXECUTABLE} $<TARGET_FILE:priorscope-cli>)
# Open MPI: TCP on loopback only, in a container too, and on a machine with one core.
set(mpi_settings OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1)
set_tests_properties(Team.TwoProcessesFindTheGradientOfTheJointBatch Team.TrainsStopsAndResumes
    PROPERTIES ENVIRONMENT "${mpi_settings}" TIMEOUT 300)

if(PRIORSCOPE_CORE_ONLY)
    return()
endif()

add_google_test(picture-tests
    pictures/tst_datasets.cpp pictures/tst_fields.cpp pictures/tst_picture_file.cpp pictures/tst_real_files.cpp
    pictures/tst_any_file.cpp pictures/tst_lessons.cpp pictures/tst_scores.cpp pictures/tst_workspace.cpp cli/tst_cli.cpp)
target_link_libraries(picture-tests PRIVATE priorscope_engine PkgConfig::vips)
target_compile_definitions(picture-tests PRIVATE PRIORSCOPE_CLI="$<TARGET_FILE:priorscope-cli>")
add_dependencies(picture-tests priorscope-cli)

add_google_test(kill-tests pictures/tst_kill.cpp)
target_link_libraries(kill-tests PRIVATE priorscope_engine)

foreach(name IN ITEMS analyse fields keeping learn monkey parts train window)
    add_executable(${name}-tests ui/tst_${name}.cpp)
    set_target_properties(${name}-tests PROPERTIES AUTOMOC ON)
    target_link_libraries(${name}-tests PRIVATE priorscope_ui priorscope_test_support Qt6::Test)
    add_test(NAME Ui.${name} COMMAND ${name}-tests)
    set_tests_properties(Ui.${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen;${own_data}")
endforeach()

add_executable(jobs-tests ui/tst_jobs.cpp ../ui/jobs/pacer.cpp ../ui/jobs/worker.cpp)
set_target_properties(jobs-tests PROPERTIES AUTOMOC ON)
set_source_files_properties(ui/tst_jobs.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(jobs-tests PRIVATE priorscope_core Qt6::Test)
if(NOT PRIORSCOPE_SANITIZE)
    target_compile_options(jobs-tests PRIVATE -fsanitize=thread -g1 $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
    target_link_options(jobs-tests PRIVATE -fsanitize=thread)
endif()
# The sanitizer cannot start under some kernels' random addresses.
add_test(NAME Ui.jobs COMMAND bash -c [[setarch -R true && exec setarch -R "$0" || exec "$0"]] $<TARGET_FILE:jobs-tests>)
set_tests_properties(Ui.jobs PROPERTIES
    ENVIRONMENT TSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/ui/thread_sanitizer.supp')

add_executable(write-script support/write_script.cpp)
target_link_libraries(write-script PRIVATE priorscope_test_support)
add_test(NAME Docs.EveryCommandRuns
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/docs_test.sh ${PROJECT_SOURCE_DIR} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
set_tests_properties(Docs.EveryCommandRuns PROPERTIES ENVIRONMENT "${mpi_settings}")
add_test(NAME Install.RunsAfterBeingMoved
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR})

add_subdirectory(fuzz)
