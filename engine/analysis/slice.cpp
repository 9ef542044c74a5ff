#include "engine/analysis/slice.h"

#include "engine/analysis/density.h"
#include "engine/base/tensor_image.h"
#include "engine/solvers/descent.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/full.h>

#include <cmath>

namespace priorscope {
namespace {

/// A square of the plane, around the three pictures.
class Plane {
public:
    explicit Plane(const std::array<at::Tensor, 3>& pictures)
    {
        constexpr double margin = 1.6;
        const auto& [a, b, c] = pictures;
        if (a.sizes() != b.sizes() || a.sizes() != c.sizes())
            throw Error("The three pictures differ in size. Choose pictures of one size.");
        const double base = lengthOf(b.sub(a));
        const at::Tensor right = b.sub(a).div(base);
        const double along = innerProduct(c.sub(a), right);
        const at::Tensor rise = c.sub(a).sub(right, along);
        const double height = lengthOf(rise);
        if (base == 0 || height <= 1e-3 * base)
            throw Error("The three pictures lie on one line, so they span no plane. Choose pictures that differ.");
        const auto [left, far] = std::minmax({0.0, base, along});
        const double side = margin * std::max(far - left, height);
        m_right = right.mul(side);
        m_down = rise.mul(-side / height);
        m_origin = a.add(right, (left + far - side) / 2).add(rise, (height + side) / 2 / height);
        m_squaredSide = side * side;
    }

    [[nodiscard]] at::Tensor pictureAt(MapPoint point) const
    {
        return m_origin.add(m_right, point.x).add_(m_down, point.y);
    }

    [[nodiscard]] MapPoint nearestTo(const at::Tensor& y) const
    {
        const auto along = [&](const at::Tensor& axis) {
            return std::clamp(innerProduct(y.sub(m_origin), axis) / m_squaredSide, 0.0, 1.0);
        };
        return {along(m_right), along(m_down)};
    }

private:
    static double lengthOf(const at::Tensor& v) { return std::sqrt(innerProduct(v, v)); }

    at::Tensor m_origin;
    at::Tensor m_right;
    at::Tensor m_down;
    double m_squaredSide = 1;
};

class PlaneSlice final : public Slice {
public:
    PlaneSlice(const Subject& subject, const std::array<Image, 3>& pictures, int side, const std::stop_token& stop)
        : m_density(subject, stop),
          m_plane({m_density.take(pictures[0]), m_density.take(pictures[1]), m_density.take(pictures[2])}),
          m_side(side), m_stage{m_density.regulariser(), 0, 0, 60}
    {
        validateField(side, {"The grid's side", "", 2, 1000});
        m_map = at::full({1, 1, side, side}, std::nan(""));
        std::ranges::transform(pictures, edit().corners.begin(),
                               [&](const Image& picture) { return m_plane.nearestTo(m_density.take(picture)); });
        edit().map = toImage(m_map.clone());
        setCaveat(m_density.smoothingCaveat());
        PlaneSlice::descendFrom(state().corners.back());
    }

    void descendFrom(MapPoint start) override
    {
        // A short first step shows the way down, where a long one would jump to the bottom.
        constexpr double caution = 16;
        const auto onPlane = [this](const at::Tensor& y) { return m_plane.pictureAt(m_plane.nearestTo(y)); };
        const at::Tensor y = onPlane(m_plane.pictureAt(start));
        m_run = {std::make_shared<Constraint>(onPlane),
                 {&m_stage, 1},
                 y,
                 caution * m_density.curvature(y),
                 0,
                 {},
                 m_density.stop()};
        m_descent = std::make_unique<Descent>(m_run);
        m_descent->enterStage(0);
        m_arrived = false;
        edit().path.clear();
        publish();
    }

    bool advance() override
    {
        constexpr double standstill = 1e-4;
        if (state().rowsDone < m_side) {
            fillRow();
        } else {
            if (m_arrived || m_descent->state().record.index >= m_stage.steps)
                return false;
            m_arrived = m_descent->backtrack().value_or(0) < standstill;
        }
        publish();
        return true;
    }

private:
    void fillRow()
    {
        const int row = edit().rowsDone++;
        std::vector<at::Tensor> pictures(static_cast<std::size_t>(m_side));
        for (int column = 0; at::Tensor& picture : pictures)
            picture = m_plane.pictureAt({column++ / (m_side - 1.0), row / (m_side - 1.0)});
        m_map[0][0][row].copy_(m_density.evaluate(at::cat(pictures), false).energies());
        edit().map = toImage(m_map.clone());
    }

    void publish()
    {
        const SolverState& now = m_descent->state();
        if (state().rowsDone == m_side)
            edit().path.push_back(m_plane.nearestTo(now.iterate));
        edit().picture = toImage(now.iterate);
        edit().energy = now.prior.energy();
    }

    Density m_density;
    Plane m_plane;
    int m_side;
    at::Tensor m_map;
    Stage m_stage;
    SolverRun m_run;
    std::unique_ptr<Descent> m_descent;
    bool m_arrived = false;
};

} // namespace

std::unique_ptr<Slice> startSlice(const Subject& subject, const std::array<Image, 3>& pictures, int side,
                                  const std::stop_token& stop)
{
    return std::make_unique<PlaneSlice>(subject, pictures, side, stop);
}

} // namespace priorscope
