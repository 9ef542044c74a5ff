add_library(priorscope_ui STATIC
    analyse/analyse_workspace.cpp
    analyse/analysis_controller.cpp
    analyse/board.cpp
    analyse/board_layout.cpp
    analyse/drawing_pad.cpp
    analyse/exhibit.cpp
    analyse/export_menu.cpp
    analyse/prior_picker.cpp
    analyse/recording.cpp
    analyse/region_picker.cpp
    analyse/structured_exhibit.cpp
    analyse/view.cpp
    analyse/views/compare.cpp
    analyse/views/completion.cpp
    analyse/views/eigenimage.cpp
    analyse/views/inside.cpp
    analyse/views/landscape.cpp
    analyse/views/modes.cpp
    analyse/views/posterior_run.cpp
    analyse/views/problem_view.cpp
    analyse/views/samples.cpp
    analyse/views/slice.cpp
    analyse/views/uncertainty.cpp
    fields/field_job.cpp
    fields/field_panel.cpp
    fields/field_plots.cpp
    fields/fields_workspace.cpp
    jobs/pacer.cpp
    jobs/run_control.cpp
    jobs/worker.cpp
    main_window.cpp
    priors/prior_box.cpp
    priors/prior_library.cpp
    restore/batch_dialog.cpp
    restore/blur_controls.cpp
    restore/damage_panel.cpp
    restore/kernel_pad.cpp
    restore/layers.cpp
    restore/mask_tools.cpp
    restore/mu_control.cpp
    restore/noise_controls.cpp
    restore/picture_panel.cpp
    restore/plot_panel.cpp
    restore/problem.cpp
    restore/restore_controller.cpp
    restore/restore_workspace.cpp
    restore/run_status.cpp
    restore/solver_panel.cpp
    restore/sweep_dialog.cpp
    restore/timeline.cpp
    restore/view_bar.cpp
    theme.cpp
    train/data_picker.cpp
    train/job.cpp
    train/job_list.cpp
    train/job_queue.cpp
    train/option_rows.cpp
    train/sample_grid.cpp
    train/train_form.cpp
    train/train_plots.cpp
    train/train_workspace.cpp
    viewer/display_image.cpp
    viewer/slide.cpp
    viewer/viewer.cpp
    viewer/viewer_painting.cpp
    widgets/banner.cpp
    widgets/curve_plot.cpp
    widgets/form.cpp
    widgets/number_slider.cpp
    widgets/segments.cpp
    widgets/transport_bar.cpp
    window_benchmark.cpp)
set_target_properties(priorscope_ui PROPERTIES AUTOMOC ON)
target_link_libraries(priorscope_ui PUBLIC priorscope_engine Qt6::Widgets PRIVATE Qt6::Svg Qt6::PrintSupport
    QCustomPlotQt6::QCustomPlotQt6)
target_precompile_headers(priorscope_ui PRIVATE
    <QBoxLayout> <QComboBox> <QLabel> <QPainter> <QPushButton> <QThreadPool> <fmt/format.h> <fmt/ranges.h> <filesystem>)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(priorscope_ui look BASE ${PROJECT_SOURCE_DIR}/resources PREFIX /
    FILES ${icons} ${PROJECT_SOURCE_DIR}/resources/style.qss)
