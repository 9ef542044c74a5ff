#include "app/cli/damage_flags.h"

#include "app/cli/command.h"
#include "engine/pictures/damage_files.h"
#include "engine/restore/degrade.h"

namespace priorscope::cli {

void DamageFlags::addTo(CLI::App& command, std::string_view sigmaDefault)
{
    const auto add = [&](auto& field, const OptionInfo& info) {
        return addFlag(command, field, info)->group("Damage");
    };
    add(m_task, {"task", "Default: the one that has the kernel, factor, pattern or mask given, or denoise."});
    add(m_sigma, sigmaInfo)->description(fmt::format("{} Default: {}.", sigmaInfo.help, sigmaDefault));
    add(m_noise, {"noise", "The kind of noise. With a sigma alone it is gaussian."});
    add(m_peak, peakInfo);
    add(m_black, blackInfo)->needs("--peak");
    add(m_mask, {"mask", "A picture or .npy file in which white means missing."});
    add(m_kernel, {"kernel", "The blur, as a picture, an .npy file, or a table of numbers in .csv or .txt."});
    add(m_boundary, {"boundary", "What the blur saw beyond the borders. Default: unknown."});
    add(m_factor, factorInfo);
    add(m_pattern, {"pattern", "The colours of the mosaic's top left four pixels. Default: rggb."});
}

Task DamageFlags::task(bool blurred) const
{
    if (m_task)
        return *m_task;
    if (blurred || !m_kernel.empty())
        return Task::Deblur;
    if (m_factor)
        return Task::Upscale;
    if (m_pattern)
        return Task::Demosaic;
    return m_mask.empty() ? Task::Denoise : Task::Inpaint;
}

Observation DamageFlags::read(Protocol protocol, bool blurred) const
{
    const Task chosen = task(blurred);
    if (m_peak && m_noise.value_or(NoiseModel::Poisson) != NoiseModel::Poisson)
        throw UsageError("--peak is for poisson noise. Leave out --peak or --noise.");
    if (blurred && !m_kernel.empty())
        throw UsageError("--kernel gives the blur already. Leave it out, or the flags that describe one.");
    if (protocol == Protocol::Thesis && m_boundary == Boundary::Unknown)
        throw UsageError("The protocol thesis has periodic borders. Leave out --boundary or --protocol.");
    for (const auto& [given, flag, owner] : {std::tuple{blurred, "blur", Task::Deblur},
                                             {!m_kernel.empty(), "kernel", Task::Deblur},
                                             {m_factor.has_value(), "factor", Task::Upscale},
                                             {m_pattern.has_value(), "pattern", Task::Demosaic}}) {
        if (given && chosen != owner)
            throw UsageError("--{} is for the task {}, not {}. Leave out one of them.", flag, nameOf(owner),
                             nameOf(chosen));
    }
    return {{},
            chosen,
            m_sigma,
            m_mask.empty() ? Image() : readMask(m_mask),
            m_kernel.empty() ? Image() : readKernel(m_kernel),
            m_boundary.value_or(protocol == Protocol::Thesis ? Boundary::Periodic : Boundary::Unknown),
            m_factor.value_or(Observation().factor),
            m_pattern.value_or(Observation().pattern),
            m_noise,
            m_peak,
            m_black};
}

void FoundDamageFlags::addTo(CLI::App& command)
{
    m_kind.addTo(command, "estimated, with its kind, for denoise and deblur; otherwise 0");
    const auto add = [&](auto& field, const char* name, const char* help) {
        OptionInfo info = optionInfo<DamageOptions>(name);
        info.help = help;
        return addFlag(command, field, info)->group("Damage");
    };
    CLI::Option* size =
        add(m_blurSize, "blur-size", "The blur's width in pixels. For a bead or an estimate, the most that it can be.");
    CLI::Option* shape =
        add(m_blur, "blur", "The blur's shape. Deblurring estimates a blur that nothing describes.")->needs(size);
    add(m_blurAngle, "blur-angle", "Of a motion, in degrees anticlockwise from the horizontal.")->needs(shape);
    command.add_option("--bead", m_bead, "X,Y of a bead or star in the picture, whose shape is the blur.")
        ->expected(2)
        ->delimiter(',')
        ->excludes(shape)
        ->group("Damage");
}

Observation FoundDamageFlags::read(Protocol protocol, const Image& picture) const
{
    Observation kind = m_kind.read(protocol, m_blurSize || !m_bead.empty());
    if (m_blur == BlurShape::Shake)
        throw UsageError("No two shakes are alike. Leave out --blur, and the shake is estimated.");
    if (m_blurSize)
        kind.longestBlur = static_cast<int>(std::ceil(*m_blurSize));
    if (m_blur && m_blurSize)
        kind.kernel = makeKernel(*m_blur, *m_blurSize, 0, m_blurAngle.value_or(0));
    if (!m_bead.empty() && picture.empty())
        throw UsageError(
            "--bead marks a place in one picture. Save its kernel with --kernel-out, and give a folder that.");
    if (!m_bead.empty())
        kind.kernel = kernelOfBead(picture, m_bead.at(0), m_bead.at(1), kind.longestBlur.value_or(defaultBeadSize));
    return kind;
}

} // namespace priorscope::cli
