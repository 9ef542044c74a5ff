#include "app/cli/command.h"
#include "app/cli/damage_flags.h"
#include "app/cli/progress.h"
#include "engine/pictures/batch.h"
#include "engine/pictures/damage_files.h"
#include "engine/pictures/dust.h"
#include "engine/pictures/ssim.h"
#include "engine/restore/diagnosis.h"
#include "engine/restore/psnr.h"

namespace priorscope::cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
    std::string input;
    std::string output;
    std::string reference;
    std::string kernelOutput;
    std::string maskOutput;
    bool findDust = false;
    double sensitivity = 1;
    bool resume = false;
    FoundDamageFlags damage;
    RestoreOptions options;
    ComputeOptions compute;
};

Json historyJson(const std::vector<Iteration>& history)
{
    Json json = Json::array();
    for (const Iteration& record : history) {
        json.push_back({{"iteration", record.index},
                        {"energy", record.energy()},
                        {"data_energy", record.dataEnergy},
                        {"prior_energy", record.priorEnergy},
                        {"lipschitz", record.lipschitz},
                        {"scale", record.scale},
                        {"seconds", record.seconds}});
        if (record.psnr)
            json.back()["psnr"] = *record.psnr;
    }
    return json;
}

FileSettings settingsOf(const Arguments& arguments, const Image& picture, const CLI::App& command)
{
    Observation kind = arguments.damage.read(arguments.options.protocol, picture);
    if (arguments.findDust && kind.task == Task::Denoise && command.count("--task") == 0)
        kind.task = Task::Inpaint;
    return {{kind, arguments.options, arguments.compute},
            arguments.findDust ? std::optional(arguments.sensitivity) : std::nullopt};
}

Report describeResult(const Path& output, const RestoreSummary& summary, const Image& reference,
                      const Arguments& arguments)
{
    const RunSettings& settings = summary.settings;
    const Observation& seen = summary.settings.observation;
    Report report{{{"output", output.string()},
                   {"task", nameOf(seen.task)},
                   {"prior", arguments.options.prior.name},
                   {"solver", nameOf(settings.solver)},
                   {"seconds", summary.seconds},
                   {"iterations", summary.iterations()},
                   {"parts", summary.parts},
                   {"noise", fieldToJson(seen.noise)},
                   {"sigma", settings.sigma},
                   {"peak", fieldToJson(seen.peak)},
                   {"lambda", settings.lambda},
                   {"termination", nameOf(summary.termination)}},
                  fmt::format("Wrote {}: {}, ", output.string(), noiseText(seen))};
    if (!seen.kernel.empty())
        report.text += seen.kernel.values().size() == 1
                           ? "no blur, "
                           : fmt::format("a kernel of {}, ", sizeText(seen.kernel.shape()));
    report.text += fmt::format("lambda {:.4g}, {} {}, {:.2f} s", settings.lambda, summary.iterations(),
                               summary.iterations() == 1 ? "iteration" : "iterations", summary.seconds);
    if (!reference.empty()) {
        const double decibels = psnr(summary.picture, reference);
        const double similarity = ssim(summary.picture, reference);
        report.json.update({{"psnr", decibels}, {"ssim", similarity}});
        report.text += fmt::format(", PSNR {:.2f} dB, SSIM {:.4f}", decibels, similarity);
    }
    report.json["history"] = historyJson(summary.history);
    report.text += '.';
    return report;
}

void noteLoss(Progress& progress, const Path& output, const Picture& picture)
{
    if (const std::string loss = lossOnSaving(output, picture); !loss.empty())
        progress.note(loss);
}

