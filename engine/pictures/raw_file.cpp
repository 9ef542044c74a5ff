#include "engine/pictures/raw_file.h"

#include "engine/base/limits.h"
#include "engine/pictures/opencv_view.h"

#include <libraw/libraw.h>

namespace priorscope {
namespace {

// NOLINTBEGIN(cppcoreguidelines-pro-bounds-constant-array-index): LibRaw's tables are C arrays

class RawFile {
public:
    explicit RawFile(const Path& path) : m_name(path.string())
    {
        m_raw->set_dataerror_handler(nullptr, nullptr); // it would print
        check(m_raw->open_file(path.c_str()));
        requireWithinLimit(shape(), m_name);
    }

    [[nodiscard]] Shape shape() const
    {
        return {data().idata.colors == 1 ? 1 : 3, data().sizes.height, data().sizes.width};
    }

    Picture read()
    {
        check(m_raw->unpack());
        check(m_raw->error_count() > 0 ? LIBRAW_DATA_ERROR : LIBRAW_SUCCESS);
        const std::optional<Observation> mosaic = sensor();
        return {.pixels = developed(mosaic.has_value()), .depth = SampleDepth::Bits16, .sensor = mosaic};
    }

private:
    [[nodiscard]] const libraw_data_t& data() const { return m_raw->imgdata; }

    void check(int code) const
    {
        if (code != LIBRAW_SUCCESS)
            throw Error("Cannot read the raw file {} ({}). Use a complete copy, or convert it to DNG.", m_name,
                        libraw_strerror(code));
    }

    /// LibRaw's flags: 1 mirrors the columns, 2 the rows, and then 4 exchanges the two.
    [[nodiscard]] cv::Mat upright(cv::Mat plane) const
    {
        const auto flags = static_cast<unsigned>(data().sizes.flip);
        if ((flags & 1U) != 0)
            cv::flip(plane, plane, 1);
        if ((flags & 2U) != 0)
            cv::flip(plane, plane, 0);
        return (flags & 4U) != 0 ? cv::Mat(plane.t()) : plane;
    }

    /// 0 at the black level and 1 at saturation. Noise below black is kept, or shadows would average too light.
    [[nodiscard]] cv::Mat linearValues() const
    {
        const libraw_image_sizes_t& sizes = data().sizes;
        const libraw_colordata_t& colour = data().color;
        const std::span<const unsigned> blacks(colour.cblack);
        const auto blackAt = [&](unsigned row, unsigned column) {
            const unsigned tile =
                blacks[4] * blacks[5] == 0 ? 0 : blacks[6 + (row % blacks[4] * blacks[5]) + (column % blacks[5])];
            return static_cast<float>(
                colour.black + tile
                + blacks[static_cast<std::size_t>(m_raw->FC(static_cast<int>(row), static_cast<int>(column)))]);
        };
        const cv::Mat all(sizes.raw_height, sizes.raw_width, CV_16U, data().rawdata.raw_image, sizes.raw_pitch);
        cv::Mat values;
        all(cv::Rect(sizes.left_margin, sizes.top_margin, sizes.width, sizes.height)).convertTo(values, CV_32F);
        const auto white = static_cast<float>(colour.maximum);
        values.forEach<float>([&](float& value, const int* at) {
            const float black = blackAt(static_cast<unsigned>(at[0]), static_cast<unsigned>(at[1]));
            value = std::min((value - black) / std::max(white - black, 1.0F), 1.0F);
        });
        return values;
    }

    [[nodiscard]] std::optional<BayerPattern> pattern() const
    {
        constexpr unsigned leastRepeatingFilter = 1000; // smaller numbers stand for X-Trans and other layouts
        const unsigned filters = data().idata.filters;
        if (filters < leastRepeatingFilter || filters != (filters & 0xFFU) * 0x01010101U
            || m_raw->is_fuji_rotated() != 0 || data().rawdata.raw_image == nullptr)
            return std::nullopt;
        // A corner with the same parity as the whole turns as the whole does.
        cv::Mat_<char> corner(2 + (data().sizes.height % 2), 2 + (data().sizes.width % 2));
        corner.forEach([&](char& seen, const int* at) {
            seen = static_cast<char>(std::tolower(data().idata.cdesc[m_raw->FC(at[0], at[1])]));
        });
        corner = upright(corner);
        const std::string name{corner(0, 0), corner(0, 1), corner(1, 0), corner(1, 1)};
        if (!std::ranges::contains(enumNames(BayerPattern{}), name))
            return std::nullopt;
        return parseEnum<BayerPattern>(name, "pattern");
    }

    [[nodiscard]] Development development() const
    {
        const libraw_colordata_t& colour = data().color;
        const bool asShot = std::min({colour.cam_mul[0], colour.cam_mul[1], colour.cam_mul[2]}) > 0;
        const std::span gains = std::span(asShot ? colour.cam_mul : colour.pre_mul).first<3>();
        Development result;
        for (std::size_t row = 0; row < 3; ++row) {
            result.gains[row] = gains[row] / std::ranges::min(gains);
            std::ranges::copy(std::span(colour.rgb_cam[row]).first<3>(), &result.matrix[3 * row]);
        }
        return result;
    }

    [[nodiscard]] std::optional<Observation> sensor() const
    {
        const std::optional<BayerPattern> bayer = pattern();
        if (!bayer)
            return std::nullopt;
        return Observation{.image = stacked({upright(linearValues())}),
                           .task = Task::Demosaic,
                           .pattern = *bayer,
                           .noise = NoiseModel::Poisson,
                           .development = development()};
    }

    /// LibRaw's own, with the colours and tones of Development.
    Image developed(bool quickly)
    {
        constexpr int patternedPixelGrouping = 2;
        libraw_output_params_t& settings = m_raw->imgdata.params;
        settings.use_camera_wb = 1;
        settings.no_auto_bright = 1;
        settings.adjust_maximum_thr = 0;
        settings.output_bps = 16;
        settings.gamm[0] = 1 / 2.4;
        settings.gamm[1] = 12.92;
        settings.user_qual = quickly ? patternedPixelGrouping : -1;
        check(m_raw->dcraw_process());
        int width = 0;
        int height = 0;
        int channels = 0;
        int bits = 0;
        m_raw->get_mem_image_format(&width, &height, &channels, &bits);
        const cv::Mat samples(height, width, CV_16UC(channels));
        check(m_raw->copy_mem_image(samples.data, static_cast<int>(samples.step), 0));
        return buildImage({channels, height, width}, [&](int channel, cv::Mat& plane) {
            cv::Mat one;
            cv::extractChannel(samples, one, channel);
            one.convertTo(plane, CV_32F, 1.0 / fullScale(SampleDepth::Bits16));
        });
    }

    std::string m_name;
    std::unique_ptr<LibRaw> m_raw = std::make_unique<LibRaw>(); // too large for a thread's stack
};

// NOLINTEND(cppcoreguidelines-pro-bounds-constant-array-index)

} // namespace

std::vector<std::string> rawExtensions()
{
    return {".dng", ".cr2", ".cr3", ".crw", ".nef", ".nrw", ".arw", ".sr2", ".raf", ".orf",
            ".rw2", ".pef", ".srw", ".3fr", ".iiq", ".erf", ".kdc", ".mrw", ".rwl"};
}

Picture readRaw(const Path& path)
{
    return RawFile(path).read();
}

Shape readRawShape(const Path& path)
{
    return RawFile(path).shape();
}

} // namespace priorscope
