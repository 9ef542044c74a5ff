#include "engine/analysis/posterior.h"

#include "engine/analysis/posterior_sampler.h"
#include "engine/base/tensor_image.h"
#include "engine/restore/diagnosis.h"
#include "engine/restore/units.h"

#include <ATen/ops/zeros_like.h>

#include <deque>

namespace priorscope {
namespace {

class Posterior final : public Analysis<PosteriorState> {
public:
    /// `channels` are those of the results.
    Posterior(const Subject& subject, const Observation& observation, int channels, const RestoreOptions& restoration,
              const PosteriorOptions& options, const std::stop_token& stop)
        : m_sampler(Density(subject, stop), observation, restoration, options), m_channels(channels),
          m_range(observation.range.value_or(ValueRange())), m_pixels(restoredShape(observation).pixels())
    {
        PosteriorState& state = edit();
        state.count = options.count.value_or(observation.task == Task::Denoise ? 24 : 16);
        state.steps = m_sampler.steps();
        state.sigma = observation.sigma.value_or(0) * m_range.span();
        state.lambda = m_sampler.lambda();
        setCaveat(m_sampler.caveat());
    }

    bool advance() override
    {
        PosteriorState& state = edit();
        if (state.drawn >= state.count)
            return false;
        if (m_waiting.empty())
            drawMore();
        const at::Tensor sample = m_waiting.front().mul(m_range.span()).add_(m_range.low);
        m_waiting.pop_front();

        // Welford's update.
        if (++state.drawn == 1) {
            m_mean = sample;
            m_squares = at::zeros_like(sample);
        }
        const at::Tensor surprise = sample.sub(m_mean);
        m_mean = m_mean.add(surprise, 1.0 / state.drawn);
        m_squares.addcmul_(surprise, sample.sub(m_mean));

        state.sample = withChannels(toImage(sample), m_channels);
        state.mean = withChannels(toImage(m_mean), m_channels);
        if (state.drawn > 1)
            state.deviation = withChannels(toImage(m_squares.div(state.drawn - 1).clamp_min_(0).sqrt_()), m_channels);
        return true;
    }

private:
    /// Small pictures are drawn together, which keeps the cores busy.
    void drawMore()
    {
        constexpr std::size_t pixelsTogether = 12'000;
        const int left = (state().count - state().drawn + 1) / 2;
        const int pairs = std::clamp(static_cast<int>(pixelsTogether / (2 * m_pixels)), 1, left);
        const at::Tensor samples = m_sampler.draw(state().drawn / 2, pairs);
        for (int pair = 0; pair < pairs; ++pair) {
            m_waiting.push_back(samples.narrow(0, pair, 1));
            m_waiting.push_back(samples.narrow(0, pairs + pair, 1));
        }
    }

    PosteriorSampler m_sampler;
    int m_channels;
    ValueRange m_range;
    std::size_t m_pixels;
    std::deque<at::Tensor> m_waiting;
    at::Tensor m_mean;
    at::Tensor m_squares;
};

Observation onUnitScale(const RestoreRequest& request)
{
    requireFitting(request.observation);
    const ValueRange range = rangeFor(request.observation, request.options.prior.name);
    Observation standard = withRescaledNoise(request.observation, range, {});
    standard.image = rescaled(standard.image, range, {});
    standard.range = range;
    return standard;
}

} // namespace

std::unique_ptr<Analysis<PosteriorState>> startPosterior(const RestoreRequest& request, const PosteriorOptions& options,
                                                         const std::stop_token& stop)
{
    validate(request.options);
    const Observation standard = onUnitScale(request);
    const Survey survey = surveyOf(standard.image);
    const Observation observation =
        withNeededChannels(diagnosed(standard, request.compute, stop), survey, request.options.prior);
    const Subject subject = Subject::open(request.options.prior, restoredShape(observation).channels, request.compute);
    return std::make_unique<Posterior>(subject, observation, restoredShape(request.observation).channels,
                                       request.options, options, stop);
}

std::unique_ptr<Analysis<PosteriorState>> startPosterior(const Subject& subject, const RestoreRequest& request,
                                                         const PosteriorOptions& options, const std::stop_token& stop)
{
    return std::make_unique<Posterior>(subject, diagnosed(request.observation, request.compute, stop), subject.channels,
                                       request.options, options, stop);
}

} // namespace priorscope
