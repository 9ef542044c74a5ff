#pragma once

#include "ui/restore/restore_controller.h"

namespace priorscope::ui {

/// A line for the status bar: the run's state, its time so far, and the time that a long one has left.
QString statusOf(const RestoreController& controller);

} // namespace priorscope::ui
