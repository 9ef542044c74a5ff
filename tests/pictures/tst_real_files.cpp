#include "engine/pictures/batch.h"
#include "engine/pictures/dust.h"
#include "engine/pictures/masks.h"
#include "engine/restore/degrade.h"
#include "engine/restore/psnr.h"
#include "engine/restore/test_scene.h"
#include "tests/support/checks.h"

#include <cmath>
#include <map>
#include <numeric>

namespace priorscope::test {
namespace {

double sumOf(const Image& image)
{
    return std::reduce(image.values().begin(), image.values().end(), 0.0);
}

/// A little-endian TIFF with one uncompressed strip, which is all that a DNG needs to be.
class DngWriter {
public:
    enum Type : std::uint8_t { Byte = 1, Short = 3, Long = 4, Ratio = 5, SignedRatio = 10 };

    void add(int tag, Type type, const std::vector<double>& values)
    {
        std::string bytes;
        for (const double value : values) {
            constexpr int denominator = 10'000;
            if (type >= Ratio)
                bytes += encoded(std::lround(value * denominator), 4) + encoded(denominator, 4);
            else
                bytes += encoded(std::lround(value), type == Short ? 2 : int{type});
        }
        m_fields[tag] = {encoded(type, 2) + encoded(std::ssize(values), 4), bytes};
    }

    std::string finish(const std::vector<long>& samples)
    {
        std::string data;
        for (const long sample : samples)
            data += encoded(sample, 2);
        add(273, Long, {8});
        add(279, Long, {static_cast<double>(data.size())});
        std::string directory = encoded(std::ssize(m_fields), 2);
        for (const auto& [tag, field] : m_fields) {
            const auto& [kind, bytes] = field;
            directory += encoded(tag, 2) + kind
                         + (bytes.size() > 4 ? encoded(8 + std::ssize(data), 4) : (bytes + encoded(0, 4)).substr(0, 4));
            data += bytes.size() > 4 ? bytes : "";
        }
        return "II" + encoded(42, 2) + encoded(8 + std::ssize(data), 4) + data + directory + encoded(0, 4);
    }

private:
    static std::string encoded(long value, int count)
    {
        std::string bytes;
        for (auto rest = static_cast<unsigned long>(value); std::ssize(bytes) < count; rest >>= 8U)
            bytes += static_cast<char>(rest & 0xFFU);
        return bytes;
    }

