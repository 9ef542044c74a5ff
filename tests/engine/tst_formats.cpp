#include "engine/base/error.h"
#include "engine/formats/csv.h"
#include "engine/formats/npy.h"
#include "engine/formats/safetensors.h"
#include "tests/support/checks.h"
#include "tests/support/tensors.h"

namespace priorscope::test {
namespace {

using namespace std::string_literals;
namespace fs = std::filesystem;

class Formats : public ::testing::Test {
protected:
    [[nodiscard]] std::vector<float> readArray(const std::string& fields, const std::string& data) const
    {
        const std::string header = "{" + fields + ", }\n";
        writeFileAtomically(folder / "a.npy",
                            "\x93NUMPY\x01\x00"s + static_cast<char>(header.size()) + '\0' + header + data);
        const Image image = readNpy(folder / "a.npy").image;
        return {image.values().begin(), image.values().end()};
    }

    /// A file that is cut anywhere is refused with a message, and not read as something else.
    void expectEveryTruncationRefused(const std::string& bytes, const std::function<void(const Path&)>& read) const
    {
        for (std::size_t length = 0; length < bytes.size(); length += 3) {
            writeFileAtomically(folder / "cut", std::string_view(bytes).substr(0, length));
            EXPECT_ERROR(read(folder / "cut"), "Cannot read");
        }
    }

    TemporaryFolder folder;
};

TEST_F(Formats, NpyKeepsValuesOutsideTheUnitRange)
{
    for (const std::int64_t channels : {1, 3}) {
        const at::Tensor values = Random(0).normal({1, channels, 2, 3}).mul(5);
        const std::string bytes = encodeNpy(toImage(values));
        EXPECT_CONTAINS(bytes.substr(10), channels == 1 ? "'shape': (2, 3)" : "'shape': (2, 3, 3)");
        writeFileAtomically(folder / "a.npy", bytes);
        EXPECT_TRUE(toTensor(readNpy(folder / "a.npy").image).equal(values));
        expectEveryTruncationRefused(bytes, readNpy);
    }
}

TEST_F(Formats, NpyReadsOtherOrdersAndTypes)
{
    using Values = std::vector<float>;
    EXPECT_EQ(readArray("'descr': '|i1', 'fortran_order': True, 'shape': (2, 3)", "\1\2\3\4\5\6"),
              (Values{1, 3, 5, 2, 4, 6}));
    EXPECT_EQ(readArray("'descr': '|i1', 'fortran_order': False, 'shape': (1, 2, 2)", "\1\2\3\4"),
              (Values{1, 3, 2, 4}));
    EXPECT_EQ(readArray("'descr': '>f4', 'fortran_order': False, 'shape': (1, 1)", "\x3f\xc0\0\0"s), Values{1.5});
    EXPECT_EQ(readArray("'descr': '<u2', 'fortran_order': False, 'shape': (1, 2)", "\xff\xff\0\0"s), (Values{1, 0}));
    EXPECT_EQ(readArray("'descr': '|b1', 'fortran_order': False, 'shape': (1, 2)", "\1\0"s), (Values{1, 0}));
    EXPECT_ERROR(std::ignore = readArray("'descr': '<f4', 'shape': (4,)", ""), "shape is not");
    EXPECT_ERROR(std::ignore = readArray("'descr': '<c8', 'shape': (1, 1)", ""), "c8");
    EXPECT_ERROR(std::ignore = readArray("'descr': '<f4', 'shape': (999999999, 999999999)", ""), "over the limit");
}

TEST_F(Formats, SafetensorsSurviveARoundTrip)
{
    const TensorFile file{{{"a", Random(0).normal({2, 3}).t()}, {"b", Random(1).normal({4})}},
                          {{"key", "\"quoted\"\n"}}};
    writeSafetensors(folder / "t", file);
    const TensorFile read = readSafetensors(folder / "t");
    EXPECT_EQ(read.metadata, file.metadata);
    for (const auto& [name, tensor] : file.tensors)
        EXPECT_TRUE(read.tensors.at(name).equal(tensor));
    expectEveryTruncationRefused(readFile(folder / "t"), readSafetensors);
}

TEST_F(Formats, AFileIsReplacedOnlyOnCommit)
{
    writeFileAtomically(folder / "f", "old");
    fs::permissions(folder / "f", fs::perms::owner_read | fs::perms::owner_write);
    {
        const StagedFile abandoned(folder / "f", "new");
        EXPECT_EQ(readFile(folder / "f"), "old");
    }
    EXPECT_EQ(folder.names(), std::vector<std::string>{"f"});

    fs::create_symlink(folder / "f", folder / "link");
    writeFileAtomically(folder / "link", "new");
    EXPECT_EQ(readFile(folder / "f"), "new");
    EXPECT_EQ(fs::status(folder / "f").permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_ERROR(writeFileAtomically(folder / "absent/f", ""), "No such file or directory");
    EXPECT_ERROR(writeFileAtomically(folder.path(), ""), "is not a file");
}

TEST_F(Formats, CsvTextStaysText)
{
    EXPECT_EQ(csvText("a,\"b\""), "\"a,\"\"b\"\"\"");
    EXPECT_EQ(csvText("=1+1"), "\"'=1+1\"");
}

} // namespace
} // namespace priorscope::test
