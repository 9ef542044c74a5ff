#include "engine/base/tensor_image.h"
#include "engine/base/rows.h"

#include <ATen/ops/from_blob.h>
#include <numeric>

namespace priorscope {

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
    // Rows are short enough for float32, and this avoids a double-precision copy of the picture.
    const auto hasPlainRows = [](const at::Tensor& x) {
        return x.is_cpu() && x.scalar_type() == at::kFloat && x.dim() == 4 && x.stride(3) == 1 && x.numel() > 0;
    };
    if (!hasPlainRows(a) || !hasPlainRows(b) || a.sizes() != b.sizes())
        return a.mul(b).sum(-1).sum(at::kDouble).item<double>();

    const auto left = a.accessor<float, 4>();
    const auto right = b.accessor<float, 4>();
    const std::int64_t channels = a.size(1);
    const std::int64_t height = a.size(2);
    const std::int64_t width = a.size(3);
    std::vector<float> sums(static_cast<std::size_t>(a.numel() / width));
    forEachRow(std::ssize(sums), width, 0, [&](std::int64_t row, float* /*scratch*/) {
        const auto rowOf = [&](const auto& x) {
            return x[row / height / channels][row / height % channels][row % height].data();
        };
        const float* first = rowOf(left);
        const float* second = rowOf(right);
        float sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(16)
        for (std::int64_t x = 0; x < width; ++x)
            sum += first[x] * second[x];
        sums[static_cast<std::size_t>(row)] = sum;
    });
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

} // namespace priorscope
