#pragma once

// The values of a panel's sliders, lists and switches, under their object names.

#include "engine/base/options_json.h"

class QWidget;

namespace priorscope::ui {

Json valuesOfControls(const QWidget& panel);

/// Sets those that `values` names, as a user would. A value that does not suit its control is passed over.
void setControls(const QWidget& panel, const Json& values);

} // namespace priorscope::ui
