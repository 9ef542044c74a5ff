# The numerical core, which builds without Qt, OpenCV or libvips.
add_library(priorscope_core STATIC
    analysis/calibration.cpp
    analysis/chains.cpp
    analysis/density.cpp
    analysis/eigenimage.cpp
    analysis/inspection.cpp
    analysis/landscape.cpp
    analysis/modes.cpp
    analysis/posterior.cpp
    analysis/posterior_sampler.cpp
    analysis/slice.cpp
    base/area.cpp
    base/compute.cpp
    base/error.cpp
    base/files.cpp
    base/fourier.cpp
    base/image.cpp
    base/limits.cpp
    base/random.cpp
    base/tensor_image.cpp
    base/tiles.cpp
    bench/benchmarks.cpp
    bench/core_cases.cpp
    data/dataset.cpp
    data/generated.cpp
    data/named_datasets.cpp
    data/patch_source.cpp
    formats/flo.cpp
    formats/idx.cpp
    formats/netpbm.cpp
    formats/npy.cpp
    formats/number_table.cpp
    formats/pfm.cpp
    formats/pickle.cpp
    formats/pth.cpp
    formats/safetensors.cpp
    formats/text.cpp
    priors/catalogue.cpp
    priors/classical.cpp
    priors/difference_prior.cpp
    priors/energy_frame.cpp
    priors/foe.cpp
    priors/haar.cpp
    priors/prior.cpp
    priors/prior_file.cpp
    priors/script.cpp
    priors/symmetrised.cpp
    priors/tgv.cpp
    priors/tiled_regulariser.cpp
    priors/wavelet.cpp
    priors/weights.cpp
    problem/conjugate_gradients.cpp
    problem/data_term.cpp
    problem/fidelity.cpp
    problem/operators.cpp
    problem/reduction.cpp
    restore/blind_kernel.cpp
    restore/blur_kernels.cpp
    restore/camera_level.cpp
    restore/camera_noise.cpp
    restore/clipping.cpp
    restore/closed_forms.cpp
    restore/degrade.cpp
    restore/development.cpp
    restore/diagnosis.cpp
    restore/drawn_masks.cpp
    restore/hole_map.cpp
    restore/impulses.cpp
    restore/kernel_fit.cpp
    restore/method.cpp
    restore/noise_level.cpp
    restore/observation.cpp
    restore/parts.cpp
    restore/photon_noise.cpp
    restore/plan.cpp
    restore/problem_setup.cpp
    restore/psnr.cpp
    restore/removed.cpp
    restore/restoration.cpp
    restore/restorer.cpp
    restore/smooth_fill.cpp
    restore/spectral_problem.cpp
    restore/survey.cpp
    restore/test_scene.cpp
    restore/units.cpp
    sampling/langevin.cpp
    solvers/accelerated.cpp
    solvers/descent.cpp
    solvers/primal_dual.cpp
    solvers/proximal_gradient.cpp
    solvers/structured.cpp
    structured/network.cpp
    structured/regularisers.cpp
    structured/run.cpp
    structured/unrolling.cpp
    structured/weights.cpp
    tdv/architecture.cpp
    tdv/fused_tdv.cpp
    tdv/kernel/packing.cpp
    tdv/kernel/passes.cpp
    tdv/kernel/workspace.cpp
    tdv/potential.cpp
    tdv/torch_ops.cpp
    tdv/torch_tdv.cpp
    tdv/weights.cpp
    train/estimate.cpp
    train/learner.cpp
    train/objective.cpp
    train/objectives/discriminative.cpp
    train/objectives/generative.cpp
    train/objectives/score_matching.cpp
    train/objectives/structured.cpp
    train/optimiser.cpp
    train/presets.cpp
    train/prior_model.cpp
    train/run_files.cpp
    train/settings.cpp
    train/train_record.cpp
    train/trainer.cpp)
target_link_libraries(priorscope_core
    PUBLIC priorscope_settings fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE priorscope_torch hwy::hwy ZLIB::ZLIB)
# Or no loop with a square root is vectorised.
target_compile_options(priorscope_core PRIVATE -fno-math-errno)
compile_by_folder(priorscope_core)
# Highway includes it again for each instruction set.
set_source_files_properties(tdv/kernel/passes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(PRIORSCOPE_SANITIZE)
    # Only its loads and stores are checked. Otherwise its vectors live in memory, and it is sixty times slower.
    set_source_files_properties(tdv/kernel/passes.cpp PROPERTIES
        COMPILE_OPTIONS "-O3;-fno-sanitize=undefined;-fno-sanitize-address-use-after-scope")
endif()

# Apart, so that only programs that train in teams load MPI.
add_library(priorscope_mpi STATIC train/mpi_team.cpp)
target_link_libraries(priorscope_mpi PUBLIC priorscope_core PRIVATE priorscope_torch MPI::MPI_C)
target_compile_definitions(priorscope_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)

if(PRIORSCOPE_CORE_ONLY)
    return()
endif()

# The core, with picture files, display rendering and downloads.
add_library(priorscope_engine STATIC
    data/download.cpp
    fields/depth_evidence.cpp
    fields/depth_file.cpp
    fields/depth_fill.cpp
    fields/field_rendering.cpp
    fields/field_samples.cpp
    fields/flow_evidence.cpp
    fields/pair_data.cpp
    fields/pairs.cpp
    fields/refine.cpp
    fields/scenes.cpp
    lessons/formula.cpp
    lessons/learning_experiments.cpp
    lessons/lesson.cpp
    lessons/lesson_file.cpp
    lessons/margin_experiments.cpp
    lessons/picture_experiments.cpp
    lessons/plane_experiments.cpp
    pictures/animation.cpp
    pictures/batch.cpp
    pictures/colour.cpp
    pictures/contours.cpp
    pictures/damage_files.cpp
    pictures/dust.cpp
    pictures/file_format.cpp
    pictures/fit_lambda.cpp
    pictures/masks.cpp
    pictures/picture.cpp
    pictures/picture_cases.cpp
    pictures/picture_reader.cpp
    pictures/picture_writer.cpp
    pictures/raw_file.cpp
    pictures/rendering.cpp
    pictures/samples.cpp
    pictures/ssim.cpp
    pictures/stack.cpp
    pictures/stack_description.cpp
    pictures/test_set.cpp
    pictures/tiff_file.cpp
    pictures/vips_support.cpp
    workspace/command.cpp
    workspace/input.cpp
    workspace/restore_setup.cpp
    workspace/workspace.cpp)
target_link_libraries(priorscope_engine PUBLIC priorscope_core
    PRIVATE PkgConfig::vips PkgConfig::raw PkgConfig::downloads priorscope_opencv priorscope_torch yaml-cpp
            ZLIB::ZLIB)
compile_by_folder(priorscope_engine)
