#include "engine/analysis/inspection.h"
#include "engine/restore/degrade.h"
#include "ui/analyse/structured_exhibit.h"
#include "ui/analyse/views/views.h"
#include "ui/widgets/form.h"
#include "ui/widgets/segments.h"

#include <QPushButton>

#include <random>

namespace priorscope::ui {
namespace {

enum class Ink : std::uint8_t { White, Black, Noise };

/// A round-ended stroke with soft edges, between two points in pixels.
Image painted(const Image& picture, const QLineF& stroke, double width, Ink ink, std::mt19937& random)
{
    std::normal_distribution<float> noise(0, 0.1F);
    std::vector<float> values(picture.values().begin(), picture.values().end());
    const QPointF along = stroke.p2() - stroke.p1();
    const QRect reach =
        QRectF(stroke.p1(), stroke.p2()).normalized().adjusted(-width, -width, width, width).toAlignedRect()
        & QRect(0, 0, picture.width(), picture.height());
    for (int y = reach.top(); y <= reach.bottom(); ++y) {
        for (int x = reach.left(); x <= reach.right(); ++x) {
            const QPointF offset = QPointF(x + 0.5, y + 0.5) - stroke.p1();
            const double share = std::clamp(
                QPointF::dotProduct(offset, along) / std::max(QPointF::dotProduct(along, along), 1e-9), 0.0, 1.0);
            const auto cover =
                static_cast<float>(std::clamp((width / 2) + 0.5 - QLineF(offset, along * share).length(), 0.0, 1.0));
            for (int channel = 0; channel < picture.channels(); ++channel) {
                float& value = values[static_cast<std::size_t>(
                    (((std::int64_t{channel} * picture.height()) + y) * picture.width()) + x)];
                const float plain = ink == Ink::White ? 1 : 0;
                value =
                    std::lerp(value, ink == Ink::Noise ? std::clamp(value + noise(random), 0.0F, 1.0F) : plain, cover);
            }
        }
    }
    return {picture.shape(), std::move(values)};
}

Tile filtersTile(const Subject& subject)
{
    const std::vector<Image> filters = firstFilters(subject, 4);
    if (filters.empty())
        return {View::tr("First filters"), {}, View::tr("It has none to show.")};
    return pictureTile(View::tr("First filters"),
                       mosaic(filters, static_cast<int>(std::ceil(std::sqrt(filters.size()))), 2, 1), {-1, 1});
}

/// The scales stay those of the first picture, so that a stroke changes the colours only where it changes the values.
Experiment inspectLive(const Subject& subject, const std::shared_ptr<const Live<Image>>& canvas,
                       const std::stop_token& stop)
{
    struct Probe {
        int seen = 0;
        Image picture;
        Inspection inspection;
    };
    const auto probe = std::make_shared<Probe>();
    const auto advance = [=] {
        const std::optional<Image> picture = canvas->news(probe->seen);
        if (picture) {
            probe->picture = withChannels(*picture, subject.channels);
            probe->inspection = inspect(subject, probe->picture, stop);
        }
        return picture.has_value();
    };
    advance();
    const Inspection first = probe->inspection;
    const ValueRange shares = first.map.empty() ? ValueRange() : robustRange(first.map);
    return {advance, [probe, shares, start = first.energy, slopes = signedRange(first.gradient),
                      filters = filtersTile(subject)] {
                const Inspection& now = probe->inspection;
                const Tile energy = now.map.empty()
                                        ? Tile{View::tr("Energy"), {}, View::tr("A module gives only the sum.")}
                                        : mapTile(View::tr("Energy"), now.map, shares);
                Exhibit exhibit{
                    .tiles = {pictureTile(View::tr("Paint here"), probe->picture), energy,
                              pictureTile(View::tr("Gradient, ± %1").arg(figure(slopes.high)), now.gradient, slopes),
                              filters},
                    .readout = QString("R = %1").arg(now.energy, 0, 'g', 6),
                    .values = {Spread::of(now.energy - start)}};
                exhibit.tiles.front().touchable = true;
                return exhibit;
            }};
}

/// A structured model at work on the picture, with noise.
Experiment watchSteps(const PriorChoice& prior, const Image& clean, const Inputs& inputs, int filter,
                      const std::stop_token& stop)
{
    const std::vector<int> channels = describePrior(prior.name).channels;
    const bool fits = std::ranges::contains(channels, clean.channels());
    const double sigma = inputs.scale.value_or(defaultSigma(Task::Denoise));
    DamageOptions damage;
    damage.seed = inputs.seed;
    const Image noisy =
        degrade({fits ? clean : withChannels(clean, channels.front()), Task::Denoise, sigma}, damage).image;
    const auto run = std::make_shared<const StructuredRun>(watchDenoising(prior.name, noisy, sigma, {}, filter, stop));
    const auto step = std::make_shared<std::size_t>(0);
    return {[=] {
                const bool more = *step + 1 < run->steps.size();
                *step += more ? 1 : 0;
                return more;
            },
            [=] { return structuredExhibit(*run, *step, pictureTile({}, run->steps[*step].primal)); }};
}

class InsideView final : public View {
public:
    InsideView() // NOLINT(bugprone-random-generator-seed): prepare() seeds the noise
        : View({tr("Inside"),
                tr("The energy is bright where the prior objects. The gradient is light where it would darken a pixel. "
                   "Paint on the picture, and watch what it minds. A structured model shows its steps instead."),
                tr("Step"),
                {{tr("Change in R"),
                  tr("Since the first picture. Above 0, the prior finds the painted one less likely.")}}}),
          m_ink(new Segments({tr("White"), tr("Black"), tr("Noise")})),
          m_width(new NumberSlider(tr("Brush, in pixels"), {1, 16, false, 1}))
    {
        m_ink->setToolTip(tr("What you paint with"));
        m_width->setToolTip(tr("The width of what you paint on the picture"));
        QPushButton* reset = button({}, tr("Remove the paint"), tr("Goes back to the picture as it was"));
        m_width->setValue(2.5);
        add(m_ink);
        add(m_width);
        add(reset);
        m_filter = addNumber("watchedFilter", tr("Filter to watch"),
                             tr("The filter whose weights and dual variable are shown"), {1, 64}, 1);
        connect(reset, &QPushButton::clicked, this, &View::edited);
    }

