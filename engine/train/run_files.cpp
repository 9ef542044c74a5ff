#include "engine/formats/text.h"
#include "engine/priors/filter_pictures.h"
#include "engine/train/run_encoding.h"

namespace priorscope {
namespace {

constexpr int runVersion = 1;

} // namespace

Path checkpointPath(const Path& output)
{
    return Path(output).replace_extension(".checkpoint.safetensors");
}

Path snapshotPath(const Path& folder, const Path& output, int step)
{
    return folder / fmt::format("{}-step-{}.safetensors", output.stem().string(), step);
}

void writeRunFile(const Path& path, const PriorFile& prior, const std::optional<RunContents>& contents)
{
    TensorFile file = prior.encode();
    if (contents) {
        Json details = contents->details;
        details["version"] = runVersion;
        file.metadata[runKey] = details.dump();
        file.tensors.insert(contents->tensors.begin(), contents->tensors.end());
    }
    for (const auto& [name, tensor] : file.tensors) {
        if (!tensor.isfinite().all().item<bool>())
            throw Error("Training diverged, so {} was not written. Start again with a lower learning-rate.",
                        path.string());
    }
    writeSafetensors(path, file);
}

RunFile readRunFile(const Path& path)
{
    TensorFile file = readSafetensors(path);
    RunFile run{PriorFile::decode(file, path), {file.tensors, parseJsonOrNull(file.metadata[runKey])}};
    const Json& details = run.contents.details;
    if (!details.is_object() || !details.contains("history"))
        throw Error("{} is not a checkpoint. Move it away to start again.", path.string());
    if (details.value("version", 0) > runVersion)
        throw Error("{} was written by a newer Priorscope. Use that one.", path.string());
    return run;
}

StoredRun readStoredRun(const Path& file)
{
    RunFile run = readRunFile(file);
    const auto imagesOf = [&](const char* name) {
        const at::Tensor& batch = run.contents.tensors[name];
        return batch.defined() && batch.dim() == 4 ? toImages(batch) : std::vector<Image>();
    };
    return {{run.contents.details.value("step", 0), imagesOf("originals"), imagesOf("samples"),
             filterPictures(run.prior.weights.firstFilters(), 1), file},
            historyFromJson(run.contents.details["history"])};
}

void exportPrior(const Path& file, const Path& destination)
{
    writeRunFile(destination, readPrior(file));
}

} // namespace priorscope
