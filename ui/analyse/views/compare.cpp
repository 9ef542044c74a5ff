#include "engine/pictures/ssim.h"
#include "engine/restore/psnr.h"
#include "engine/restore/units.h"
#include "ui/analyse/views/problem_view.h"
#include "ui/restore/problem.h"

namespace priorscope::ui {
namespace {

/// The magnified part, from (0, 0) at the picture's top left to (1, 1).
using Detail = QRectF;

Image partOf(const Image& whole, const Detail& detail)
{
    const int height = std::max(qRound(detail.height() * whole.height()), 1);
    const int width = std::max(qRound(detail.width() * whole.width()), 1);
    return crop(whole, {std::min(qRound(detail.top() * whole.height()), whole.height() - height),
                        std::min(qRound(detail.left() * whole.width()), whole.width() - width), height, width});
}

/// One prior's restoration. The entrants run one after another, so that each is shown at once and timed alone.
class Entrant {
public:
    Entrant(RestoreRequest request, int turnsToWait, std::shared_ptr<const Live<Detail>> detail, std::stop_token stop)
        : m_request(std::move(request)), m_turnsToWait(turnsToWait), m_detail(std::move(detail)),
          m_stop(std::move(stop)), m_damaged(preview(m_request.observation)), m_range(naturalRange({m_damaged})),
          m_whole(pictureTile(View::tr("Damaged"), m_damaged, m_range))
    {
    }

    bool advance()
    {
        const bool detailMoved = m_detail->news(m_seen).has_value();
        if (!m_scores.isEmpty())
            return detailMoved;
        if (m_turnsToWait-- > 0)
            return true;
        const RestoreSummary summary = Restorer().restore(m_request, {}, m_stop);
        throwIfStopped(m_stop);
        m_whole = pictureTile(View::tr("Restored"), summary.picture, m_range);
        m_scores = View::tr("%1 s").arg(summary.seconds, 0, 'f', 2);
        if (const Image& truth = m_request.reference; !truth.empty())
            m_scores = View::tr("PSNR %1 dB · SSIM %2 · %3")
                           .arg(psnr(summary.picture, truth), 0, 'f', 2)
                           .arg(ssim(summary.picture, truth), 0, 'f', 3)
                           .arg(m_scores);
        return true;
    }

    [[nodiscard]] Exhibit exhibit() const
    {
        const Detail detail = m_detail->get();
        const bool scored = !m_request.reference.empty();
        Tile whole = m_whole;
        whole.touchable = true;
        whole.chart = std::make_shared<Chart>(Chart{.contours = {}, .marks = {}, .path = {}, .frame = detail});
        return {.tiles = {whole, pictureTile(View::tr("Detail"), partOf(m_whole.image.values(), detail), m_range),
                          pictureTile(scored ? View::tr("Original") : View::tr("Damaged"),
                                      partOf(scored ? m_request.reference : m_damaged, detail), m_range)},
                .readout = m_scores.isEmpty() ? View::tr("Restoring…") : m_scores};
    }

private:
    RestoreRequest m_request;
    int m_turnsToWait;
    std::shared_ptr<const Live<Detail>> m_detail;
    std::stop_token m_stop;
    Image m_damaged;
    ValueRange m_range;
    Tile m_whole;
    QString m_scores;
    int m_seen = 0;
};

class CompareView final : public ProblemView {
public:
    CompareView()
        : ProblemView(
              {tr("Compare"),
               tr("Each prior restores the damaged picture in Restore, with its default settings. Click or drag "
                  "on a picture to move the magnified part, and double-click a detail to enlarge it."),
               tr("Step"),
               {},
               {},
               false}),
          m_magnification(new NumberSlider(tr("Magnification"), {2, 64, true}, "×"))
    {
        m_magnification->setToolTip(tr("How much the detail is enlarged"));
        m_magnification->setObjectName("magnification");
        m_magnification->setValue(5);
        add(m_magnification);
        connect(m_magnification, &NumberSlider::edited, this, [this] { touch(m_centre, false); });
    }

    [[nodiscard]] std::vector<std::string> rivals() const override { return {"natural", "natural-fast", "foe", "tv"}; }

    [[nodiscard]] Recipe prepare(const Inputs& inputs) override
    {
        const std::optional<RestoreRequest>& whole = problem();
        if (!whole)
            return {};
        placeDetail();
        return [whole = *whole, detail = m_detail, count = inputs.priorCount, started = std::make_shared<int>(0)](
                   const PriorChoice& prior, const std::stop_token& stop) -> Experiment {
            RestoreRequest request = whole;
            // A lambda that the user has set is for Restore's own prior and solver.
            if (prior != whole.options.prior || !whole.options.lambda)
                request.options = {.prior = prior, .quality = whole.options.quality};
            const auto entrant = std::make_shared<Entrant>(request, (*started)++ % count, detail, stop);
            return {[entrant] { return entrant->advance(); }, [entrant] { return entrant->exhibit(); }};
        };
    }

    void touch(QPointF position, bool /*first*/) override
    {
        m_centre = position;
        placeDetail();
        emit adjusted(true);
    }

protected:
    void lookAt(const RestoreRequest& problem, std::optional<QPoint> centre) override
    {
        const Shape shape = restoredShape(problem.observation);
        if (centre)
            m_centre = {1.0 * centre->x() / shape.width, 1.0 * centre->y() / shape.height};
    }

private:
    void placeDetail()
    {
        const double side = 1 / m_magnification->value().value_or(1);
        const auto start = [&](double middle) { return std::clamp(middle - (side / 2), 0.0, 1 - side); };
        m_detail->set({start(m_centre.x()), start(m_centre.y()), side, side});
    }

    NumberSlider* m_magnification;
    QPointF m_centre{0.5, 0.5};
    std::shared_ptr<Live<Detail>> m_detail = std::make_shared<Live<Detail>>();
};

} // namespace

ProblemView* makeCompareView()
{
    return new CompareView;
}

} // namespace priorscope::ui
