#pragma once

// Restoring from file to file, for the command line and the window.

#include "engine/pictures/picture_file.h"
#include "engine/pictures/stack.h"
#include "engine/restore/restorer.h"

namespace priorscope {

/// What to do to each picture.
struct FileSettings {
    RestoreRequest request;                  ///< Without its image.
    std::optional<double> dustSensitivity{}; ///< If set, each picture's own dust and scratches join the mask.
};

struct RestoredFile {
    std::vector<Picture> pages;
    RestoreSummary summary; ///< Of the first plane that was restored, with the time of all.
};

/// Restores each plane. A reference is used only if there is one plane. Throws Stopped on a stop.
RestoredFile restoreStack(Restorer& restorer, const Stack& stack, const FileSettings& settings,
                          const std::function<void(double)>& progressed, const std::stop_token& stop);

struct BatchItem {
    Path input;
    Path output;
};

/// The pictures in the folder `input`, each with a name of its own in the folder `output`, which it creates. A format
/// that cannot be written gets a second extension.
std::vector<BatchItem> planBatch(const Path& input, const Path& output);

struct BatchObserver {
    /// From 0 to the number of items.
    std::function<void(double done, const BatchItem&)> progressed{};
    std::function<void(const BatchItem&, const RestoredFile&)> restored{};
    std::function<void(const BatchItem&, const std::string& cause)> failed{};
};

/// One bad file is reported, and does not stop the rest. Throws Stopped on a stop, and a UsageError if the settings
/// suit no file.
void restoreBatch(const std::vector<BatchItem>& items, const FileSettings& settings, const BatchObserver& observer,
                  const std::stop_token& stop);

/// Whether an earlier run has already written this item, since its input last changed.
bool isDone(const BatchItem& item);

} // namespace priorscope
