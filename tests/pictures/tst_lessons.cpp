#include "engine/lessons/formula.h"
#include "engine/lessons/lesson.h"
#include "tests/support/checks.h"

namespace priorscope::test {
namespace {

class ShippedLesson : public ::testing::TestWithParam<int> {};

TEST_P(ShippedLesson, ClaimsWhatItShows)
{
    const Syllabus syllabus = listLessons();
    const Lesson& lesson = syllabus.lessons.at(static_cast<std::size_t>(GetParam()));
    ASSERT_TRUE(lesson.file.filename().string().starts_with(std::to_string(GetParam() + 1)));
    for (const LessonPage& page : lesson.pages) {
        SCOPED_TRACE(page.title);
        EXPECT_FALSE(page.claims.empty() || page.question.empty() || page.controls.size() < 2);
        for (const Verdict& verdict : checkClaims(lesson, page))
            EXPECT_GT(verdict.greater, verdict.less) << verdict.says;
    }
}

INSTANTIATE_TEST_SUITE_P(All, ShippedLesson, ::testing::Range(0, 9));

const std::string validLesson = R"(version: 1
title: Mine
pages:
  - title: One
    text: |
      Fine, at \$5.
      Then $\frac{1}{2}$.
    experiment: svm
    settings:
      penalty: 2
    controls:
      - {setting: penalty, label: C, from: 1, to: 3}
    claims:
      - {says: It cannot be., greater: errors, than: 100}
)";

TEST(LessonFile, AMistakeIsNamedWithItsLine)
{
    const TemporaryFolder folder;
    for (const auto& [from, to, message] : {std::tuple{"\\frac", "\\frak", "mine.yaml, line 7: in a formula, \\frak"},
                                            {"{2}$", "{2}", "line 7: in a formula"},
                                            {"svm", "svn", "line 8: the experiment must be one of"},
                                            {"penalty: 2", "penalty: -2", "line 10: penalty is -2"},
                                            {"penalty: 2", "penality: 2", "line 10: There is no setting"},
                                            {"to: 3", "to: 0.5", "line 12: from must be less"},
                                            {"    settings:", "    setings:", "line 9: the key \"setings\""},
                                            {"label: C,", "label: [C,", "line 12"},
                                            {"version: 1", "version: 2", "line 1: it needs a newer"}}) {
        std::string text = validLesson;
        writeFileAtomically(folder / "mine.yaml", text.replace(text.find(from), std::strlen(from), to));
        EXPECT_ERROR(readLesson(folder / "mine.yaml"), message);
    }
}

TEST(LessonFile, AFalseClaimFails)
{
    const TemporaryFolder folder;
    writeFileAtomically(folder / "mine.yaml", "\xEF\xBB\xBF" + validLesson);
    const Lesson lesson = readLesson(folder / "mine.yaml");
    EXPECT_FALSE(checkClaims(lesson, lesson.pages.front()).front().holds());
}

TEST(LessonFile, FormulasAreTrees)
{
    const Formula formula = parseFormula("\\sum_{i=1}^N \\frac{a}{b}");
    ASSERT_EQ(formula.parts.size(), 2);
    EXPECT_EQ(formula.parts[0].parts.at(0).text, "∑");
    EXPECT_EQ(formula.parts[0].parts.at(2).parts.at(0).text, "𝑁");
    EXPECT_EQ(formula.parts[1].kind, Formula::Kind::Fraction);
    EXPECT_ERROR(parseFormula(std::string(1000, '{')), "nested too deeply");
}

} // namespace
} // namespace priorscope::test
