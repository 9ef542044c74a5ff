#include "engine/base/random.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Context.h>
#include <ATen/ops/poisson.h>
#include <ATen/ops/rand.h>
#include <ATen/ops/randint.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/randperm.h>

#include <ATen/ops/_standard_gamma.h>
#include <ATen/ops/full.h>
#include <array>
#include <random>

namespace priorscope {
namespace {

/// LibTorch's generator reads only the low 32 bits of its seed, so every input bit is mixed into those.
std::uint32_t mixed(std::uint64_t seed, std::uint64_t stream)
{
    std::seed_seq sequence{seed, seed >> 32U, stream, stream >> 32U};
    std::array<std::uint32_t, 1> result{};
    sequence.generate(result.begin(), result.end());
    return result.front();
}

} // namespace

Random::Random(std::uint64_t seed, std::uint64_t stream, const c10::Device& device)
    : m_device(device), m_generator(device.is_cpu() ? at::detail::createCPUGenerator()
                                                    : at::globalContext().defaultGenerator(device).clone())
{
    m_generator.set_current_seed(mixed(seed, stream));
}

at::Tensor Random::normal(at::IntArrayRef size)
{
    return at::randn(size, m_generator, m_device);
}

at::Tensor Random::uniform(at::IntArrayRef size)
{
    return at::rand(size, m_generator, m_device);
}

at::Tensor Random::poisson(const at::Tensor& means)
{
    return at::poisson(means, m_generator);
}

double Random::gamma(double shape)
{
    return at::_standard_gamma(at::full({}, shape, at::device(m_device).dtype(at::kDouble)), m_generator)
        .item<double>();
}

std::int64_t Random::below(std::int64_t count)
{
    return at::randint(count, {1}, m_generator, at::device(m_device).dtype(at::kLong)).item<std::int64_t>();
}

at::Tensor Random::permutation(std::int64_t count)
{
    return at::randperm(count, m_generator, at::device(m_device).dtype(at::kLong));
}

} // namespace priorscope
