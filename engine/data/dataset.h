#pragma once

#include "engine/base/files.h"
#include "engine/base/image.h"
#include "engine/structured/architecture.h"

#include <functional>
#include <stop_token>

namespace priorscope {

/// Tells the user something that does not stop the work, such as why a file was skipped.
using Notify = std::function<void(const std::string&)>;

/// The last of each run of this many pictures is never trained on.
inline constexpr std::size_t picturesPerHeldOut = 50;

/// Pictures to train on. Opening one reads only their sizes.
struct Dataset {
    std::string title;
    std::vector<Shape> shapes;
    /// Throws an Error that names a file that cannot be used.
    std::function<Image(std::size_t)> read;
    /// Those that are read from disk each time. Empty if reading costs nothing.
    std::vector<Path> files{};
    /// For depth and flow each "picture" is a pair, with the planes of layoutOf(use).
    Use use = Use::Pictures;

    /// The shorter side of the middle picture by size.
    [[nodiscard]] int typicalSide() const;
    /// Small pictures show one upright object each, on a fixed background. Larger ones are scenes.
    [[nodiscard]] bool showsObjects() const;
    [[nodiscard]] bool hasColour() const;
};

/// The numerical core knows no picture format but .npy, so its user supplies the others.
struct PictureReader {
    std::vector<std::string> extensions;
    std::function<Shape(const Path&)> shape;
    std::function<Image(const Path&)> pixels;
    /// May be empty.
    std::function<Dataset(Use)> generatedPairs{};
    /// The depth maps or flows among a folder's files, if it has any. Empty where only pictures are wanted.
    std::function<std::optional<Dataset>(const std::vector<Path>&, const Notify&, const std::stop_token&)> findPairs{};

    static PictureReader npyOnly();
};

/// A folder of pictures with its subfolders, or an IDX file.
Dataset openPath(const Path& path, const PictureReader& reader, const Notify& notify = {},
                 const std::stop_token& stop = {});

/// Such a path, or else a name from namedDatasets().
Dataset openDataset(const std::string& data, const PictureReader& reader, const Notify& notify = {},
                    const std::stop_token& stop = {});

Dataset datasetOf(std::vector<Image> pictures);

} // namespace priorscope
