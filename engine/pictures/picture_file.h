#pragma once

#include "engine/formats/npy.h"
#include "engine/restore/observation.h"

#include <memory>
#include <vector>

namespace vips {
class VImage;
}

namespace priorscope {

/// Larger files are refused before they are decoded.
inline constexpr std::size_t mostPixels = 200'000'000;

/// Throws an Error that names the file if it is larger.
void requireWithinLimit(const Shape& shape, const std::string& name);

/// A picture, upright, with everything that a restored copy should keep.
struct Picture {
    Image pixels;
    Image alpha{}; ///< Empty if the file has none.
    SampleDepth depth = SampleDepth::Bits8;
    /// A one-pixel image that carries the colour profile, EXIF, XMP and resolution. May be null.
    std::shared_ptr<const vips::VImage> metadata{};
    /// Of a camera's raw file: what its sensor saw. The pixels are then a plain development of that.
    std::optional<Observation> sensor{};

    /// `kind` with this picture as its image. Inpainting without a mask fills what is transparent, and denoising or
    /// demosaicing a raw file does both, on its sensor's data.
    [[nodiscard]] Observation observed(Observation kind) const;
    /// With the pixels that were restored from `observed(kind)`.
    [[nodiscard]] Picture restored(Image result, const Observation& kind) const;

    /// The transparency follows a change of size. The metadata is dropped if the channels change, as its colour
    /// profile would no longer fit.
    [[nodiscard]] Picture withPixels(Image replacement) const;
};

/// What becomes of NaN and infinite values.
enum class NonFinite : std::uint8_t { Refused, Kept };

/// Any format that libvips or LibRaw reads, or .npy. Throws an Error that names the file and the cause.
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
