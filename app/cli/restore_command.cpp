#include "app/cli/command.h"
#include "app/cli/damage_flags.h"
#include "app/cli/progress.h"
#include "engine/pictures/damage_files.h"
#include "engine/pictures/picture_file.h"
#include "engine/pictures/ssim.h"
#include "engine/restore/psnr.h"
#include "engine/restore/restorer.h"

namespace priorscope::cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
    std::string input;
    std::string output;
    std::string reference;
    DamageFlags damage;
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

class RestoreJob {
public:
    RestoreJob(const Arguments& arguments, std::stop_token stop)
        : m_request{arguments.damage.read(arguments.options.protocol), arguments.options, arguments.compute},
          m_stop(std::move(stop))
    {
    }

    Report restoreFile(const Path& input, const Path& output, const Path& reference)
    {
        requirePictureDestination(output);
        const Picture picture = readPicture(input);
        m_request.observation.image = picture.pixels;
        m_request.reference = reference.empty() ? Image() : readPicture(reference).pixels;
        const auto show = [&](const Frame& frame) {
            const double within =
                frame.record.index / std::max(1.0, static_cast<double>(frame.settings.mostIterations));
            m_progress.update(m_filesDone + within, m_files, input.filename().string());
        };
        const RestoreSummary summary = m_restorer.restore(m_request, show, m_stop);
        throwIfStopped(m_stop);
        const Picture restored = picture.withPixels(summary.picture);
        writePicture(output, restored);
        if (const std::string loss = lossOnSaving(output, restored); !loss.empty())
            m_progress.note(loss);
        return describeResult(output, summary);
    }

    /// One bad file is named, and does not stop the rest.
    Report restoreFolder(const Path& input, const Path& output, const Path& reference)
    {
        const std::vector<Path> files = listPictures(input);
        std::error_code failure;
        if (fs::equivalent(input, output, failure))
            throw UsageError("OUT is the folder IN, so the originals would be lost. Choose another folder.");
        if (fs::create_directories(output, failure); failure)
            throw Error("Cannot make the folder {}: {}. Choose another name.", output.string(), failure.message());

        const Stopwatch stopwatch;
        Json restored = Json::array();
        Json failed = Json::array();
        m_files = static_cast<double>(files.size());
        for (const Path& file : files) {
            Path name = file.filename();
            if (std::ranges::count(writableExtensions(), extensionOf(file)) == 0)
                name += ".png";
            try {
                restored.push_back(
                    restoreFile(file, output / name, reference.empty() ? Path() : reference / file.filename()).json);
            } catch (const UsageError&) {
                throw;
            } catch (const Error& error) {
                m_progress.note(fmt::format("Skipped {}. {}", file.filename().string(), error.what()));
                failed.push_back({{"input", file.string()}, {"error", error.what()}});
            }
            ++m_filesDone;
        }
        return {{{"seconds", stopwatch.seconds()}, {"files", restored}, {"failed", failed}},
                fmt::format("Restored {} of {} pictures into {}, in {:.1f} s.", restored.size(), files.size(),
                            output.string(), stopwatch.seconds()),
                !failed.empty()};
    }

private:
    [[nodiscard]] Report describeResult(const Path& output, const RestoreSummary& summary) const
    {
        const RunSettings& settings = summary.settings;
        Report report{{{"output", output.string()},
                       {"task", nameOf(m_request.observation.task)},
                       {"prior", m_request.options.prior.name},
                       {"solver", nameOf(settings.solver)},
                       {"seconds", summary.seconds},
                       {"iterations", summary.iterations()},
                       {"sigma", settings.sigma},
                       {"lambda", settings.lambda},
                       {"termination", nameOf(summary.termination)}},
                      fmt::format("Wrote {}: sigma {:.3g}, lambda {:.4g}, {} {}, {:.2f} s", output.string(),
                                  settings.sigma, settings.lambda, summary.iterations(),
                                  summary.iterations() == 1 ? "iteration" : "iterations", summary.seconds)};
        if (!m_request.reference.empty()) {
            const double decibels = psnr(summary.picture, m_request.reference);
            const double similarity = ssim(summary.picture, m_request.reference);
            report.json.update({{"psnr", decibels}, {"ssim", similarity}});
            report.text += fmt::format(", PSNR {:.2f} dB, SSIM {:.4f}", decibels, similarity);
        }
        report.json["history"] = historyJson(summary.history);
        report.text += '.';
        return report;
    }

    RestoreRequest m_request;
    std::stop_token m_stop;
    Restorer m_restorer;
    Progress m_progress{"Restoring"};
    double m_files = 1;
    double m_filesDone = 0;
};

} // namespace

Action defineRestore(CLI::App& command)
{
    const auto arguments = std::make_shared<Arguments>();
    command.add_option("IN", arguments->input, "The damaged picture, or a folder of them.")->required();
    command.add_option("OUT", arguments->output, "The picture or folder to write.")->required();
    command.add_option("--reference", arguments->reference, "The clean picture or folder, for PSNR and SSIM.");
    arguments->damage.addTo(command, "estimated for denoise and deblur, otherwise 0");
    addFlags(command, arguments->options, "Restoration");
    addFlags(command, arguments->compute, "Hardware");
    command.add_option("--seed", "Has no effect: a restoration is always repeatable.")->check(CLI::NonNegativeNumber);
    return [arguments](const std::stop_token& stop) {
        RestoreJob job(*arguments, stop);
        return fs::is_directory(arguments->input)
                   ? job.restoreFolder(arguments->input, arguments->output, arguments->reference)
                   : job.restoreFile(arguments->input, arguments->output, arguments->reference);
    };
}

} // namespace priorscope::cli
