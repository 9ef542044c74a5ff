#include "engine/analysis/landscape.h"

#include "engine/analysis/density.h"
#include "engine/base/tensor_image.h"

namespace priorscope {
namespace {

class Landscape final : public Analysis<LandscapeState> {
public:
    Landscape(const Subject& subject, const std::vector<Image>& pictures, const LandscapeOptions& options,
              const std::stop_token& stop)
        : m_density(subject, stop), m_points(options.points)
    {
        validate(options);
        for (const Image& picture : pictures) {
            const at::Tensor y = m_density.take(picture);
            Random random(options.seed, m_paths.size());
            const bool uniform = options.noise == NoiseKind::Uniform;
            m_paths.emplace_back(
                y, (uniform ? random.uniform(y.sizes()) : random.normal(y.sizes()).add(0.5)).to(y.device()));
        }
        setCaveat(m_density.smoothingCaveat());
        visit(0);
    }

    bool advance() override
    {
        if (state().point + 1 >= m_points)
            return false;
        visit(state().point + 1);
        return true;
    }

private:
    void visit(int point)
    {
        LandscapeState state{point, point / (m_points - 1.0), {}, {}, {}};
        for (const auto& [picture, noise] : m_paths) {
            const at::Tensor y = picture.lerp(noise, state.epsilon);
            const Evaluation prior = m_density.evaluate(y);
            state.pictures.push_back(toImage(y));
            state.energies.push_back(prior.energy());
            state.squaredGradients.push_back(innerProduct(prior.gradient, prior.gradient));
        }
        edit() = std::move(state);
    }

    Density m_density;
    int m_points;
    std::vector<std::pair<at::Tensor, at::Tensor>> m_paths;
};

} // namespace

std::unique_ptr<Analysis<LandscapeState>> startLandscape(const Subject& subject, const std::vector<Image>& pictures,
                                                         const LandscapeOptions& options, const std::stop_token& stop)
{
    return std::make_unique<Landscape>(subject, pictures, options, stop);
}

} // namespace priorscope