    std::map<int, std::pair<std::string, std::string>> m_fields;
};

/// What a camera with sRGB's primaries, weak red and blue, and photon noise would save of `scene`.
std::string dngOf(const Image& scene, BayerPattern pattern, int orientation = 1)
{
    constexpr double black = 512;
    constexpr double white = 16'000;
    constexpr std::array neutral{0.5, 1.0, 0.7};
    std::vector<float> light;
    for (int channel = 0; const double gain : neutral) {
        for (const float value : scene.plane(channel++))
            light.push_back(static_cast<float>(gain * std::pow((value + 0.055) / 1.055, 2.4)));
    }
    const Image mosaic =
        degrade(
            {.image = {scene.shape(), light}, .task = Task::Demosaic, .sigma = 0.5, .pattern = pattern, .peak = 400},
            {})
            .image;
    std::vector<long> samples;
    for (const float value : mosaic.values())
        samples.push_back(std::lround(std::lerp(black, white, value)));
    std::vector<double> colours;
    for (const char colour : nameOf(pattern))
        colours.push_back(static_cast<double>(std::string_view("rgb").find(colour)));
    std::vector<double> fromXyz{3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.2040, 1.0570};
    for (std::size_t i = 0; i < fromXyz.size(); ++i)
        fromXyz[i] *= neutral.at(i / 3);

    DngWriter file;
    for (const auto& [tag, value] : std::map<int, int>{{256, scene.width()},
                                                       {257, scene.height()},
                                                       {258, 16},
                                                       {259, 1},
                                                       {262, 32'803},
                                                       {274, orientation},
                                                       {277, 1},
                                                       {278, scene.height()},
                                                       {50'714, black},
                                                       {50'717, white},
                                                       {50'778, 21}})
        file.add(tag, DngWriter::Short, {static_cast<double>(value)});
    file.add(33'421, DngWriter::Short, {2, 2});
    file.add(33'422, DngWriter::Byte, colours);
    file.add(50'706, DngWriter::Byte, {1, 4, 0, 0});
    file.add(50'721, DngWriter::SignedRatio, fromXyz);
    file.add(50'728, DngWriter::Ratio, {neutral.begin(), neutral.end()});
    return file.finish(samples);
}

Image restoredFile(const Path& file)
{
    Restorer restorer;
    return restoreStack(restorer, Stack(readPages(file)), {{{}, {{"natural-fast"}}}}, {}, {}).pages.front().pixels;
}

TEST(Raw, EveryPatternIsDemosaicedAndDenoisedInItsTrueColours)
{
    const TemporaryFolder folder;
    const Image scene = makeTestScene({3, 96, 128});
    for (const BayerPattern pattern :
         {BayerPattern::Rggb, BayerPattern::Bggr, BayerPattern::Grbg, BayerPattern::Gbrg}) {
        SCOPED_TRACE(nameOf(pattern));
        writeFileAtomically(folder / "shot.dng", dngOf(scene, pattern));
        const Picture plain = readPicture(folder / "shot.dng");
        EXPECT_EQ(plain.sensor.value_or(Observation()).pattern, pattern);
        EXPECT_GT(psnr(plain.pixels, scene), 27);
        EXPECT_GT(psnr(restoredFile(folder / "shot.dng"), scene), psnr(plain.pixels, scene) + 4.5);
    }
}

TEST(Raw, APortraitComesOutUprightAndACutFileIsRefused)
{
    const TemporaryFolder folder;
    const std::string bytes = dngOf(makeTestScene({3, 96, 128}), BayerPattern::Rggb, 6);
    writeFileAtomically(folder / "shot.dng", bytes);
    const Image plain = readPicture(folder / "shot.dng").pixels;
    EXPECT_EQ(plain.shape(), (Shape{3, 128, 96}));
    EXPECT_GT(psnr(restoredFile(folder / "shot.dng"), plain), 27);
    writeFileAtomically(folder / "cut.dng", bytes.substr(0, bytes.size() / 2));
    EXPECT_ERROR(readPicture(folder / "cut.dng"), "cut.dng");
}

TEST(Masks, AreBrushedAndErased)
{
    const Shape shape{3, 40, 60};
    const BrushStroke line{{{10.5, 20.5}, {50.5, 20.5}}, 5};
    const Image mask = paintedMask({}, shape, {line});
    EXPECT_NEAR(sumOf(mask), (40 * 5) + 20, 12);
    EXPECT_EQ(mask.at(0, 22, 30), 1);
    EXPECT_EQ(mask.at(0, 23, 30), 0);
    EXPECT_EQ(sumOf(paintedMask({}, shape, {{{{3.5, 3.5}}, 1}})), 1);
    EXPECT_TRUE(paintedMask(mask, shape, {{line.corners, 9, true}}).empty());
}

TEST(Dust, IsFoundWhileTheSceneIsLeftAlone)
{
    const Image scene = makeTestScene({1, 160, 200});
    const Image marks =
        paintedMask({}, scene.shape(), {{{{20, 10}, {170, 140}}, 1}, {{{150, 30}}, 5}, {{{40, 120}}, 3}});
    std::vector<float> values(scene.values().size());
    std::ranges::transform(scene.values(), marks.values(), values.begin(),
                           [](float value, float mark) { return std::max(value, mark); });
    const Image found = findDust({scene.shape(), values});
    EXPECT_LT(sumOf(joinedMasks(found, marks)) - sumOf(found), 0.25 * sumOf(marks));
    EXPECT_LT(sumOf(findDust(scene)), 0.01 * static_cast<double>(scene.shape().pixels()));
}

TEST(Transparency, IsFilledInAndThenGone)
{
    const Image scene = makeTestScene({3, 48, 48});
    const Image hole = paintedMask({}, scene.shape(), {{{{10, 10}, {30, 35}}, 3}});
    std::vector<float> alpha(hole.values().size());
    std::ranges::transform(hole.values(), alpha.begin(), [](float missing) { return 1 - missing; });
    const Picture erased{degrade({scene, Task::Inpaint, {}, hole}, {}).image, {hole.shape(), alpha}};
    Restorer restorer;
    const Picture result = restoreStack(restorer, Stack({erased}), {{{{}, Task::Inpaint}}}, {}, {}).pages.front();
    EXPECT_GT(psnr(result.pixels, scene), 40);
    EXPECT_TRUE(result.alpha.empty());
}

TEST(Batch, NeverGivesTwoInputsOneName)
{
    const TemporaryFolder folder;
    for (const char* name : {"a.jxl", "a.jxl.png", "A.PNG", "a.png"})
        writeFileAtomically(folder / name, "");
    std::vector<std::string> names;
    for (const BatchItem& item : planBatch(folder.path(), folder / "out"))
        names.push_back(item.output.filename());
    EXPECT_EQ(names, (std::vector<std::string>{"A.PNG", "a.jxl-2.png", "a.jxl.png", "a-2.png"}));
    EXPECT_ERROR(planBatch(folder.path(), folder / "."), "would replace the originals");
}

} // namespace
} // namespace priorscope::test
