# The core alone gives the commands that need no picture file.
add_executable(priorscope-cli
    cli/bench_command.cpp
    cli/file_roles.cpp
    cli/interrupt.cpp
    cli/main.cpp
    cli/priors_command.cpp
    cli/progress.cpp
    cli/train_command.cpp)
target_compile_definitions(priorscope-cli PRIVATE PRIORSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(priorscope-cli PRIVATE priorscope_mpi CLI11::CLI11)
# The work is done in the engine, and optimising the option parser takes minutes.
target_compile_options(priorscope-cli PRIVATE -O0)
if(PRIORSCOPE_CORE_ONLY)
    target_compile_definitions(priorscope-cli PRIVATE PRIORSCOPE_CORE_ONLY)
    return()
endif()

target_sources(priorscope-cli PRIVATE
    cli/analysis_flags.cpp
    cli/damage_flags.cpp
    cli/degrade_command.cpp
    cli/demo_command.cpp
    cli/eigenimage_command.cpp
    cli/energy_command.cpp
    cli/evaluate_command.cpp
    cli/get_dataset_command.cpp
    cli/grid_commands.cpp
    cli/landscape_command.cpp
    cli/lessons_command.cpp
    cli/posterior_command.cpp
    cli/refine_commands.cpp
    cli/restore_command.cpp)
target_link_libraries(priorscope-cli PRIVATE priorscope_engine)
compile_by_folder(priorscope-cli)

add_executable(priorscope window/main.cpp)
target_compile_definitions(priorscope PRIVATE PRIORSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(priorscope PRIVATE priorscope_ui)
