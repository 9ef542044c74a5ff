#include "app/cli/command.h"
#include "app/cli/damage_flags.h"
#include "engine/base/compute.h"
#include "engine/pictures/damage_files.h"
#include "engine/pictures/picture_file.h"
#include "engine/restore/degrade.h"
#include "engine/restore/psnr.h"
#include "engine/restore/units.h"

namespace priorscope::cli {
namespace {

struct DegradeArguments {
    std::string input;
    std::string output;
    std::string maskOutput;
    std::string kernelOutput;
    DamageFlags kind;
    DamageOptions options;
};

Report run(const DegradeArguments& arguments, const std::stop_token& stop)
{
    Observation clean = arguments.kind.read();
    if (!arguments.maskOutput.empty() && clean.task != Task::Inpaint && clean.mask.empty())
        throw UsageError("--mask-out is for the task inpaint, not {}.", nameOf(clean.task));
    if (!arguments.kernelOutput.empty() && clean.task != Task::Deblur)
        throw UsageError("--kernel-out is for the task deblur, not {}.", nameOf(clean.task));
    requirePictureDestination(arguments.output);
    const Picture picture = readPicture(arguments.input);
    clean.image = picture.pixels;
    const Observation damaged = degrade(clean, arguments.options);

    std::vector<StagedFile> files;
    Picture result = picture.withPixels(damaged.image);
    result.range = naturalRange({picture.pixels}); // strong noise is clipped, not scaled down
    files.push_back(
        stagePicture(arguments.output, extensionOf(arguments.output) == ".npy" ? Picture{damaged.image} : result));
    if (!arguments.maskOutput.empty())
        files.push_back(stageMask(arguments.maskOutput, damaged.mask));
    if (!arguments.kernelOutput.empty())
        files.push_back(stageKernel(arguments.kernelOutput, damaged.kernel));
    throwIfStopped(stop);
    std::ranges::for_each(files, &StagedFile::commit);

    const double decibels = psnr(preview(damaged), groundTruth(clean));
    return {{{"output", arguments.output},
             {"task", nameOf(damaged.task)},
             {"sigma", fieldToJson(damaged.sigma)},
             {"noise", fieldToJson(damaged.noise)},
             {"peak", fieldToJson(damaged.peak)},
             {"psnr", decibels}},
            fmt::format("Wrote {}: PSNR {:.2f} dB.", arguments.output, decibels)};
}

} // namespace

Action defineDegrade(CLI::App& command)
{
    const auto arguments = std::make_shared<DegradeArguments>();
    command.add_option("IN", arguments->input, "The clean picture.")->required();
    command.add_option("OUT", arguments->output, "The picture to write. An .npy file keeps the noise unclipped.")
        ->required();
    command.add_option("--mask-out", arguments->maskOutput, "Where to write the mask of an inpainting task.");
    command.add_option("--kernel-out", arguments->kernelOutput, "Where to write the kernel of a deblurring task.");
    arguments->kind.addTo(command, DamageFlags::addedNoiseDefault);
    addFlags(command, arguments->options, "Damage");
    return [arguments](const std::stop_token& stop) { return run(*arguments, stop); };
}

} // namespace priorscope::cli
