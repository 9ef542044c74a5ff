#include "engine/pictures/damage_files.h"
#include "engine/pictures/picture_file.h"
#include "engine/restore/psnr.h"
#include "engine/restore/test_scene.h"
#include "tests/support/checks.h"

#include <cmath>

namespace priorscope::test {
namespace {

class PictureFile : public ::testing::Test {
protected:
    [[nodiscard]] Picture roundTrip(const Picture& picture, const std::string& name) const
    {
        writePicture(folder / name, picture);
        return readPicture(folder / name);
    }

    TemporaryFolder folder;
    Image scene = makeTestScene({3, 40, 56});
};

TEST_F(PictureFile, KeepsDepthAndAlpha)
{
    using enum SampleDepth;
    const Image alpha = makeTestScene({1, 40, 56}, 1);
    for (const Image& pixels : {scene, withChannels(scene, 1)}) {
        for (const auto& [name, depth, decibels] : {std::tuple{"a.png", Bits8, 58},
                                                    {"a.png", Bits16, 99},
                                                    {"a.tif", Bits8, 58},
                                                    {"a.TIFF", Bits16, 99},
                                                    {"a.tif", Float, 99}}) {
            SCOPED_TRACE(name);
            const Picture read = roundTrip({pixels, alpha, depth}, name);
            EXPECT_EQ(read.depth, depth);
            EXPECT_GT(psnr(read.pixels, pixels), decibels);
            EXPECT_GT(psnr(read.alpha, alpha), decibels);
        }
    }
}

TEST_F(PictureFile, EveryWritableFormatReadsBack)
{
    const Image grey = withChannels(scene, 1);
    for (const std::string& extension : writableExtensions()) {
        for (const SampleDepth depth : {SampleDepth::Bits8, SampleDepth::Bits16}) {
            const Image written = extension == ".pbm" ? binaryMask(grey) : grey;
            EXPECT_GT(
                psnr(withChannels(roundTrip({written, {}, depth}, "a [1] é 写真" + extension).pixels, 1), written), 42)
                << extension;
        }
    }
}

TEST_F(PictureFile, ValuesBeyondWhiteAreKeptOrScaled)
{
    const Picture wide{Image({1, 1, 3}, {-3, 7, 2}), {}, SampleDepth::Float};
    EXPECT_EQ(roundTrip(wide, "a.tif").pixels.at(0, 0, 0), -3);
    EXPECT_EQ(roundTrip(wide, "a.png").pixels.at(0, 0, 0), 0);
    EXPECT_EQ(roundTrip(wide, "a.png").pixels.at(0, 0, 1), 1);
    EXPECT_NEAR(roundTrip(wide, "a.png").pixels.at(0, 0, 2), 0.5, 1e-4);
    EXPECT_CONTAINS(lossOnSaving("a.png", wide), "Black stands for -3, and white for 7.");
    EXPECT_EQ(lossOnSaving("a.tif", wide), "");
    EXPECT_CONTAINS(lossOnSaving("a.jpg", {scene, scene, SampleDepth::Bits16}), "16 bits or transparency");
}

TEST_F(PictureFile, BrokenFilesAreExplained)
{
    for (const std::string name : {"cut.png", "cut.jpg", "cut.tif", "cut.webp", "cut.ppm", "cut.npy"}) {
        writePicture(folder / name, {makeTestScene({3, 200, 200})});
        const std::string bytes = readFile(folder / name);
        writeFileAtomically(folder / name, std::string_view(bytes).substr(0, bytes.size() * 2 / 3));
        EXPECT_ERROR(readPicture(folder / name), "cut short");
    }
    writeFileAtomically(folder / "text.png", "hello");
    writeFileAtomically(folder / "empty.png", "");
    writeFileAtomically(folder / "huge.pgm", "P5 60000 60000 255\n");
    writePicture(folder / "nan.tif", {Image({1, 1, 2}, {0, NAN}), {}, SampleDepth::Float});
    EXPECT_ERROR(readPicture(folder / "text.png"), "is not a picture");
    EXPECT_ERROR(readPicture(folder / "empty.png"), "is not a picture");
    EXPECT_ERROR(readPicture(folder / "huge.pgm"), "over the limit of 200 megapixels");
    EXPECT_ERROR(readPicture(folder / "nan.tif"), "NaN pixel at column 1, row 0");
    EXPECT_ERROR(readPicture(folder / "absent.png"), "No such file");
    EXPECT_ERROR(writePicture(folder / "a.xyz", {scene}), "End its name with one of");
}

TEST_F(PictureFile, PhotographsComeOutUprightAndStaySo)
{
    SKIP_WITHOUT_SHARED("data/formats");
    const std::vector<Path> files = listPictures(shared("data/formats/exif-orientation"));
    const Image upright = readPicture(files.front()).pixels;
    for (const Path& file : files)
        EXPECT_GT(psnr(readPicture(file).pixels, upright), 20) << file;
    const Picture turned = readPicture(files.at(5)).withPixels(scene);
    for (const std::string name : {"a.jpg", "a.png", "a.tif", "a.webp"})
        EXPECT_GT(psnr(roundTrip(turned, name).pixels, scene), 30) << name;
}

TEST_F(PictureFile, TheColourProfileIsKept)
{
    SKIP_WITHOUT_SHARED("data/formats");
    for (const Path& file : listPictures(shared("data/formats/icc"))) {
        writePicture(folder / "a.jpg", readPicture(file).withPixels(scene));
        EXPECT_NE(readFile(folder / "a.jpg").find("ICC_PROFILE"), std::string::npos) << file;
    }
}

TEST_F(PictureFile, BmpOpens)
{
    // One orange pixel, as 24-bit blue, green and red.
    std::string bytes(58, '\0');
    bytes.replace(0, 2, "BM");
    for (const auto& [offset, value] :
         {std::pair{2, 58}, {10, 54}, {14, 40}, {18, 1}, {22, 1}, {26, 1}, {28, 24}, {55, 102}, {56, 255}})
        bytes[static_cast<std::size_t>(offset)] = static_cast<char>(value);
    writeFileAtomically(folder / "a.bmp", bytes);
    EXPECT_TRUE(std::ranges::equal(readPicture(folder / "a.bmp").pixels.values(), std::array{1.0F, 0.4F, 0.0F}));
}

TEST_F(PictureFile, AStackIsNotCutToItsFirstPage)
{
    SKIP_WITHOUT_SHARED("data/formats");
    EXPECT_ERROR(readPicture(shared("data/formats/tiff/multipage.tiff")), "pages");
}

TEST_F(PictureFile, MasksAreReadAsPeopleDrawThem)
{
    for (const Picture& drawing :
         {Picture{Image({1, 1, 2}, {0, 1})}, Picture{Image({1, 1, 2}, {0, 1 / 255.0F})},
          Picture{Image({3, 1, 2}, {0, 1, 0, 0, 0, 0})}, Picture{Image({1, 1, 2}, {1, 1}), Image({1, 1, 2}, {0, 1})}}) {
        writePicture(folder / "mask.png", drawing);
        EXPECT_TRUE(std::ranges::equal(readMask(folder / "mask.png").values(), std::array{0.0F, 1.0F}));
    }
}

TEST_F(PictureFile, KernelsAreNormalised)
{
    const Image kernel({1, 1, 2}, {0.25F, 0.75F});
    for (const char* name : {"k.png", "k.npy"}) {
        stageKernel(folder / name, kernel).commit();
        EXPECT_GT(psnr(readKernel(folder / name), kernel), 90);
    }
    writePicture(folder / "black.png", {Image({1, 1, 2}, {0, 0})});
    EXPECT_ERROR(readKernel(folder / "black.png"), "sums to 0");
}

} // namespace
} // namespace priorscope::test
