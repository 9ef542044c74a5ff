#include "app/cli/damage_flags.h"

#include "app/cli/command.h"
#include "engine/pictures/damage_files.h"

namespace priorscope::cli {

void DamageFlags::addTo(CLI::App& command, std::string_view sigmaDefault)
{
    const auto add = [&](auto& field, const OptionInfo& info) {
        return addFlag(command, field, info)->group("Damage");
    };
    add(m_task, {"task", "Default: the one that has the mask, kernel, factor or pattern given, or denoise."});
    add(m_sigma, sigmaInfo)->description(fmt::format("{} Default: {}.", sigmaInfo.help, sigmaDefault));
    add(m_mask, {"mask", "A picture or .npy file in which white means missing."});
    add(m_kernel, {"kernel", "The blur, as a picture or .npy file."});
    add(m_boundary, {"boundary", "What the blur saw beyond the borders. Default: unknown."});
    add(m_factor, factorInfo);
    add(m_pattern, {"pattern", "The colours of the mosaic's top left four pixels. Default: rggb."});
}

Task DamageFlags::task() const
{
    if (m_task)
        return *m_task;
    if (!m_mask.empty())
        return Task::Inpaint;
    if (m_factor)
        return Task::Upscale;
    if (m_pattern)
        return Task::Demosaic;
    return m_kernel.empty() ? Task::Denoise : Task::Deblur;
}

Observation DamageFlags::read(Protocol protocol) const
{
    if (protocol == Protocol::Thesis && m_boundary == Boundary::Unknown)
        throw UsageError("The protocol thesis has periodic borders. Leave out --boundary or --protocol.");
    for (const auto& [given, flag, owner] : {std::tuple{!m_mask.empty(), "mask", Task::Inpaint},
                                             {!m_kernel.empty(), "kernel", Task::Deblur},
                                             {m_factor.has_value(), "factor", Task::Upscale},
                                             {m_pattern.has_value(), "pattern", Task::Demosaic}}) {
        if (given && task() != owner)
            throw UsageError("--{} is for the task {}, not {}. Leave out one of them.", flag, nameOf(owner),
                             nameOf(task()));
    }
    return {{},
            task(),
            m_sigma,
            m_mask.empty() ? Image() : readMask(m_mask),
            m_kernel.empty() ? Image() : readKernel(m_kernel),
            m_boundary.value_or(protocol == Protocol::Thesis ? Boundary::Periodic : Boundary::Unknown),
            m_factor.value_or(Observation().factor),
            m_pattern.value_or(Observation().pattern)};
}

} // namespace priorscope::cli