    [[nodiscard]] Recipe prepare(const Inputs& inputs) override
    {
        m_random.seed(inputs.seed);
        m_canvas = std::make_shared<Live<Image>>();
        m_canvas->set(inputs.specimens.first());
        m_filter->setVisible(inputs.anyStructured);
        const int filter = qRound(m_filter->value().value_or(1)) - 1;
        return [inputs, canvas = m_canvas, filter](const PriorChoice& prior, const std::stop_token& stop) {
            if (describePrior(prior.name).family == PriorFamily::Structured)
                return watchSteps(prior, canvas->get(), inputs, filter, stop);
            return inspectLive(inputs.open(prior, canvas->get()), canvas, stop);
        };
    }

    void touch(QPointF position, bool first) override
    {
        const Image picture = m_canvas->get();
        const QPointF pixel(position.x() * picture.width(), position.y() * picture.height());
        m_canvas->set(painted(picture, {first ? pixel : m_last, pixel}, m_width->value().value_or(1),
                              static_cast<Ink>(m_ink->current()), m_random));
        m_last = pixel;
        emit adjusted(true);
    }

private:
    Segments* m_ink;
    NumberSlider* m_width;
    NumberSlider* m_filter = nullptr;
    std::shared_ptr<Live<Image>> m_canvas = std::make_shared<Live<Image>>();
    QPointF m_last;
    std::mt19937 m_random;
};

} // namespace

View* makeInsideView()
{
    return new InsideView;
}

} // namespace priorscope::ui
