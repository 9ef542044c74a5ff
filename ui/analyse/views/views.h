#pragma once

#include "ui/analyse/view.h"

namespace priorscope::ui {

View* makeSamplesView();
View* makeModesView();
View* makeEigenimageView();
View* makeLandscapeView();
View* makeSliceView();
View* makeCompletionView();
View* makeInsideView();

} // namespace priorscope::ui
