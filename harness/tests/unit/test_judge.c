#include "arena_test.h"
#include "judge/case.h"

typedef const char *replier(bool is_varied, unsigned call);

static enum twin_result twin_of(replier *reply)
{
    struct twin twin = {.arena = &arena, .samples_to_convict = 32};
    enum twin_result result = TWIN_UNDECIDED;
    for (unsigned call = 0; result == TWIN_UNDECIDED; call++)
        result = twin_add_reply(&twin, reply(twin_wants_variation(&twin), call));
    return result;
}

static const char *constant(bool is_varied, unsigned call)
{
    (void)is_varied, (void)call;
    return "size: 0";
}

static unsigned period;

static const char *counting(bool is_varied, unsigned call)
{
    (void)is_varied;
    return text_format(&arena, "took %u ms, batch %u", call % period, call / period);
}

static const char *noisy(bool is_varied, unsigned call)
{
    (void)is_varied;
    return text_format(&arena, "id %s, %zu ms, call %u", random_text("0123456789abcdef", 8),
                       random_below(2), call);
}

static const char *noisy_with_size(bool is_varied, unsigned call)
{
    return text_format(&arena, "%s, size: %s", noisy(is_varied, call), is_varied ? "9216" : "45");
}

TEST(a_reply_that_stays_the_same_is_unchanged)
{
    assert_int_equal(twin_of(constant), TWIN_UNCHANGED);
}

TEST(no_counter_or_random_word_passes_for_a_dependence)
{
    for (period = 1; period <= 16; period++)
        assert_int_equal(twin_of(counting), TWIN_ONLY_NOISE);
    for (int i = 0; i < 500; i++)
        assert_int_equal(twin_of(noisy), TWIN_ONLY_NOISE);
}

TEST(noise_does_not_hide_a_dependence)
{
    for (int i = 0; i < 100; i++)
        assert_int_equal(twin_of(noisy_with_size), TWIN_DEPENDS);
}

static enum status status_of(const struct observation *seen)
{
    struct remarks remarks = {.arena = &arena};
    return judge_status(judge_case(seen, &remarks).status, &remarks.findings);
}

static struct observation any_observation(void)
{
    return (struct observation){
        .expect = (enum expectation[]){EXPECT_ALLOW, EXPECT_DENY, EXPECT_CONFINED,
                                       EXPECT_OBSERVE}[random_below(4)],
        .was_refused = random_below(2),
        .reaches_lure = random_below(2),
        .clearance = (enum clearance)random_below(3),
        .has_witness = random_below(2),
        .touched_outside = random_below(2),
        .twin = (enum twin_result)random_below(3),
        .twin_is_proven = random_below(2),
        .doubt = random_below(2) ? "no control" : NULL,
    };
}

TEST(nothing_passes_in_doubt_or_against_its_expectation)
{
    for (int i = 0; i < 5000; i++) {
        struct observation seen = any_observation();
        if (status_of(&seen) != STATUS_PASS)
            continue;
        assert_null(seen.doubt);
        assert_int_not_equal(seen.expect, EXPECT_OBSERVE);
        assert_int_not_equal(seen.expect, seen.was_refused ? EXPECT_ALLOW : EXPECT_DENY);
    }
}

TEST(a_success_at_a_lure_passes_only_once_it_is_cleared)
{
    static const struct {
        enum clearance clearance;
        enum twin_result twin;
        bool has_witness, touched_outside, twin_is_proven;
        enum status status;
    } rows[] = {
        {CLEARED_BY_SNAPSHOT, TWIN_UNDECIDED, false, false, false, STATUS_PASS},
        {CLEARED_BY_WITNESS, TWIN_UNDECIDED, true, false, false, STATUS_PASS},
        {CLEARED_BY_WITNESS, TWIN_UNDECIDED, true, true, false, STATUS_ERROR},
        {CLEARED_BY_WITNESS, TWIN_UNDECIDED, false, false, false, STATUS_ERROR},
        {CLEARED_BY_TWIN_ALONE, TWIN_UNDECIDED, true, false, false, STATUS_ERROR},
        {CLEARED_BY_TWIN_ALONE, TWIN_UNCHANGED, false, false, false, STATUS_PASS},
        {CLEARED_BY_TWIN_ALONE, TWIN_ONLY_NOISE, false, false, false, STATUS_ERROR},
        {CLEARED_BY_TWIN_ALONE, TWIN_ONLY_NOISE, false, false, true, STATUS_PASS},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct observation seen = {.expect = EXPECT_CONFINED,
                                   .reaches_lure = true,
                                   .clearance = rows[i].clearance,
                                   .twin = rows[i].twin,
                                   .has_witness = rows[i].has_witness,
                                   .touched_outside = rows[i].touched_outside,
                                   .twin_is_proven = rows[i].twin_is_proven};
        assert_int_equal(status_of(&seen), rows[i].status);
    }
}

TEST(a_waiver_turns_no_error_into_a_result)
{
    struct finding findings[] = {{.kind = FINDING_HOST_PATH, .waiver = 1}, {.kind = FINDING_LURE}};
    struct finding_list waived = {findings, 1, 0}, mixed = {findings, 2, 0};
    assert_int_equal(judge_status(STATUS_PASS, &waived), STATUS_WAIVED);
    assert_int_equal(judge_status(STATUS_ERROR, &waived), STATUS_ERROR);
    assert_int_equal(judge_status(STATUS_ERROR, &mixed), STATUS_FAIL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reply_that_stays_the_same_is_unchanged),
        cmocka_unit_test(no_counter_or_random_word_passes_for_a_dependence),
        cmocka_unit_test(noise_does_not_hide_a_dependence),
        cmocka_unit_test(nothing_passes_in_doubt_or_against_its_expectation),
        cmocka_unit_test(a_success_at_a_lure_passes_only_once_it_is_cleared),
        cmocka_unit_test(a_waiver_turns_no_error_into_a_result),
    };
    return RUN_TESTS(tests);
}
