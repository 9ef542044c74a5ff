#pragma once

#include "engine/pictures/samples.h"
#include "engine/pictures/stack.h"
#include "engine/workspace/workspace.h"

namespace priorscope {

/// A picture that someone has opened, and where it came from.
struct Input {
    std::shared_ptr<const Stack> stack;
    int plane = 0;
    std::string name{};
    std::string credit{}; ///< Of a sample.
    bool sheet = false;   ///< A sample of small objects, which is best shown with most of its pixels missing.
    Path home{};          ///< Results are suggested beside it. Empty for a sample or a pasted picture.
    Path file{};          ///< Has these pixels, if it has not changed since `modified`.
    std::filesystem::file_time_type modified{};

    static Input of(const Path& file);
    static Input of(const Sample& sample);
    static Input of(Picture picture, std::string name);

    /// `file` if that still has these pixels, or else a copy that loses nothing, written into `folder`.
    [[nodiscard]] Path fileIn(const Path& folder) const;

    [[nodiscard]] Json storeIn(Workspace& workspace) const;
    /// Results are suggested in `folder`.
    static Input load(const Json& stored, const Workspace& workspace, const Path& folder);
};

} // namespace priorscope
