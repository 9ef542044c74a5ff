#include "engine/base/compute.h"
#include "engine/base/options_json.h"
#include "engine/base/unit_random.h"
#include "engine/restore/degrade.h"
#include "engine/restore/restore_options.h"
#include "engine/train/train_options.h"
#include "tests/support/checks.h"

#include <cmath>

namespace priorscope::test {
namespace {

TEST(Options, ASeedMeansTheSameWithEveryLibrary)
{
    std::mt19937_64 bits; // NOLINT(bugprone-random-generator-seed): the standard gives its 10,000th number
    bits.discard(9999);
    std::mt19937_64 same = bits;
    const double expected = std::ldexp(9'981'545'732'273'789'042.0, -64);
    EXPECT_EQ(unitRandom<double>(bits), expected);
    EXPECT_EQ(unitRandom<float>(same), static_cast<float>(expected));
}

TEST(Options, DefaultsAreValid)
{
    EXPECT_NO_THROW(validate(ComputeOptions()));
    EXPECT_NO_THROW(validate(DamageOptions()));
    EXPECT_NO_THROW(validate(RestoreOptions()));
    EXPECT_NO_THROW(validate(TrainOptions()));
}

TEST(Options, ARejectionGivesTheNameTheValueAndTheRule)
{
    EXPECT_ERROR(validate(DamageOptions{1.5}), "probability is 1.5, but must be from 0 to 0.99");
    EXPECT_ERROR(validate(DamageOptions{NAN}), "probability is nan");
}

TEST(Options, SurviveJson)
{
    const DamageOptions options{0.25, MissingPattern::Rows, true, BlurShape::Disc, 7, 1ULL << 60U};
    DamageOptions read;
    applyJson(Json::parse(optionsToJson(options).dump()), read);
    EXPECT_EQ(read, options);
}

TEST(Options, JsonOfTheWrongKindIsRefused)
{
    DamageOptions options;
    ComputeOptions compute;
    EXPECT_ERROR(applyJson({{"threads", 2.5}}, compute), "must be a whole number");
    EXPECT_ERROR(applyJson({{"threads", 1LL << 40U}}, compute), "must be a whole number");
    EXPECT_ERROR(applyJson({{"threads", 5e26}}, compute), "must be a whole number");
    EXPECT_THROW(std::ignore = SortedJson::parse("[-1]").get<std::vector<std::size_t>>(), Json::type_error);
    EXPECT_ERROR(applyJson({{"per-channel", "yes"}}, options), "must be a boolean");
    EXPECT_ERROR(applyJson({{"missing", "columns"}}, options), "one of: pixels, rows");
}

} // namespace
} // namespace priorscope::test