Report restoreFile(const Arguments& arguments, const CLI::App& command, const std::stop_token& stop)
{
    requirePictureDestination(arguments.output);
    const Picture picture = readPicture(arguments.input);
    FileSettings settings = settingsOf(arguments, picture.pixels, command);
    const Observation kind = picture.observed(settings.request.observation);
    if (!arguments.kernelOutput.empty() && kind.task != Task::Deblur)
        throw UsageError("--kernel-out is for the task deblur, not {}.", nameOf(kind.task));
    if (kind.mask.empty() && !arguments.findDust && kind.task == Task::Inpaint)
        throw UsageError("Inpainting needs a mask. Give --mask or --find-dust, or make the damage transparent.");
    if (kind.mask.empty() && !arguments.findDust && !arguments.maskOutput.empty())
        throw UsageError("There is no mask for --mask-out to write. Add --find-dust.");
    for (const std::string& extra : {arguments.kernelOutput, arguments.maskOutput}) {
        if (!extra.empty())
            requirePictureDestination(extra);
    }
    if (!arguments.reference.empty())
        settings.request.reference = readPicture(arguments.reference).pixels;

    Progress progress("Restoring");
    auto restorer = std::make_unique<Restorer>();
    const auto show = [&](double done) { progress.update(done, 1, Path(arguments.input).filename()); };
    const auto [result, summary] = restorePicture(*restorer, picture, settings, show, stop);
    restorer.reset(); // encoding a large picture needs the memory
    std::vector<StagedFile> files;
    files.push_back(stagePicture(arguments.output, result));
    if (!arguments.kernelOutput.empty())
        files.push_back(stageKernel(arguments.kernelOutput, summary.settings.observation.kernel));
    if (!arguments.maskOutput.empty())
        files.push_back(stageMask(arguments.maskOutput, summary.settings.observation.mask));
    std::ranges::for_each(files, &StagedFile::commit);
    noteLoss(progress, arguments.output, result);
    return describeResult(arguments.output, summary, settings.request.reference, arguments);
}

Report restoreFolder(const Arguments& arguments, const CLI::App& command, const std::stop_token& stop)
{
    if (!arguments.kernelOutput.empty() || !arguments.maskOutput.empty())
        throw UsageError("--kernel-out and --mask-out are for one picture, not for a folder.");
    const FileSettings settings = settingsOf(arguments, {}, command);
    std::vector<BatchItem> items = planBatch(arguments.input, arguments.output);
    const std::size_t skipped = arguments.resume ? std::erase_if(items, isDone) : 0;

    const Stopwatch stopwatch;
    Progress progress("Restoring");
    Json restored = Json::array();
    Json failed = Json::array();
    const BatchObserver observer{
        [&](double done, const BatchItem& item) {
            progress.update(done, static_cast<double>(items.size()), item.input.filename());
        },
        [&](const BatchItem& item, const RestoredFile& result) {
            const Image reference =
                arguments.reference.empty() ? Image() : readPicture(arguments.reference / item.input.filename()).pixels;
            noteLoss(progress, item.output, result.picture);
            restored.push_back(describeResult(item.output, result.summary, reference, arguments).json);
        },
        [&](const BatchItem& item, const std::string& cause) {
            progress.note(fmt::format("Skipped {}. {}", item.input.filename().string(), cause));
            failed.push_back({{"input", item.input.string()}, {"error", cause}});
        }};
    restoreBatch(items, settings, observer, stop);
    return {{{"seconds", stopwatch.seconds()}, {"files", restored}, {"failed", failed}, {"already_done", skipped}},
            fmt::format("Restored {} of {} pictures into {}, in {:.1f} s.{}", restored.size(), items.size(),
                        arguments.output, stopwatch.seconds(),
                        skipped > 0 ? fmt::format(" {} more were done already.", skipped) : ""),
            !failed.empty()};
}

} // namespace

Action defineRestore(CLI::App& command)
{
    const auto arguments = std::make_shared<Arguments>();
    command.add_option("IN", arguments->input, "The damaged picture, or a folder of them.")->required();
    command.add_option("OUT", arguments->output, "The picture or folder to write.")->required();
    command.add_option("--reference", arguments->reference, "The clean picture or folder, for PSNR and SSIM.");
    command.add_option("--kernel-out", arguments->kernelOutput, "Where to write the kernel that was used.");
    command.add_option("--mask-out", arguments->maskOutput, "Where to write the mask that was used.");
    command.add_flag("--resume", arguments->resume, "In a folder, pass over the pictures that are done already.");
    arguments->damage.addTo(command);
    CLI::Option* dust =
        command.add_flag("--find-dust", arguments->findDust, "Add dust and scratches to the mask.")->group("Damage");
    addFlag(command, arguments->sensitivity, dustSensitivityInfo)->needs(dust)->group("Damage");
    addFlags(command, arguments->options, "Restoration");
    addFlags(command, arguments->compute, "Hardware");
    command.add_option("--seed", "Has no effect: a restoration is always repeatable.")->check(CLI::NonNegativeNumber);
    return [arguments, &command](const std::stop_token& stop) {
        return (fs::is_directory(arguments->input) ? restoreFolder : restoreFile)(*arguments, command, stop);
    };
}

} // namespace priorscope::cli
