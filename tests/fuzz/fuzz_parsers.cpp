// libFuzzer's entry for each parser that Priorscope has of its own. PARSER names one, and SEEDS the folder that gets a
// valid file to start from. Anything but a result or an Error is a fault.

#include "engine/formats/flo.h"
#include "engine/formats/idx.h"
#include "engine/formats/netpbm.h"
#include "engine/formats/number_table.h"
#include "engine/formats/pfm.h"
#include "engine/formats/pth.h"
#include "engine/formats/text.h"
#include "engine/restore/test_scene.h"
#include "engine/workspace/restore_setup.h"

#include <ATen/Functions.h>

#include <fstream>

namespace priorscope::test {
namespace {

using namespace std::string_literals;

struct Parser {
    std::function<void(const Path&)> writeSeed;
    std::function<void(const Path&)> read;
};

auto writing(const std::string& bytes)
{
    return [bytes](const Path& file) { writeFileAtomically(file, bytes); };
}

/// {"w": a tensor of two floats}, in the format before the zip archive.
std::string smallCheckpoint()
{
    return "\x80\x02\x8a\x01\x00.\x80\x02M\xe9\x03.\x80\x02}.\x80\x02}q\x00(U\x01wctorch._utils\n_rebuild_tensor_v2\n"s
           + "((U\x07storagectorch\nFloatStorage\nU\x01kU\x03"
             "cpuK\x02NtQK\x00K\x02\x85K\x01\x85\x89tRU\x01nG\x3f\xf0\0\0\0\0\0\0u."s
           + "\x80\x02]U\x01ka.\x02\0\0\0\0\0\0\0\0\0\x80\x3f\0\0\0\x40"s;
}

void writeWorkspace(const Path& file)
{
    const ScratchFolder folder;
    writePicture(folder / "a.npy", {makeTestScene({1, 2, 2})});
    const Observation kind{.image = {}, .mask = {{1, 2, 2}, {0, 1, 0, 0}}, .kernel = {{1, 1, 1}, {1}}};
    Workspace workspace;
    RestoreSetup{Input::of(folder / "a.npy"), {false, kind}, {{"tv"}}}.storeIn(workspace);
    workspace.write(file);
}

void readWorkspace(const Path& file)
{
    const Workspace workspace = Workspace::read(file);
    explainedFor(file, [&] { return RestoreSetup::load(workspace, {}); });
}

std::string fromEnvironment(const char* name)
{
    const char* value = std::getenv(name); // NOLINT(concurrency-mt-unsafe): nothing sets the environment
    return value != nullptr ? value : throw Error("Set {}.", name);
}

const Parser& chosenParser()
{
    static const Parser parser =
        std::map<std::string, Parser>{
            {"safetensors",
             {[](const Path& file) { writeSafetensors(file, {{{"w", at::ones({2, 2})}}, {{"k", "v"}}}); },
              readSafetensors}},
            {"pth", {writing(smallCheckpoint()), readPth}},
            {"npy", {writing(encodeNpy(makeTestScene({3, 2, 2}))), readNpy}},
            {"flo", {writing(encodeFlo(makeTestScene({2, 2, 2}))), readFlo}},
            {"pfm", {writing(encodePfm(makeTestScene({3, 2, 2}))), readPfm}},
            {"netpbm", {writing("P2 # grey\n2 1 300\n7 299\n"), readNetpbm}},
            {"idx",
             {writing("\0\0\x08\x03\0\0\0\x01\0\0\0\x02\0\0\0\x02wxyz"s),
              [](const Path& file) { std::ignore = IdxFile(file).picture(0); }}},
            {"table",
             {writing("\"0,5\";1e-3\r\n2;3\r\n"), [](const Path& file) { parseNumberTable(readText(file), "table"); }}},
            {"workspace", {writeWorkspace, readWorkspace}},
        }
            .at(fromEnvironment("PARSER"));
    return parser;
}

} // namespace
} // namespace priorscope::test

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/)
{
    using namespace priorscope::test;
    const priorscope::Path seed = priorscope::Path(fromEnvironment("SEEDS")) / "valid";
    chosenParser().writeSeed(seed);
    chosenParser().read(seed);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    static const priorscope::ScratchFolder folder;
    std::ofstream(folder / "input", std::ios::binary) << std::string_view(data, size);
    try {
        priorscope::test::chosenParser().read(folder / "input");
    } catch (const priorscope::Error&) {
        return 0;
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)
