#pragma once

#include <QString>

namespace priorscope::ui {

class MainWindow;

/// Opens `file`, or the sample, in a window that has just been shown, moves lambda and stops runs as a user would, and
/// returns the delays as JSON.
QString benchmarkWindow(MainWindow& window, const QString& file);

} // namespace priorscope::ui
