#pragma once

#include "engine/formats/npy.h"
#include "engine/restore/observation.h"

#include <memory>
#include <vector>

namespace priorscope {

struct Origin;

/// A picture, upright, with everything that a restored copy should keep.
struct Picture {
    Image pixels;
    Image alpha{}; ///< Empty if the file has none.
    SampleDepth depth = SampleDepth::Bits8;
    /// What its file had beside the pixels. May be null.
    std::shared_ptr<const Origin> origin{};
    /// Of a camera's raw file: what its sensor saw. The pixels are then a plain development of that.
    std::optional<Observation> sensor{};
    /// Of a plane of a stack: what is black and white in all the planes of its channel.
    std::optional<ValueRange> range{};

    /// `kind` with this picture as its image. Inpainting without a mask fills what is transparent, and denoising or
    /// demosaicing a raw file does both, on its sensor's data.
    [[nodiscard]] Observation observed(Observation kind) const;
    /// With the pixels that were restored from `observed(kind)`.
    [[nodiscard]] Picture restored(Image result, const Observation& kind) const;

    /// The transparency follows a change of size.
    [[nodiscard]] Picture withPixels(Image replacement) const;
    /// Whether each channel is a picture of its own, and not a colour.
    [[nodiscard]] bool hasIndependentChannels() const;
    /// The ICC profile that the pixels are in, or null.
    [[nodiscard]] std::shared_ptr<const std::string> profile() const;
    /// The number that the file stores for 1.
    [[nodiscard]] double white() const;
};

/// What becomes of NaN and infinite values.
enum class NonFinite : std::uint8_t { Refused, Kept };

/// Any format that libvips or LibRaw reads, or .npy. Throws an Error that names the file and the cause.
std::vector<Picture> readPages(const Path& path, NonFinite nonFinite = NonFinite::Refused);

/// The same for a file that must have one page.
Picture readPicture(const Path& path, NonFinite nonFinite = NonFinite::Refused);

/// The shape of readPicture(path).pixels, from the header alone. Height and width may be exchanged.
Shape readPictureShape(const Path& path);

/// The bytes of a picture file, as from the clipboard. `name` is for messages.
Picture decodePicture(std::string_view bytes, const std::string& name);

/// Encodes in the format of `path`'s extension, at the picture's depth where that format has it.
StagedFile stagePages(const Path& path, const std::vector<Picture>& pages);
StagedFile stagePicture(const Path& path, const Picture& picture);
void writePicture(const Path& path, const Picture& picture);

/// Throws unless a picture can be written to `path`, so that a long job can fail before it starts.
void requirePictureDestination(const Path& path);
/// The same, and unless its format has room for all these pages and their channels.
void requirePictureDestination(const Path& path, const std::vector<Picture>& pages);

/// What saving `picture` to `path` would drop, as a sentence, or nothing.
std::string lossOnSaving(const Path& path, const Picture& picture);

/// The extensions, with their dots, that writePicture() accepts.
std::vector<std::string> writableExtensions();
/// Those, and the other extensions that mark a file as a picture.
std::vector<std::string> readableExtensions();

/// The files in `folder` that have a picture's extension, in order of their names.
std::vector<Path> listPictures(const Path& folder);

} // namespace priorscope
