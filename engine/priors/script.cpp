#include "engine/priors/script.h"

#include "engine/base/error.h"

#include <caffe2/serialize/inline_container.h>
#include <fmt/ranges.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/jit/runtime/graph_executor.h>
#include <torch/csrc/jit/serialization/import.h>

#include <cmath>

namespace priorscope {
namespace {

/// The interpreter's message is a traceback that ends with the cause.
std::string causeOf(const std::exception& error)
{
    std::string text = messageOf(error);
    if (dynamic_cast<const c10::Error*>(&error) == nullptr)
        text = error.what();
    text.erase(text.find_last_not_of(" \n.") + 1);
    return text.substr(text.rfind('\n') + 1);
}

class Scripted final : public Regulariser {
public:
    // NOLINTNEXTLINE(modernize-pass-by-value): older LibTorch cannot move one
    Scripted(const torch::jit::Module& module, std::string name) : m_module(module), m_name(std::move(name)) {}

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& request) const override
    {
        throwIfStopped(request.stop);
        const at::AutoGradMode tracking(request.gradient);
        // The optimiser would compile the module anew for each shape, which takes longer than it saves.
        const torch::jit::GraphOptimizerEnabledGuard plain(false);
        const at::Tensor input = y.detach().clone().requires_grad_(request.gradient);
        at::Tensor energies;
        at::Tensor gradient;
        try {
            // A copy, because the module may write to what it is given.
            const c10::IValue output = m_module.forward({input.clone()});
            if (!output.isTensor() || output.toTensor().numel() != y.size(0))
                throw Error("it must return one tensor with an energy for each picture");
            energies = output.toTensor().reshape({-1, 1, 1, 1});
            if (request.gradient)
                gradient = torch::autograd::grad({energies.sum()}, {input}).front().contiguous();
        } catch (const std::exception& error) {
            throw Error(
                "The module {} failed on pictures of shape [{}]: {}. Check the channels and size that it needs.",
                m_name, fmt::join(y.sizes(), ", "), causeOf(error));
        }
        const at::Tensor shares = energies.detach().to(at::kDouble).div(y.size(2) * y.size(3));
        return {shares.expand({-1, 1, y.size(2), y.size(3)}), gradient};
    }

private:
    mutable torch::jit::Module m_module;
    std::string m_name;
};

std::optional<double> positiveAttribute(const torch::jit::Module& module, const std::string& name)
{
    if (!module.hasattr(name))
        return std::nullopt;
    const c10::IValue stored = module.attr(name);
    const double value = stored.isTensor() ? stored.toTensor().item<double>() : stored.toScalar().toDouble();
    if (value <= 0 || !std::isfinite(value))
        throw Error("its attribute {} is {}, but must be positive", name, value);
    return value;
}

} // namespace

bool isScript(const Path& path)
{
    if (std::error_code absent; !std::filesystem::is_regular_file(path, absent))
        return false;
    try {
        return caffe2::serialize::PyTorchStreamReader(path.string()).hasRecord("constants.pkl");
    } catch (const c10::Error&) {
        return false;
    }
}

Script loadScript(const Path& path, bool trusted, const c10::Device& device)
{
    if (!trusted)
        throw Error("{} is a TorchScript module, which is code and can do anything that you can. If you trust its "
                    "source, add --trust.",
                    path.string());
    try {
        torch::jit::Module module = torch::jit::load(path.string(), device);
        module.eval();
        Script script{std::make_shared<Scripted>(module, path.filename().string()),
                      positiveAttribute(module, "temperature").value_or(1)};
        if (const std::optional<double> channels = positiveAttribute(module, "channels"))
            script.channels = static_cast<int>(std::min(*channels, 1024.0));
        for (const at::Tensor& parameter : module.parameters()) {
            parameter.set_requires_grad(false);
            if (parameter.dim() == 4 && !script.firstFilters.defined())
                script.firstFilters = parameter;
        }
        return script;
    } catch (const std::exception& error) {
        throw Error("Cannot load the module {}: {}. Export it again with torch.jit.save.", path.string(),
                    causeOf(error));
    }
}

} // namespace priorscope
