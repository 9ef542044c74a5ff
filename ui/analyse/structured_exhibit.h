#pragma once

#include "engine/structured/run.h"
#include "ui/analyse/exhibit.h"

namespace priorscope::ui {

/// The inside of a structured model at one of the steps of a run that watched a filter. `primal` shows that step's y.
Exhibit structuredExhibit(const StructuredRun& run, std::size_t step, Tile primal);

} // namespace priorscope::ui
