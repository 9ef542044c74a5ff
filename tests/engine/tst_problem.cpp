#include "engine/base/fourier.h"
#include "engine/problem/fidelity.h"
#include "tests/support/checks.h"
#include "tests/support/tensors.h"

#include <ATen/ops/conv2d.h>
#include <ATen/ops/fft_rfft2.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>

namespace priorscope::test {
namespace {

constexpr std::int64_t frameHeight = 13;
constexpr std::int64_t frameWidth = 18;

std::shared_ptr<Blur> randomBlur(std::int64_t rows, std::int64_t columns, bool withMargin)
{
    const at::Tensor kernel = Random(1).uniform({1, 1, rows, columns});
    return std::make_shared<Blur>(kernel.div(kernel.sum()), frameHeight, frameWidth, withMargin);
}

TEST(Fourier, ThreadsGiveTheSpectrumOfTheWhole)
{
    activate({3, "cpu"});
    for (const std::int64_t width : {1, 201, 240}) {
        const at::Tensor x = Random(0).normal({1, 3, 131, width});
        const at::Tensor spectrum = toSpectrum(x);
        EXPECT_LT(spectrum.sub(at::fft_rfft2(x)).abs().max().item<double>(), 1e-3);
        EXPECT_LT(relativeError(powerOf(spectrum), spectrum.abs().square()), 1e-6);
        EXPECT_LT(relativeError(fromSpectrum(spectrum, width), x), 1e-6);
    }
    activate({});
}

TEST(Operators, AllPassTheAdjointTest)
{
    Random random(0);
    const std::vector<std::shared_ptr<LinearOperator>> operators{
        std::make_shared<Mask>(),
        std::make_shared<Mask>(random.uniform({1, 1, frameHeight, frameWidth}).gt(0.5)),
        std::make_shared<Mask>(random.uniform({1, 3, frameHeight, frameWidth}).gt(0.5)),
        randomBlur(5, 5, false),
        randomBlur(4, 7, true),
        randomBlur(frameHeight, frameWidth, true),
        randomBlur(1, 1, true)};
    for (const auto& forward : operators) {
        const at::Tensor x = random.normal({1, 3, frameHeight, frameWidth});
        const at::Tensor pulledBack = forward->adjoint(x);
        const at::Tensor y = random.normal(pulledBack.sizes());
        EXPECT_NEAR(innerProduct(forward->apply(y), x), innerProduct(y, pulledBack), 1e-3);
    }
}

TEST(Operators, BlurIsATrueConvolutionAboutTheMiddleIndex)
{
    const at::Tensor kernel = Random(2).uniform({1, 1, 4, 3});
    const at::Tensor point = at::zeros({1, 1, frameHeight, frameWidth});
    point[0][0][6][9].fill_(1);
    for (const bool withMargin : {false, true}) {
        const Blur blur(kernel, frameHeight, frameWidth, withMargin);
        const at::Tensor spread = blur.apply(blur.embed(point));
        EXPECT_LT(relativeError(spread.narrow(2, 6 - 2, 4).narrow(3, 9 - 1, 3), kernel), 1e-5);
    }
}

TEST(Operators, BlurWithAMarginDoesNotWrapAround)
{
    const at::Tensor kernel = Random(3).uniform({1, 1, 7, 7});
    const Blur blur(kernel, frameHeight, frameWidth, true);
    const at::Tensor canvas = Random(4).uniform(blur.embed(at::zeros({1, 1, frameHeight, frameWidth})).sizes());
    const std::array<std::int64_t, 2> unit{1, 1};
    const std::array<std::int64_t, 2> half{3, 3};
    EXPECT_LT(relativeError(blur.apply(canvas), blur.frame(at::conv2d(canvas, kernel.flip({2, 3}), {}, unit, half))),
              1e-5);
}

TEST(Prox, PointwiseTermsGiveTheKnownAnswers)
{
    const at::Tensor v = at::tensor({0.9F, 0.55F, 0.0F});
    const at::Tensor x = at::tensor({0.5F, 0.5F, 0.5F});
    EXPECT_LT(relativeError(pointwiseProx(DataTerm::Squared, v, x, 3), at::tensor({0.6F, 0.5125F, 0.375F})), 1e-6);
    EXPECT_LT(relativeError(pointwiseProx(DataTerm::Absolute, v, x, 0.1), at::tensor({0.8F, 0.5F, 0.1F})), 1e-6);
    EXPECT_TRUE(pointwiseProx(DataTerm::Equality, v, x, 0.1).equal(x));
    EXPECT_NEAR(penalty(DataTerm::Absolute, v.sub(x)), 0.95, 1e-6);
    EXPECT_TRUE(std::isinf(penalty(DataTerm::Equality, v.sub(x))));
}

TEST(Prox, AMaskLeavesMissingValuesFree)
{
    const at::Tensor known = at::tensor({1, 0}).gt(0);
    const MaskedFidelity fidelity(std::make_shared<Mask>(known), DataTerm::Equality, at::tensor({0.25F, 0.5F}));
    const at::Tensor y = fidelity.prox(at::tensor({1.0F, 2.0F}), 1, {});
    EXPECT_TRUE(y.equal(at::tensor({0.25F, 2.0F})));
    EXPECT_EQ(fidelity.value(y), 0);
}

TEST(Prox, BlurSolvesItsNormalEquations)
{
    Random random(5);
    for (const bool withMargin : {false, true}) {
        for (const double tau : {0.3, 200.0}) {
            const auto blur = randomBlur(6, 5, withMargin);
            const at::Tensor x = random.uniform({1, 3, frameHeight, frameWidth});
            const at::Tensor v = random.uniform(blur->embed(x).sizes());
            const at::Tensor y = BlurFidelity(blur, x, {200, 1e-6}).prox(v, tau, {});
            EXPECT_LT(relativeError(y.add(blur->adjoint(blur->apply(y)), tau), v.add(blur->adjoint(x), tau)), 1e-5);
        }
    }
}

TEST(Prox, BlurWeighsEachValueAsItIsTrusted)
{
    constexpr double tau = 20;
    Random random(6);
    const auto blur = randomBlur(6, 5, true);
    const at::Tensor x = random.uniform({1, 3, frameHeight, frameWidth});
    const at::Tensor v = random.uniform(blur->embed(x).sizes());
    const at::Tensor known = random.uniform({1, 1, frameHeight, frameWidth}).gt(0.3);
    for (const at::Tensor& weights : {at::Tensor(), random.uniform(x.sizes()).add(0.5)}) {
        const at::Tensor y = BlurFidelity(blur, x, {300, 1e-6}, {known, {}, weights}).prox(v, tau, {});
        const at::Tensor pull = x.sub(blur->apply(y)).mul(weights.defined() ? weights.mul(known) : known);
        EXPECT_LT(relativeError(v.add(blur->adjoint(pull), tau), y), 1e-4);
    }
}

} // namespace
} // namespace priorscope::test
