#include "engine/train/learner.h"

#include "engine/train/streams.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/autograd.h>

#include <cmath>

namespace priorscope {
namespace {

constexpr int stepsBetweenGoodStates = 50;
constexpr int mostSetbacks = 4;

std::vector<at::Tensor> joined(std::vector<at::Tensor> first, const std::vector<at::Tensor>& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

void copyInto(const NamedTensors& target, const NamedTensors& source)
{
    const at::NoGradGuard noGradient;
    for (const auto& [name, tensor] : target) {
        const auto found = source.find(name);
        if (found == source.end() || found->second.sizes() != tensor.sizes())
            throw Error("it lacks {}", name);
        tensor.copy_(found->second);
    }
}

double learningRateAt(int step, const TrainOptions& options)
{
    const double rise = std::min(1.0, step / (options.warmUp + 1.0));
    const double fall = options.schedule == RateSchedule::Falling ? 1 - ((step - 1.0) / options.steps) : 1;
    return options.learningRate * rise * fall;
}

/// Log-uniform, with one in each of `count` equal parts of the range, which makes a small batch less noisy.
at::Tensor drawNoiseLevels(int count, const NoiseRange& range, Random& random)
{
    const at::Tensor position = random.uniform({count}).add(at::arange(count)).div(count);
    return position.mul(std::log(range.high / range.low)).exp().mul(range.low).div(greyLevels).view({count, 1, 1, 1});
}

Batch partOf(Batch batch, std::int64_t first, std::int64_t count, const c10::Device& device)
{
    batch.first = first;
    for (at::Tensor* tensor : {&batch.clean, &batch.noise, &batch.levels})
        *tensor = tensor->narrow(0, first, count).to(device);
    return batch;
}

/// How many patches autograd may hold at once, which bounds the memory whatever the batch.
std::int64_t patchesAtOnce(const TrainOptions& options, int passes, const c10::Device& device)
{
    const double budget = device.is_cpu() ? 2e7 : 8e7;
    const double cost = 1.0 * passes * options.patch * options.patch * options.blocks * options.features;
    return std::max<std::int64_t>(static_cast<std::int64_t>(budget / cost), 1);
}

} // namespace

Learner::Learner(const TrainOptions& options, Model& model, Objective& objective, PatchSource& patches, Team& team)
    : m_options(options), m_model(&model), m_objective(&objective), m_patches(&patches), m_team(&team),
      m_parameters(joined(model.parameters(), objective.parameters())),
      m_optimiser(options.optimiser, options.varianceDecay, m_parameters)
{
    if (options.batch < team.size())
        throw UsageError("batch is {}, but each of the {} processes needs a patch.", options.batch, team.size());
    for (const auto& [name, tensor] : currentState())
        m_good[name] = tensor.detach().clone();
}

double Learner::caution() const
{
    return std::ldexp(1.0, -m_progress.setbacks);
}

Batch Learner::drawBatch(const std::stop_token& stop)
{
    const int step = m_progress.step + 1;
    Random random(m_options.seed, streams::batch(step));
    const at::Tensor clean = m_patches->draw(step, random, stop);
    const at::Tensor noise = random.normal(clean.sizes());
    return {step, 0, clean, noise, drawNoiseLevels(m_options.batch, m_options.noise, random), caution(), stop};
}

Batch Learner::heldOut(std::int64_t count, const std::stop_token& stop) const
{
    const at::Tensor& clean = m_patches->heldOut();
    const c10::Device device = m_parameters.front().device();
    const at::Tensor noise = Random(0, streams::heldOutNoise).normal(clean.sizes());
    return {0, 0, clean.slice(0, 0, count).to(device), noise.slice(0, 0, count).to(device), {}, caution(), stop};
}

Learner::Gradient Learner::gradient(const std::stop_token& stop)
{
    // One vector holds all that the team adds up: the numbers, what is carried, and the gradient.
    constexpr std::int64_t numberCount = 5;
    const c10::Device device = m_parameters.front().device();
    std::vector<std::int64_t> sizes{numberCount, m_options.batch * m_objective->carriedPerPatch()};
    for (const at::Tensor& parameter : m_parameters)
        sizes.push_back(parameter.numel());
    const at::Tensor total = at::zeros({std::reduce(sizes.begin(), sizes.end())}, device);
    const std::vector<at::Tensor> pieces = total.split_with_sizes(sizes);
    Gradient result{{pieces.begin() + 2, pieces.end()},
                    pieces[1].view({m_options.batch, m_objective->carriedPerPatch()})};

    try {
        throwIfStopped(stop);
        const Batch batch = drawBatch(stop);
        const std::int64_t end = batch.size() * (m_team->rank() + 1) / m_team->size();
        const std::int64_t stride = patchesAtOnce(m_options, m_objective->passesPerPatch(), device);
        for (std::int64_t first = batch.size() * m_team->rank() / m_team->size(); first < end; first += stride) {
            const std::int64_t count = std::min(stride, end - first);
            const double weight = static_cast<double>(count) / m_options.batch;
            const Lesson lesson = m_objective->learn(partOf(batch, first, count, device));
            const std::vector<at::Tensor> parts = torch::autograd::grad({lesson.loss}, m_parameters);
            for (std::size_t i = 0; i < parts.size(); ++i)
                result.parts[i].add_(parts[i].flatten(), weight);
            const at::Tensor numbers = at::tensor(
                {lesson.loss.item<double>(), lesson.dataEnergy, lesson.sampleEnergy, lesson.instability, 0.0});
            pieces[0].add_(numbers.to(device, at::kFloat), weight);
            if (result.carried.numel() > 0)
                result.carried.narrow(0, first, count).copy_(lesson.carried);
        }
    } catch (const Stopped&) {
        pieces[0][numberCount - 1].fill_(1);
    }

    if (m_team->size() > 1) {
        const at::Tensor onHost = total.cpu();
        m_team->sum({onHost.data_ptr<float>(), static_cast<std::size_t>(onHost.numel())});
        total.copy_(onHost);
    }
    const at::Tensor numbers = pieces[0].cpu();
    if (numbers[numberCount - 1].item<double>() > 0)
        throw Stopped();
    for (std::int64_t i = 0;
         double* number : {&result.loss, &result.dataEnergy, &result.sampleEnergy, &result.instability})
        *number = numbers[i++].item<double>();
    result.norm = total.slice(0, sizes[0] + sizes[1]).norm().item<double>();
    return result;
}

Learner::Outcome Learner::advance(const std::stop_token& stop)
{
    const Gradient found = gradient(stop);
    if (!std::isfinite(found.norm + found.loss + found.dataEnergy + found.sampleEnergy + found.instability))
        return goBack("the numbers overflowed");
    if (found.instability > 1 && m_options.safeguards)
        return goBack(m_objective->instabilityText());
    // Only now is the present state known to be good.
    if (m_progress.step % stepsBetweenGoodStates == 0 && found.instability <= 1) {
        copyInto(m_good, currentState());
        m_progress.goodStep = m_progress.step;
    }

    if (m_options.clip > 0 && found.norm > m_options.clip) {
        for (const at::Tensor& part : found.parts)
            part.mul_(m_options.clip / found.norm);
    }
    const int step = ++m_progress.step;
    TrainRecord record{step, found.loss, learningRateAt(step, m_options) * caution()};
    if (isGenerative(m_options.objective)) {
        record.dataEnergy = found.dataEnergy;
        record.sampleEnergy = found.sampleEnergy;
    }
    for (const at::Tensor& parameter : m_parameters) {
        if (m_options.weightDecay > 0 && parameter.dim() == 4)
            parameter.detach().mul_(1 - (record.learningRate * m_options.weightDecay));
    }
    m_optimiser.update(found.parts, step, record.learningRate);
    m_model->project();
    if (found.carried.numel() > 0)
        m_objective->carry(step, found.carried);
    if (step % stepsBetweenGoodStates == 0)
        synchronise(); // unlike machines round differently, and would drift apart
    return {record, {}, found.instability > 1};
}

Learner::Outcome Learner::goBack(const std::string& cause)
{
    const std::string what = fmt::format("Training diverged at step {}, because {}.", m_progress.step + 1, cause);
    copyInto(currentState(), m_good);
    m_model->changed();
    m_progress.step = m_progress.goodStep;
    if (!m_options.safeguards)
        throw Diverged("{} Switch the safeguards on to prevent that.", what);
    if (m_progress.setbacks == mostSetbacks)
        throw Diverged("{} Smaller steps did not help. Start again with a lower learning-rate{}.", what,
                       isGenerative(m_options.objective) ? ", step-size or mu" : "");
    ++m_progress.setbacks;
    return {{}, fmt::format("{} Going back to step {}, with steps half as large.", what, m_progress.step)};
}

NamedTensors Learner::currentState() const
{
    NamedTensors tensors = m_optimiser.state();
    tensors.merge(m_objective->state());
    for (std::size_t i = 0; i < m_parameters.size(); ++i)
        tensors[fmt::format("parameter.{}", i)] = m_parameters[i];
    return tensors;
}

NamedTensors Learner::state() const
{
    NamedTensors tensors;
    for (const auto& [name, tensor] : currentState()) {
        tensors["state." + name] = tensor;
        tensors["good." + name] = m_good.at(name);
    }
    return tensors;
}

void Learner::restore(const Progress& progress, const NamedTensors& state)
{
    copyInto(this->state(), state);
    m_model->changed();
    m_progress = progress;
}

void Learner::synchronise()
{
    if (m_team->size() == 1)
        return;
    const at::NoGradGuard noGradient;
    m_team->takeFromLeader(std::as_writable_bytes(std::span(&m_progress, 1)));
    for (const auto& [name, tensor] : state()) {
        const at::Tensor onHost = tensor.detach().cpu().contiguous();
        m_team->takeFromLeader({static_cast<std::byte*>(onHost.data_ptr()), onHost.nbytes()});
        tensor.copy_(onHost);
    }
    m_model->changed();
}

} // namespace priorscope
