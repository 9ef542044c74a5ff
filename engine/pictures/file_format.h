#pragma once

#include "engine/pictures/picture_file.h"

namespace priorscope {

/// A format that Priorscope writes, and what it can hold.
struct FileFormat {
    enum class Encoder : std::uint8_t { Vips, Tiff, Netpbm, Pfm, Npy };

    std::string_view extension;
    Encoder encoder = Encoder::Vips;
    const char* options = ""; ///< For libvips.
    SampleDepth deepest = SampleDepth::Bits8;
    bool alpha = false;
    bool metadata = false; ///< The colour profile, EXIF and XMP.
    bool inks = false;
    bool pages = false;
    int channels = 0; ///< The only channel count that it has, if it has only one.

    /// Throws a UsageError for an extension that is none of them.
    static const FileFormat& of(const Path& path);

    /// What to map to black and white: 0..1, unless the picture is in floats that would be lost beyond it.
    [[nodiscard]] ValueRange rangeFor(const Picture& picture) const;
};

} // namespace priorscope
