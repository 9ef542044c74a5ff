#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>

namespace priorscope {

/// Seeded random numbers. Each kind of device has a sequence of its own, so draw on the CPU where that is cheap.
class Random {
public:
    /// Each `stream` of a seed is independent: one for each picture of a test set, or each step of a training run.
    explicit Random(std::uint64_t seed, std::uint64_t stream = 0, const c10::Device& device = at::kCPU);

    at::Tensor normal(at::IntArrayRef size);
    at::Tensor uniform(at::IntArrayRef size);
    at::Tensor poisson(const at::Tensor& means);
    /// With the scale 1.
    double gamma(double shape);
    /// A whole number from 0 to `count` - 1.
    std::int64_t below(std::int64_t count);
    /// Each of those numbers once.
    at::Tensor permutation(std::int64_t count);

private:
    c10::Device m_device;
    at::Generator m_generator;
};

} // namespace priorscope
