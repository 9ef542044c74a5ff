#include "engine/base/tensor_image.h"
#include "engine/base/rows.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/from_blob.h>

namespace priorscope {
namespace {

/// `term` takes tensors or floats. Rows are short enough for float32, which avoids a double-precision copy.
double sumOverPairs(const at::Tensor& a, const at::Tensor& b, const auto& term)
{
    const auto hasPlainRows = [](const at::Tensor& x) {
        return x.is_cpu() && x.scalar_type() == at::kFloat && x.dim() == 4 && x.stride(3) == 1 && x.numel() > 0;
    };
    if (!hasPlainRows(a) || !hasPlainRows(b) || a.sizes() != b.sizes())
        return term(a, b).sum(-1).sum(at::kDouble).template item<double>();

    const auto left = a.accessor<float, 4>();
    const auto right = b.accessor<float, 4>();
    const std::int64_t channels = a.size(1);
    const std::int64_t height = a.size(2);
    const std::int64_t width = a.size(3);
    return sumOverRows(a.numel() / width, width, [&](std::int64_t row) {
        const std::int64_t plane = row / height;
        const float* first = left[plane / channels][plane % channels][row % height].data();
        const float* second = right[plane / channels][plane % channels][row % height].data();
        return sumAlong(width, [&](std::int64_t x) { return term(first[x], second[x]); });
    });
}

} // namespace

at::Tensor toTensor(const Image& image)
{
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): LibTorch has no read-only tensors
    auto* data = const_cast<float*>(image.values().data());
    return at::from_blob(data, {1, image.channels(), image.height(), image.width()}, [image](void*) {}, at::kFloat);
}

Image toImage(const at::Tensor& tensor)
{
    const auto owner = std::make_shared<at::Tensor>(tensor.detach().to(at::kCPU, at::kFloat).contiguous());
    const Shape shape{static_cast<int>(tensor.size(1)), static_cast<int>(tensor.size(2)),
                      static_cast<int>(tensor.size(3))};
    return Image::sharing(shape, {owner, owner->data_ptr<float>()});
}

std::vector<Image> toImages(const at::Tensor& batch)
{
    std::vector<Image> images;
    for (const at::Tensor& picture : batch.detach().clone().split(1))
        images.push_back(toImage(picture));
    return images;
}

double innerProduct(const at::Tensor& a, const at::Tensor& b)
{
    return sumOverPairs(a, b, [](const auto& x, const auto& y) { return x * y; });
}

double squaredDistance(const at::Tensor& a, const at::Tensor& b)
{
    return sumOverPairs(a, b, [](const auto& x, const auto& y) {
        const auto difference = x - y;
        return difference * difference;
    });
}

} // namespace priorscope
