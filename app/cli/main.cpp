#include "app/cli/command.h"
#include "app/cli/file_roles.h"
#include "app/cli/interrupt.h"

#include <iostream>

namespace priorscope::cli {
namespace {

constexpr int failureStatus = 1;
constexpr int usageStatus = 2;

struct Command {
    const char* name;
    Action (*define)(CLI::App&);
    const char* summary;
    const char* example;
};

constexpr std::array commands{
#ifndef PRIORSCOPE_CORE_ONLY
    Command{"restore", defineRestore, "Restore a picture, or a folder of pictures.",
            "shaken.jpg sharp.png --task deblur --kernel shake.png"},
    Command{"degrade", defineDegrade, "Damage a clean picture, to test a restoration.",
            "clean.png holes.png --task inpaint --probability 0.7 --mask-out mask.png"},
    Command{"energy", defineEnergy, "Print a prior's energy of a picture.", "photo.png --sigma 25 --map energy.npy"},
    Command{"sample", defineSample, "Run Langevin chains on a prior, and write them as a grid.",
            "digits.png --prior mnist-mu1 --count 16 --animation digits.gif"},
    Command{"modes", defineModes, "Descend from noise to a prior's modes, and write them as a grid.",
            "modes.png --prior fashion-mu1 --size 64x64"},
    Command{"eigenimage", defineEigenimage, "Move a picture to the nearest eigenimage of a prior.",
            "photo.png eigen.png --prior natural-mu1"},
    Command{"landscape", defineLandscape, "Print a prior's energy along the path from pictures to noise.",
            "photo.png --noise gaussian --csv landscape.csv"},
    Command{"posterior", definePosterior, "Sample a restoration's posterior, for its mean and its uncertainty.",
            "noisy.png mean.png --deviation uncertainty.png"},
    Command{"evaluate", defineEvaluate, "Damage and restore clean pictures, and score the results.",
            "photos/ --task denoise --sigma 25 --csv scores.csv"},
    Command{"fit-lambda", defineFitLambda, "Find the lambda that restores your clean examples best.",
            "photos/ --task deblur --kernel shake.png --prior tv"},
    Command{"refine-depth", defineRefineDepth, "Remove a depth map's noise, and fill its holes.",
            "depth.png refined.png --guide colour.png"},
    Command{"refine-flow", defineRefineFlow, "Find the optical flow between two frames, and refine it.",
            "frame1.png frame2.png flow.flo --wheel flow.png"},
    Command{"demo", defineDemo, "Restore the sample, and write it before and after.", "before-and-after.png"},
    Command{"check-lessons", defineCheckLessons, "Run lessons, and check their claims in numbers.", "mine.yaml"},
    Command{"get-dataset", defineGetDataset, "Download a dataset to train on.", "mnist"},
#endif
    Command{"train", defineTrain, "Train a prior on clean pictures.",
            "fashion mine.safetensors --objective loss-augmented --mu 1 --blocks 2 --scales 2"},
    Command{"priors", definePriors, "List the priors that --prior can name.", "--json"},
    Command{"bench", defineBench, "Time the engine on this machine.", "--only tdv"},
};

int run(int argc, char** argv)
{
    CLI::App app("Restores pictures with learned energy priors.", "priorscope-cli");
    app.set_version_flag("--version", PRIORSCOPE_VERSION);
    app.require_subcommand(0, 1);
    app.footer("Example:\n  priorscope-cli restore noisy.jpg clean.png");
    bool json = false;
    std::map<const CLI::App*, Action> actions;
    for (const Command& command : commands) {
        CLI::App* parser = app.add_subcommand(command.name, command.summary);
        parser->footer(fmt::format("Example:\n  priorscope-cli {} {}", command.name, command.example));
        parser->add_flag("--json", json, "Print the result as one JSON object.");
        actions[parser] = command.define(*parser);
        offerToReplaceInput(*parser);
    }

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& helpOrVersion) {
        return app.exit(helpOrVersion);
    } catch (const CLI::ParseError& error) {
        throw UsageError("{}. Run with --help to see the options.", error.what());
    }
    if (app.get_subcommands().empty()) {
        std::cerr << app.help();
        return usageStatus;
    }

    requireDistinctFiles(*app.get_subcommands().front());
    const Report report = actions.at(app.get_subcommands().front())(stopOnInterrupt());
    if (!report.silent)
        std::cout << (json ? report.json.dump(-1, ' ', false, Json::error_handler_t::replace) : report.text) << '\n';
    return report.failed ? failureStatus : 0;
}

} // namespace
} // namespace priorscope::cli

int main(int argc, char** argv)
{
    using namespace priorscope;
    try {
        return cli::run(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "priorscope-cli: " << messageOf(error) << '\n';
        return dynamic_cast<const UsageError*>(&error) != nullptr ? cli::usageStatus : cli::failureStatus;
    }
}
