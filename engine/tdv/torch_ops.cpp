// Autograd could derive these operators' gradients itself, but would then make several full-size
// temporaries for each of them, and those cost more than the convolutions.

#include "engine/tdv/torch_ops.h"

#include "engine/tdv/architecture.h"

#include <ATen/ops/conv2d.h>
#include <ATen/ops/conv_transpose2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/tensor.h>
#include <torch/csrc/autograd/custom_function.h>

namespace priorscope::torch_ops {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::Function;
using torch::autograd::variable_list;

constexpr std::int64_t rowAxis = 2;
constexpr std::int64_t columnAxis = 3;

at::Tensor interior(const at::Tensor& padded, std::int64_t axis, int margin)
{
    return padded.narrow(axis, margin, padded.size(axis) - (2L * margin));
}

/// Calls `visit(line of the margin, line that it mirrors)` along one axis of a padded tensor.
void forEachMarginLine(const at::Tensor& padded, std::int64_t axis, int margin, const auto& visit)
{
    const int size = static_cast<int>(padded.size(axis)) - (2 * margin);
    for (int distance = 1; distance <= margin; ++distance) {
        for (const int index : {-distance, size - 1 + distance})
            visit(padded.select(axis, margin + index), padded.select(axis, margin + mirrorIndex(index, size)));
    }
}

at::Tensor mirror(const at::Tensor& x, int margin)
{
    const at::Tensor padded =
        at::empty({x.size(0), x.size(1), x.size(rowAxis) + (2L * margin), x.size(columnAxis) + (2L * margin)},
                  x.options(), at::MemoryFormat::ChannelsLast);
    const auto copy = [](const at::Tensor& outer, const at::Tensor& inner) { outer.copy_(inner); };
    const at::Tensor rows = interior(padded, rowAxis, margin);
    interior(rows, columnAxis, margin).copy_(x);
    forEachMarginLine(rows, columnAxis, margin, copy);
    forEachMarginLine(padded, rowAxis, margin, copy);
    return padded;
}

/// The adjoint of mirror(x, 1).
at::Tensor fold(const at::Tensor& padded)
{
    const at::Tensor columns = interior(padded, columnAxis, 1);
    at::Tensor x = interior(columns, rowAxis, 1).clone(at::MemoryFormat::ChannelsLast);
    for (const std::int64_t edge : {0, -1}) {
        const at::Tensor side = padded.select(columnAxis, edge);
        x.select(rowAxis, edge).add_(columns.select(rowAxis, edge));
        x.select(columnAxis, edge).add_(interior(side, rowAxis, 1));
        for (const std::int64_t end : {0, -1})
            x.select(columnAxis, edge).select(rowAxis, end).add_(side.select(rowAxis, end));
    }
    return x;
}

at::Tensor mirrorByOne(const at::Tensor& x)
{
    return mirror(x, 1);
}

at::Tensor binomialBlur(const at::Tensor& x)
{
    const at::Tensor taps = at::tensor(at::ArrayRef<float>(binomialTaps));
    // A blocking copy would wait for all that a GPU has queued.
    const at::Tensor filter = taps.outer(taps).repeat({x.size(1), 1, 1, 1}).to(x.scalar_type()).to(x.options(), true);
    const std::array<std::int64_t, 2> unit{1, 1};
    const std::array<std::int64_t, 2> none{0, 0};
    return at::conv2d(mirror(x, 2), filter, {}, unit, none, unit, x.size(1));
}

using LinearMap = at::Tensor (*)(const at::Tensor&);

template <LinearMap Apply, LinearMap Adjoint> struct Linear : Function<Linear<Apply, Adjoint>> {
    static at::Tensor forward(AutogradContext* /*context*/, const at::Tensor& x) { return Apply(x); }
    static variable_list backward(AutogradContext* /*context*/, const variable_list& pull)
    {
        return {Linear<Adjoint, Apply>::apply(pull[0])};
    }
};

struct LogStudent : Function<LogStudent> {
    static variable_list forward(AutogradContext* context, const at::Tensor& t)
    {
        const at::Tensor square = t.mul(t);
        const at::Tensor doubledValue = square.log1p();
        const at::Tensor spread = square.add_(1);
        const at::Tensor slope = t.div(spread);
        context->save_for_backward({spread, slope});
        return {doubledValue, slope};
    }

    // The value's derivative is 2 slope, and the slope's is 1 / spread - 2 slope^2.
    static variable_list backward(AutogradContext* context, const variable_list& pull)
    {
        const variable_list saved = context->get_saved_variables();
        const at::Tensor& spread = saved[0];
        const at::Tensor& slope = saved[1];
        return {pull[1].div(spread).addcmul_(slope, pull[0].addcmul(pull[1], slope, -1), 2)};
    }
};

} // namespace

at::Tensor correlate(const at::Tensor& x, const at::Tensor& filter, std::int64_t stride)
{
    at::Tensor padded = x;
    for (std::int64_t margin = 0; margin < filter.size(rowAxis) / 2; ++margin)
        padded = Linear<mirrorByOne, fold>::apply(padded);
    return at::conv2d(padded, filter, {}, {stride, stride});
}

at::Tensor correlateAdjoint(const at::Tensor& x, const at::Tensor& filter, const at::Tensor& like, std::int64_t stride)
{
    const std::array<std::int64_t, 2> unreached{(like.size(rowAxis) - 1) % stride,
                                                (like.size(columnAxis) - 1) % stride};
    at::Tensor padded = at::conv_transpose2d(x, filter, {}, {stride, stride}, {0, 0}, unreached);
    for (std::int64_t margin = 0; margin < filter.size(rowAxis) / 2; ++margin)
        padded = Linear<fold, mirrorByOne>::apply(padded);
    return padded;
}

at::Tensor blur(const at::Tensor& x)
{
    return Linear<binomialBlur, binomialBlur>::apply(x);
}

Activation activation(const at::Tensor& t)
{
    const variable_list outputs = LogStudent::apply(t);
    return {outputs[0], outputs[1]};
}

} // namespace priorscope::torch_ops
