#pragma once

// libvips decodes TIFF files, but takes any extra channel for alpha, and cannot write pages that differ.

#include "engine/base/files.h"
#include "engine/pictures/origin.h"

namespace priorscope {

/// One for each page, or none if it is not a TIFF file. Throws a VError if a page is missing.
std::vector<TiffTags> readTiffTags(const Path& path);

/// A bare page, which libvips refuses. Throws a VError.
vips::VImage readBareTiff(const Path& path, int page);

struct TiffPage {
    vips::VImage samples; ///< In memory, with its profile and XMP.
    TiffTags tags;
};

/// Throws a VError.
void writeTiff(const Path& path, const std::vector<TiffPage>& pages);

/// The camera's and the GPS's tags of a TIFF file, as an EXIF block. Empty if it has none.
std::string readTiffExif(const Path& path);

/// Adds an EXIF block to a file of one upright picture. Throws a VError.
void addExif(const Path& path, std::string_view block);

} // namespace priorscope
