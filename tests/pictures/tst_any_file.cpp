#include "engine/formats/text.h"
#include "engine/pictures/batch.h"
#include "engine/pictures/damage_files.h"
#include "engine/pictures/rendering.h"
#include "engine/pictures/tiff_file.h"
#include "engine/pictures/vips_support.h"
#include "engine/restore/degrade.h"
#include "engine/restore/psnr.h"
#include "engine/restore/test_scene.h"
#include "engine/restore/units.h"
#include "tests/support/checks.h"

#include <tiff.h>

namespace priorscope::test {
namespace {

using namespace std::string_literals;

std::vector<Path> publicFiles()
{
    std::vector<Path> files;
    for (const auto& folder : std::filesystem::directory_iterator(shared("data/formats")))
        std::ranges::copy(listPictures(folder), std::back_inserter(files));
    return files;
}

class AnyFile : public ::testing::Test {
protected:
    [[nodiscard]] std::vector<Picture> restored(const Path& file, const Observation& kind = {}) const
    {
        Restorer restorer;
        const Path output = folder / ("restored" + extensionOf(file));
        stagePages(output, restoreStack(restorer, Stack(readPages(file)), {{kind, {{"natural-fast"}}}}, {}, {}).pages)
            .commit();
        return readPages(output);
    }

    [[nodiscard]] Image kernelFrom(const std::string& bytes) const
    {
        writeFileAtomically(folder / "k.csv", bytes);
        return readKernel(folder / "k.csv");
    }

