#include "engine/priors/symmetrised.h"

namespace priorscope {
namespace {

class Symmetrised final : public Regulariser {
public:
    Symmetrised(std::shared_ptr<const Regulariser> base, int first, int count)
        : m_base(std::move(base)), m_first(first), m_count(count)
    {
    }

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& request) const override
    {
        Evaluation sum = seenAs(m_first, y, request);
        for (int view = m_first + 1; view < m_first + m_count; ++view) {
            const Evaluation seen = seenAs(view, y, request);
            sum.map.add_(seen.map);
            if (request.gradient)
                sum.gradient.add_(seen.gradient);
        }
        return {sum.map.div_(m_count).contiguous(),
                request.gradient ? sum.gradient.div_(m_count).contiguous() : at::Tensor()};
    }

private:
    [[nodiscard]] Evaluation seenAs(int view, const at::Tensor& y, const EvaluationRequest& request) const
    {
        // Neighbours differ the most: by half a turn, which also moves the coarse scales' grids.
        const int turns = (2 * (view % 2)) + (view / 2 % 2);
        const auto mirrored = [&](const at::Tensor& x) { return view % symmetries < 4 ? x : x.flip({3}); };
        const auto there = [&](const at::Tensor& x) { return x.defined() ? mirrored(x).rot90(turns, {2, 3}) : x; };
        const auto back = [&](const at::Tensor& x) { return x.defined() ? mirrored(x.rot90(-turns, {2, 3})) : x; };
        const Evaluation seen =
            m_base->evaluate(there(y), {request.gradient, there(request.pixelWeights), request.stop});
        return {back(seen.map), back(seen.gradient)};
    }

    std::shared_ptr<const Regulariser> m_base;
    int m_first;
    int m_count;
};

} // namespace

std::shared_ptr<const Regulariser> symmetrised(std::shared_ptr<const Regulariser> base, int first, int count)
{
    return first == 0 && count == 1 ? base : std::make_shared<Symmetrised>(std::move(base), first, count);
}

} // namespace priorscope
