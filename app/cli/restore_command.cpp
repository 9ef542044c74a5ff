#include "app/cli/command.h"
#include "app/cli/damage_flags.h"
#include "app/cli/progress.h"
#include "engine/base/limits.h"
#include "engine/pictures/batch.h"
#include "engine/pictures/damage_files.h"
#include "engine/pictures/dust.h"
#include "engine/pictures/ssim.h"
#include "engine/restore/diagnosis.h"
#include "engine/restore/psnr.h"
#include "engine/workspace/restore_setup.h"

namespace priorscope::cli {
namespace {

namespace fs = std::filesystem;

struct RestoreArguments {
    std::string input;
    std::string output;
    std::string reference;
    std::string kernelOutput;
    std::string maskOutput;
    bool findDust = false;
    double sensitivity = 1;
    bool resume = false;
    std::optional<int> page;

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

FileSettings settingsOf(const RestoreArguments& arguments, const Image& picture, const CLI::App& command)
{
    Observation kind = arguments.damage.read(arguments.options.protocol, picture);
    if (arguments.findDust && kind.task == Task::Denoise && command.count("--task") == 0)
        kind.task = Task::Inpaint;
    return {{kind, arguments.options, arguments.compute},
            arguments.findDust ? std::optional(arguments.sensitivity) : std::nullopt};
}

Report describeResult(const Path& output, const RestoredFile& result, const std::vector<Picture>& reference,
                      const std::string& prior)
{
    const RestoreSummary& summary = result.summary;
    const RunSettings& settings = summary.settings;
    const Observation& seen = summary.settings.observation;
    Report report{{{"output", output.string()},
                   {"task", nameOf(seen.task)},
                   {"prior", prior},
                   {"pages", result.pages.size()},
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
        const auto count = static_cast<double>(result.pages.size());
        double decibels = 0;
        double similarity = 0;
        for (std::size_t page = 0; page < result.pages.size(); ++page) {
            decibels += psnr(result.pages[page].pixels, reference[page].pixels) / count;
            similarity += ssim(result.pages[page].pixels, reference[page].pixels) / count;
        }
        report.json.update({{"psnr", decibels}, {"ssim", similarity}});
        report.text += fmt::format(", PSNR {:.2f} dB, SSIM {:.4f}", decibels, similarity);
    }
    report.json["history"] = historyJson(summary.history);
    report.text += '.';
    return report;
}

void noteLoss(Progress& progress, const Path& output, const RestoredFile& result)
{
    if (const std::string loss = lossOnSaving(output, result.pages.front()); !loss.empty())
        progress.note(loss);
}

std::vector<Picture> chosenPages(const Path& file, std::optional<int> page)
{
    std::vector<Picture> pages = readPages(file);
    if (page > std::ssize(pages))
        throw Error("--page is {}, but {} has {}.", page.value_or(0), file.string(), pages.size());
    return page ? std::vector{pages[static_cast<std::size_t>(*page - 1)]} : pages;
}

std::vector<Picture> referenceFor(const Path& file, std::optional<int> page, std::size_t count)
{
    std::vector<Picture> pages = chosenPages(file, page);
    if (pages.size() != count)
        throw Error("The reference {} has {} pages, but the picture has {}. Use its clean original.", file.string(),
                    pages.size(), count);
    return pages;
}

void requireFittingFlags(const RestoreArguments& arguments, const Observation& kind, int planes)
{
    if (!arguments.kernelOutput.empty() && kind.task != Task::Deblur)
        throw UsageError("--kernel-out is for the task deblur, not {}.", nameOf(kind.task));
    if (kind.mask.empty() && !arguments.findDust && kind.task == Task::Inpaint)
        throw UsageError("Inpainting needs a mask. Give --mask or --find-dust, or make the damage transparent.");
    if (kind.mask.empty() && !arguments.findDust && !arguments.maskOutput.empty())
        throw UsageError("There is no mask for --mask-out to write. Add --find-dust.");
    if (planes > 1 && !(arguments.kernelOutput + arguments.maskOutput).empty())
        throw UsageError(
            "--kernel-out and --mask-out are for one picture, and this file holds {}. Choose one with --page.", planes);
    if (!arguments.maskOutput.empty())
        requirePictureDestination(arguments.maskOutput);
    if (!arguments.kernelOutput.empty())
        requireKernelDestination(arguments.kernelOutput);
}

Report restoreFile(const RestoreArguments& arguments, const CLI::App& command, const std::stop_token& stop)
{
    requirePictureDestination(arguments.output);
    const Stack stack(chosenPages(arguments.input, arguments.page));
    requirePictureDestination(arguments.output, stack.pages());
    FileSettings settings = settingsOf(arguments, stack.plane(0).pixels, command);
    requireFittingFlags(arguments, stack.plane(0).observed(settings.request.observation), stack.size());
    const std::vector<Picture> reference =
        arguments.reference.empty() ? std::vector<Picture>()
                                    : referenceFor(arguments.reference, arguments.page, stack.pages().size());
    if (!reference.empty())
        settings.request.reference = reference.front().pixels;

    Progress progress("Restoring");
    auto restorer = std::make_unique<Restorer>();
    const auto show = [&](double done) { progress.update(done, 1, Path(arguments.input).filename()); };
    const RestoredFile result = restoreStack(*restorer, stack, settings, show, stop);
    restorer.reset(); // encoding a large picture needs the memory

    std::vector<StagedFile> files;
    files.push_back(stagePages(arguments.output, result.pages));
    const Observation& seen = result.summary.settings.observation;
    if (!arguments.kernelOutput.empty())
        files.push_back(stageKernel(arguments.kernelOutput, seen.kernel));
    if (!arguments.maskOutput.empty())
        files.push_back(stageMask(arguments.maskOutput, seen.mask));
    Report report = describeResult(arguments.output, result, reference, arguments.options.prior.name);
    std::ranges::for_each(files, &StagedFile::commit);
    noteLoss(progress, arguments.output, result);
    return report;
}

Report restoreWorkspace(const RestoreArguments& arguments, const CLI::App& command, const std::stop_token& stop)
{
    for (const CLI::Option* option : command.get_options()) {
        const bool ownSetting = option->get_group() == "Hardware" || !option->nonpositional()
                                || option->check_lname("json") || option->check_lname("trust");
        if (option->count() > 0 && !ownSetting)
            throw UsageError("A workspace holds its own settings. Leave out {}, or change it in the window.",
                             option->get_name());
    }
    const Workspace workspace = Workspace::read(arguments.input);
    RestoreSetup setup = explainedFor(arguments.input, [&] { return RestoreSetup::load(workspace, {}); });
    setup.options.prior.trust = arguments.options.prior.trust;
    requirePictureDestination(arguments.output,
                              setup.damage.simulate ? std::vector<Picture>() : setup.input.stack->pages());

    Progress progress("Restoring");
    const RestoredFile result = setup.run(arguments.compute, [&](double done) { progress.update(done, 1); }, stop);
    stagePages(arguments.output, result.pages).commit();
    noteLoss(progress, arguments.output, result);
    std::vector<Picture> reference;
    if (setup.damage.simulate)
        reference.push_back({setup.request().reference});
    return describeResult(arguments.output, result, reference, Path(setup.options.prior.name).filename().string());
}

Report restoreFolder(const RestoreArguments& arguments, const CLI::App& command, const std::stop_token& stop)
{
    if (!arguments.kernelOutput.empty() || !arguments.maskOutput.empty() || arguments.page)
        throw UsageError("--kernel-out, --mask-out and --page are for one file, not for a folder.");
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
            const std::vector<Picture> reference =
                arguments.reference.empty()
                    ? std::vector<Picture>()
                    : referenceFor(arguments.reference / item.input.filename(), {}, result.pages.size());
            noteLoss(progress, item.output, result);
            restored.push_back(describeResult(item.output, result, reference, arguments.options.prior.name).json);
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
    const auto arguments = std::make_shared<RestoreArguments>();
    command.add_option("IN", arguments->input, "The damaged picture, a folder of them, or a saved workspace.")
        ->required();
    command.add_option("OUT", arguments->output, "The picture or folder to write.")->required();
    command.add_option("--reference", arguments->reference, "The clean picture or folder, for PSNR and SSIM.");
    command.add_option("--kernel-out", arguments->kernelOutput, "Where to write the kernel that was used.");
    command.add_option("--mask-out", arguments->maskOutput, "Where to write the mask that was used.");
    command.add_flag("--resume", arguments->resume, "In a folder, pass over the pictures that are done already.");
    addFlag(command, arguments->page,
            {"page", "Restore only this page of a file that has several, from 1.", 1, mostPages});
    arguments->damage.addTo(command);
    CLI::Option* dust =
        command.add_flag("--find-dust", arguments->findDust, "Add dust and scratches to the mask.")->group("Damage");
    addFlag(command, arguments->sensitivity, dustSensitivityInfo)->needs(dust)->group("Damage");
    addFlags(command, arguments->options, "Restoration");
    addFlags(command, arguments->compute, "Hardware");
    command.add_option("--seed", "Has no effect: a restoration is always repeatable.")->check(CLI::NonNegativeNumber);
    return [arguments, &command](const std::stop_token& stop) {
        if (extensionOf(arguments->input) == workspaceExtension)
            return restoreWorkspace(*arguments, command, stop);
        return (fs::is_directory(arguments->input) ? restoreFolder : restoreFile)(*arguments, command, stop);
    };
}

} // namespace priorscope::cli
