#pragma once

#include "engine/base/options_json.h"
#include "engine/fields/pair_data.h"
#include "engine/pictures/picture_file.h"

namespace priorscope {

/// Lets a dataset be a folder with any picture that Priorscope opens. With the `settings` of a structured model, a
/// folder of depth maps or flows gives pairs.
inline PictureReader everyPictureFormat(const Json& settings = Json::object())
{
    PictureReader reader{readableExtensions(), readPictureShape,
                         [](const Path& file) { return readPicture(file).pixels; }, generatedPairs};
    if (settings.value("objective", Json()) == "structured")
        reader.findPairs = findPairs;
    return reader;
}

} // namespace priorscope
