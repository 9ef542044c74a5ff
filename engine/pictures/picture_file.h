#pragma once

#include "engine/formats/npy.h"

#include <memory>
#include <vector>

namespace vips {
class VImage;
}

namespace priorscope {

/// Larger files are refused before they are decoded.
inline constexpr std::size_t mostPixels = 200'000'000;

/// A picture, upright, with everything that a restored copy should keep.
struct Picture {
    Image pixels;
    Image alpha{}; ///< Empty if the file has none.
    SampleDepth depth = SampleDepth::Bits8;
    /// A one-pixel image that carries the colour profile, EXIF, XMP and resolution. May be null.
    std::shared_ptr<const vips::VImage> metadata{};

    /// The transparency follows a change of size. The metadata is dropped if the channels change, as its colour
    /// profile would no longer fit.
    [[nodiscard]] Picture withPixels(Image replacement) const;
};

/// What becomes of NaN and infinite values.
enum class NonFinite : std::uint8_t { Refused, Kept };

/// Any format that libvips reads, or .npy. Throws an Error that names the file and the cause.
Picture readPicture(const Path& path, NonFinite nonFinite = NonFinite::Refused);

/// The shape of readPicture(path).pixels, from the header alone. Height and width may be exchanged.
Shape readPictureShape(const Path& path);

/// The bytes of a picture file, as from the clipboard. `name` is for messages.
Picture decodePicture(std::string_view bytes, const std::string& name);

/// Encodes in the format of `path`'s extension, at the picture's depth where that format has it.
StagedFile stagePicture(const Path& path, const Picture& picture);
void writePicture(const Path& path, const Picture& picture);

/// Throws unless a picture can be written to `path`, so that a long job can fail before it starts.
void requirePictureDestination(const Path& path);

/// What saving `picture` to `path` would drop, as a sentence, or nothing.
std::string lossOnSaving(const Path& path, const Picture& picture);

/// The extensions, with their dots, that writePicture() accepts.
std::vector<std::string> writableExtensions();
/// Those, and the other extensions that mark a file as a picture.
std::vector<std::string> readableExtensions();

/// The files in `folder` that have a picture's extension, in order of their names.
std::vector<Path> listPictures(const Path& folder);

} // namespace priorscope