    /// As a microscope's software would: 16 bits, with a pixel size.
    void writeStack(const std::vector<Image>& pages, const std::string& description) const
    {
        startVips();
        std::vector<TiffPage> stored;
        stored.reserve(pages.size());
        for (const Image& page : pages)
            stored.push_back(
                {interleaved({page}, VIPS_FORMAT_USHORT, 65'535),
                 {.shape = {}, .grey = true, .resolutionUnit = RESUNIT_NONE, .resolution = {6.25F, 6.25F}}});
        stored.front().tags.texts[TIFFTAG_IMAGEDESCRIPTION] = description;
        writeTiff(folder / "stack.tif", stored);
    }

    TemporaryFolder folder;
    Image clean = makeTestScene({1, 64, 72});
    Image noisy = degrade({clean, Task::Denoise, 12}, {}).image;
};

TEST_F(AnyFile, EveryPublicFileComesBackAsItWentIn)
{
    SKIP_WITHOUT_SHARED("data/formats");
    ASSERT_EQ(publicFiles().size(), 79);
    for (const Path& file : publicFiles()) {
        SCOPED_TRACE(file);
        const std::vector<Picture> pages = readPages(file);
        stagePages(folder / file.filename(), pages).commit();
        const std::vector<Picture> again = readPages(folder / file.filename());
        ASSERT_EQ(again.size(), pages.size());
        for (std::size_t i = 0; i < pages.size(); ++i) {
            const bool hidden = extensionOf(file) == ".webp" && !pages[i].alpha.empty(); // it drops what cannot be seen
            EXPECT_GT(psnr(withChannels(again[i].pixels, pages[i].pixels.channels()), pages[i].pixels),
                      hidden ? 10 : 44);
            EXPECT_EQ(again[i].depth, pages[i].depth);
            EXPECT_TRUE(std::ranges::equal(again[i].alpha.values(), pages[i].alpha.values()));
            EXPECT_EQ(again[i].profile() ? *again[i].profile() : "", pages[i].profile() ? *pages[i].profile() : "");
            const auto kept = [](const Picture& page) {
                return page.origin ? std::tuple{page.alpha.empty() ? page.origin->lowBits : 0, page.origin->pngColour,
                                                page.origin->inks.empty()}
                                   : std::tuple{0, ""s, true};
            };
            EXPECT_EQ(kept(again[i]), kept(pages[i]));
        }
    }
}

TEST_F(AnyFile, EveryPublicFileIsRefusedWhenCutInHalf)
{
    SKIP_WITHOUT_SHARED("data/formats");
    for (const Path& file : publicFiles()) {
        writeFileAtomically(folder / file.filename(), readFileStart(file, file_size(file) / 2));
        EXPECT_ERROR(readPages(folder / file.filename()), file.filename().string());
    }
}

TEST_F(AnyFile, ExifPassesThroughATiffFile)
{
    SKIP_WITHOUT_SHARED("data/formats");
    writePicture(folder / "a.tif", readPicture(shared("data/formats/jpeg/flower.jpg")));
    writePicture(folder / "b.jpg", readPicture(folder / "a.tif"));
    EXPECT_CONTAINS(readFile(folder / "b.jpg"), "PowerShot S40");
    EXPECT_CONTAINS(lossOnSaving("a.bmp", readPicture(folder / "a.tif")), "EXIF");
}

TEST_F(AnyFile, ATiffFileKeepsItsPrimaries)
{
    SKIP_WITHOUT_SHARED("data/formats");
    writePicture(folder / "a.tif", readPicture(shared("data/formats/tiff/hopper.tif")));
    const TiffTags tags = readPicture(folder / "a.tif").origin->tiff.value_or(TiffTags());
    EXPECT_NEAR(tags.chromaticities.at(TIFFTAG_WHITEPOINT).at(0), 0.3127, 1e-4);
    EXPECT_NEAR(tags.chromaticities.at(TIFFTAG_PRIMARYCHROMATICITIES).at(5), 0.06, 1e-4);
}

TEST_F(AnyFile, TheScreenAppliesTheProfile)
{
    SKIP_WITHOUT_SHARED("data/formats");
    const auto profile = readPicture(shared("data/formats/icc/rgb-to-gbr-test.png")).profile();
    ASSERT_TRUE(profile);
    const Bitmap shown = inSrgb({1, 1, 3, {255, 0, 0}}, *profile);
    EXPECT_LT(shown.bytes[0], 30);
    EXPECT_GT(shown.bytes[1], 225);
}

TEST_F(AnyFile, CmykIsRestoredAsInks)
{
    SKIP_WITHOUT_SHARED("data/formats");
    const Picture print = readPicture(shared("data/formats/jpeg/pil_sample_cmyk.jpg"));
    const Image other = rescaled(blurred(print.pixels, 3), {}, {0.3, 0.7});
    writePicture(folder / "a.tif", print.withPixels(other));
    const Picture read = readPicture(folder / "a.tif");
    EXPECT_EQ(read.origin->inks.channels(), 4);
    EXPECT_GT(psnr(read.pixels, other), 33);
}

TEST_F(AnyFile, ScientificDataAreRestoredAsWellAsPictures)
{
    for (const Task task : {Task::Denoise, Task::Inpaint, Task::Deblur}) {
        const Observation damaged = degrade({clean, task}, {.probability = {}, .blurSize = 7});
        const auto score = [&](ValueRange units) {
            Observation scaled = withRescaledNoise(damaged, {}, units);
            scaled.image = rescaled(damaged.image, {}, units);
            if (task == Task::Denoise)
                scaled.sigma.reset();
            return psnr(rescaled(Restorer().restore({scaled, {{"natural-fast"}}}).picture, units, {}), clean);
        };
        const double usual = score({});
        for (const ValueRange units : {ValueRange{0, 4095 / 65'535.0}, {-3, 3}, {1000, 1300}, {0, 1e-6}})
            EXPECT_GT(score(units), usual - 0.4) << nameOf(task) << " up to " << units.high;
    }
}

TEST_F(AnyFile, LambdaKeepsItsMeaningInTheFilesUnits)
{
    const auto denoised = [&](ValueRange units) {
        const RestoreRequest request{{rescaled(noisy, {}, units), Task::Denoise, 12 * units.span()},
                                     {.prior = {"tv"}, .lambda = 20 / units.span()}};
        return rescaled(Restorer().restore(request).picture, units, {});
    };
    EXPECT_GT(psnr(denoised({0, 255}), denoised({})), 55);
}

TEST_F(AnyFile, AnArrayKeepsItsType)
{
    for (const std::string type : {"u2", "i2", "u4", "f8"}) {
        writeFileAtomically(
            folder / "a.npy",
            encodeNpy(rescaled(noisy, {}, type == "u2" ? ValueRange{0.01, 0.06} : ValueRange{500, 30'000}), type));
        const Picture result = restored(folder / "a.npy").front();
        EXPECT_EQ(readNpy(folder / "restored.npy").type, type);
        EXPECT_GT(
            psnr(rescaled(result.pixels, type == "u2" ? ValueRange{0.01, 0.06} : ValueRange{500, 30'000}, {}), clean),
            32)
            << type;
    }
}

TEST_F(AnyFile, AHyperstackHasOneScaleForEachChannel)
{
    const std::string description = "ImageJ=1.54\nimages=6\nchannels=2\nslices=3\nunit=micron\n";
    const std::array<ValueRange, 6> units{{{0, 0.06}, {0, 0.9}, {0, 0.01}, {0, 0.3}, {0, 0}, {0, 0.9}}};
    std::vector<Image> pages(units.size());
    std::ranges::transform(units, pages.begin(), [&](ValueRange range) { return rescaled(noisy, {}, range); });
    writeStack(pages, description);

    const Stack stack(readPages(folder / "stack.tif"));
    EXPECT_EQ(stack.titleOf(3), "Page 4, channel 2");
    EXPECT_EQ(stack.plane(2).range, stack.plane(0).range);
    EXPECT_NE(stack.plane(1).range, stack.plane(0).range);

    const std::vector<Picture> result = restored(folder / "stack.tif");
    ASSERT_EQ(result.size(), 6);
    for (const std::size_t page : {0U, 1U, 2U, 3U})
        EXPECT_GT(psnr(rescaled(result[page].pixels, units.at(page), {}), clean), 32) << page;
    EXPECT_EQ(std::ranges::max(result[4].pixels.values()), 0);
    EXPECT_EQ(readTiffTags(folder / "restored.tif").front().description(), description);
    EXPECT_EQ(readTiffTags(folder / "restored.tif").back().resolution[0], 6.25F);
    EXPECT_ERROR(stagePages(folder / "a.png", result), "cannot hold these 6 pages");

    pages.pop_back();
    writeStack(pages, description);
    EXPECT_ERROR(readPages(folder / "stack.tif"), "should have 6 pages");
}

TEST_F(AnyFile, NoChannelIsTakenForAlpha)
{
    for (const int channels : {2, 3, 4, 5}) {
        writeStack({withChannels(noisy, channels)}, "");
        const Picture result = restored(folder / "stack.tif").front();
        EXPECT_TRUE(result.alpha.empty());
        EXPECT_TRUE(result.hasIndependentChannels());
        EXPECT_GT(psnr(result.pixels.channelRange(channels - 1, 1), clean), 32);
    }
}

TEST_F(AnyFile, UpscalingKeepsThePhysicalSize)
{
    writeStack({clean}, R"(<Pixels DimensionOrder="XYZCT" SizeX="72" SizeY="64" PhysicalSizeX="0.5">)");
    EXPECT_EQ(restored(folder / "stack.tif", {{}, Task::Upscale}).front().pixels.width(), 144);
    const TiffTags tags = readTiffTags(folder / "restored.tif").front();
    EXPECT_CONTAINS(tags.description(), R"(SizeX="144" SizeY="128" PhysicalSizeX="0.25")");
    EXPECT_EQ(tags.resolution[1], 12.5F);
}

TEST_F(AnyFile, NetpbmKeepsItsWhite)
{
    writeFileAtomically(folder / "a.pgm", "P2\r\n# twelve bits\r\n2 1\r\n4095\r\n4095 819\r\n");
    const Picture picture = readPicture(folder / "a.pgm");
    EXPECT_FLOAT_EQ(picture.pixels.at(0, 0, 1), 0.2F);
    writePicture(folder / "b.pgm", picture);
    EXPECT_EQ(readFile(folder / "b.pgm"), "P5\n2 1\n4095\n\x0F\xFF\x03\x33");
}

TEST_F(AnyFile, KernelsAreReadAsPeopleSaveThem)
{
    std::string wide = "\xFF\xFE";
    for (const char letter : "0.1\t0.2\r\n0.3\t0.4\r\n"s)
        wide += {letter, '\0'};
    for (const std::string& text : {"0.1,0.2\n0.3,0.4"s,
                                    "\xEF\xBB\xBF"
                                    "1,2,\r\n3,4,\r\n,,\r\n"s,
                                    "sep=;\r\n0,1;0,2\r\n0,3;0,4\r\n"s, "0,1\t0,2\r0,3\t0,4"s, "0,1 0,2\n0,3 0,4"s,
                                    "\"0,1\",\"0,2\"\n\"0,3\",\"0,4\"\n"s,
                                    "% MATLAB\n   1.0000000e-01   2.0000000e-01\n   3.0000000e-01   4.0000000e-01\n"s,
                                    "k = [1 2; 3 4];"s, "[[1, 2],\n [3, 4]]"s, "1, 2\n+3, 4\n\n"s, wide}) {
        SCOPED_TRACE(text);
        EXPECT_GT(psnr(kernelFrom(text), {{1, 2, 2}, {0.1F, 0.2F, 0.3F, 0.4F}}), 99);
    }
    EXPECT_ERROR(std::ignore = kernelFrom("0,25\n0,5\n0,25\n"), "could be two numbers, or one with a decimal comma");
    EXPECT_ERROR(std::ignore = kernelFrom("1 2\n3\n"), "Line 2");
    EXPECT_ERROR(std::ignore = kernelFrom("a;b\n1;2\n"), "Leave out headings");
    EXPECT_ERROR(std::ignore = kernelFrom("1 2\n% caf\xE9\n"), "Line 2");
}

TEST_F(AnyFile, BlackOnTransparencyIsAnAmbiguousMask)
{
    writePicture(folder / "mask.png", {Image({1, 1, 2}, {0, 0}), Image({1, 1, 2}, {0, 1})});
    EXPECT_ERROR(readMask(folder / "mask.png"), "ambiguous");
}

TEST_F(AnyFile, DeepJsonIsRefused)
{
    EXPECT_ERROR(parseJson(std::string(100'000, '[') + std::string(100'000, ']')), "nested more than 32");
    EXPECT_EQ(parseJson(R"({"a": "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[["} // ])").size(), 1);
}

TEST_F(AnyFile, NamesThatAFileSystemCouldConfuseGetOutputsOfTheirOwn)
{
    for (const char* name : {"É.png", "é.png", "e\u0301.png"})
        writePicture(folder / name, {clean});
    std::set<std::string> stems;
    for (const BatchItem& item : planBatch(folder.path(), folder / "out"))
        stems.insert(item.output.stem().string().substr(item.input.stem().string().size()));
    EXPECT_EQ(stems, (std::set<std::string>{"", "-2", "-3"}));
}

/// The number of restorations that were not refused.
int restoreExtremes(const PriorInfo& prior, Task task)
{
    Restorer restorer;
    int finished = 0;
    const int channels = prior.channels.back();
    for (const Shape shape : {Shape{channels, 1, 1}, {channels, 1, 9}, {channels, 2, 3}, {channels, 11, 13}}) {
        for (const float value : {0.0F, 0.4F, 1.0F}) {
            std::vector<float> missing(shape.pixels());
            missing.back() = 1;
            const Observation observation{
                {shape, std::vector(shape.values(), value)},
                task,
                canEstimateNoise(task) ? 10 : 0,
                task == Task::Inpaint ? Image({1, shape.height, shape.width}, missing) : Image(),
                task == Task::Deblur ? makeKernel(BlurShape::Gaussian, shape.height < 3 ? 1 : 3) : Image()};
            Image result;
            const std::string refusal = errorOf(
                [&] { result = restorer.restore({observation, {.prior = {prior.name}, .iterations = 2}}).picture; });
            EXPECT_EQ(refusal.find("stopped being a number"), std::string::npos) << sizeText(shape) << " of " << value;
            EXPECT_EQ(errorOf([&] { requireFinite(result, "it"); }), "") << sizeText(shape) << " of " << value;
            finished += refusal.empty() ? 1 : 0;
        }
    }
    return finished;
}

TEST(Extremes, EveryTaskAndPriorGivesNumbersOrARefusal)
{
    for (const PriorInfo& prior : listPriors()) {
        for (const Task task :
             {Task::Denoise, Task::Impulse, Task::Inpaint, Task::Deblur, Task::Upscale, Task::Demosaic}) {
            SCOPED_TRACE(prior.name + ' ' + nameOf(task));
            EXPECT_GE(restoreExtremes(prior, task), task == Task::Denoise ? 12 : 0);
        }
    }
}

} // namespace
} // namespace priorscope::test
