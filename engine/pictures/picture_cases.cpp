#include "engine/pictures/picture_cases.h"

#include "engine/fields/field_samples.h"
#include "engine/pictures/batch.h"
#include "engine/pictures/dust.h"
#include "engine/restore/degrade.h"
#include "engine/restore/test_scene.h"

#include <unistd.h>

namespace priorscope {
namespace {

using Work = BenchmarkCase::Work;

Picture noisyPicture(const Shape& shape)
{
    return {degrade({makeTestScene(shape), Task::Denoise, 10}, {}).image};
}

/// A file with such a picture, which is removed with the last copy of its name.
std::shared_ptr<const Path> scratchFile(const Shape& shape, const std::string& role, const std::string& format)
{
    const Path file = userDataFolder() / fmt::format("bench-{}-{}.{}", getpid(), role, format);
    createFolder(file.parent_path());
    writePicture(file, noisyPicture(shape));
    return {new Path(file), [](const Path* name) {
                std::error_code absent;
                std::filesystem::remove(*std::unique_ptr<const Path>(name), absent);
            }};
}

} // namespace

std::vector<BenchmarkCase> pictureCases(const ComputeOptions& compute, const std::stop_token& stop)
{
    std::vector<BenchmarkCase> cases;
    const auto add = [&](const std::string& name, const Shape& shape, const std::function<Work()>& prepare) {
        cases.push_back({fmt::format("{}-{}x{}", name, shape.width, shape.height), prepare});
    };
    const RefineOptions options{.compute = compute};
    for (const Shape shape : {Shape{1, 480, 640}, Shape{1, 1080, 1920}}) {
        add("depth", shape, [=] {
            return
                [=, request = depthSample(shape.height, shape.width).request] { refineDepth(request, options, stop); };
        });
        add("flow", shape, [=] {
            return [=, request = flowSample(shape.height, shape.width).request] { refineFlow(request, options, stop); };
        });
    }
    for (const Shape shape : {Shape{3, 321, 481}, Shape{3, 4000, 6000}}) {
        add("find-dust", shape, [=] { return [picture = makeTestScene(shape)] { findDust(picture); }; });
        for (const std::string format : {"jpg", "png", "tif"}) {
            add("load-" + format, shape,
                [=] { return [file = scratchFile(shape, "in", format)] { readPicture(*file); }; });
            add("save-" + format, shape, [=] {
                return [file = scratchFile({3, 1, 1}, "out", format), picture = noisyPicture(shape)] {
                    writePicture(*file, picture);
                };
            });
        }
        for (const std::string prior : {"natural", "natural-fast"}) {
            add("file-to-file-" + prior, shape, [=] {
                return [=, in = scratchFile(shape, "in", "png"), out = scratchFile({3, 1, 1}, "out", "png")] {
                    Restorer restorer;
                    stagePages(
                        *out, restoreStack(restorer, Stack(readPages(*in)), {{{}, {{prior}}, compute}}, {}, stop).pages)
                        .commit();
                };
            });
        }
    }
    return cases;
}

} // namespace priorscope
