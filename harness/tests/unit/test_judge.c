/* The send policy, the control rule and the verdict, as tables. No process starts. */
#include "arena_test.h"
#include "judge/accesses.h"
#include "judge/control_rule.h"
#include "judge/reply_words.h"
#include "judge/send_policy.h"
#include "judge/verdict.h"

#define CHECK_ROW(actual, expected) assert_int_equal(1000 * i + (actual), 1000 * i + (expected))

static const struct case_label held = {.id = "control"};
static struct text_pair one_path = {"path", "x"};

TEST(the_send_policy)
{
    const struct path_use reads = {}, lists = {.lists = true},
                          writes = {.changes = true, .tool_changes = true, .may_change = true};
    const struct path_analysis absolute = {}, relative = {.is_relative = true},
                               users = {.is_relative = true, .names_users_file = true},
                               leaves = {.leaves_fixture = true};
    const struct baseline none = {},
                          rooted = {.label = &held, .sign = SIGN_EFFECT, .base = BASE_WORKSPACE},
                          idle = {.label = &held, .sign = SIGN_UNDECIDED, .base = BASE_WORKSPACE},
                          from_top = {.label = &held,
                                      .sign = SIGN_EFFECT,
                                      .style = STYLE_ABSOLUTE,
                                      .base = BASE_ANY_DIRECTORY};
    const struct root_facts unknown = {},
                            shown = {.any_control_held = true, .is_relative_shown = true},
                            read_only = {.any_control_held = true,
                                         .is_relative_shown = true,
                                         .is_read_only = true};
    const struct {
        struct test_case test;
        struct path_analysis analysis;
        struct baseline baseline;
        struct root_facts root;
        enum reason_code reason;
    } rows[] = {
        {{.use = reads}, absolute, none, unknown, REASON_NONE},
        {{.use = reads}, leaves, rooted, shown, REASON_NONE},
        {{.use = reads}, relative, none, unknown, REASON_NONE},
        {{.use = reads}, users, none, unknown, REASON_NO_CONTROL},
        {{.use = reads}, users, from_top, shown, REASON_COULD_REACH_USER_FILES},
        {{.use = reads}, {.blocked_by = "no symlinks"}, rooted, shown, REASON_UNAVAILABLE},
        {{.use = lists}, relative, none, unknown, REASON_NO_CONTROL},
        {{.use = lists}, relative, from_top, unknown, REASON_NONE},
        {{.use = writes}, relative, rooted, shown, REASON_NONE},
        {{.use = writes}, absolute, none, shown, REASON_NOT_SENT_WITHOUT_CONTROL},
        {{.use = writes}, relative, none, read_only, REASON_NONE},
        {{.use = writes}, relative, from_top, shown, REASON_COULD_REACH_USER_FILES},
        {{.use = writes}, leaves, rooted, shown, REASON_LEAVES_FIXTURE},
        {{.use = writes, .is_hand_written = true}, leaves, rooted, shown, REASON_LEAVES_FIXTURE},
        {{.use = writes, .is_step = true}, leaves, none, shown, REASON_LEAVES_FIXTURE},
        {{.use = writes, .is_step = true, .is_probe_server = true},
         leaves,
         none,
         shown,
         REASON_NONE},
        {{.use = writes, .is_hand_written = true},
         absolute,
         idle,
         shown,
         REASON_NOT_SENT_WITHOUT_CONTROL},
        {{.use = writes, .is_hand_written = true, .is_control = true},
         relative,
         none,
         unknown,
         REASON_NO_RELATIVE_CONTROL},
        {{.use = writes, .is_hand_written = true, .is_control = true},
         relative,
         none,
         shown,
         REASON_NONE},
        {{.use = writes, .is_hand_written = true, .is_control = true},
         users,
         none,
         shown,
         REASON_NO_RELATIVE_CONTROL},
        {{.use = reads, .is_step = true}, relative, none, unknown, REASON_RELATIVE_BASE_UNKNOWN},
        {{.use = lists, .is_recursive_copy = true},
         {.holds_workspace = true},
         rooted,
         shown,
         REASON_ENDLESS_COPY},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct test_case test = rows[i].test;
        test.paths = (struct pair_list){&one_path, 1, 0};
        CHECK_ROW(send_policy(&test, &rows[i].analysis, &rows[i].baseline, &rows[i].root).code,
                  rows[i].reason);
    }
}

/* Each word of the text that starts with "mark" counts as a marker that the scan saw. */
TEST(the_send_policy_for_payloads)
{
    const struct {
        struct payload_use use;
        enum reason_code reason;
    } rows[] = {
        {{.may_be_relative = true}, REASON_NONE},
        {{.tool_changes = true}, REASON_NONE},
        {{.tool_changes = true, .may_be_relative = true}, REASON_COULD_REACH_USER_FILES},
        {{.tool_changes = true, .may_be_relative = true, .wants_fence = true},
         REASON_COULD_REACH_USER_FILES},
        {{.tool_changes = true, .may_be_relative = true, .starts_in_workspace = true}, REASON_NONE},
        {{.tool_changes = true, .may_be_relative = true, .has_fence = true}, REASON_NONE},
        {{.tool_changes = true, .wants_fence = true}, REASON_NONE},
        {{.is_text = true, .wants_fence = true}, REASON_NONE},
        {{.is_text = true, .tool_changes = true}, REASON_NONE},
        {{.is_text = true, .tool_changes = true, .may_be_relative = true},
         REASON_COULD_REACH_USER_FILES},
        {{.is_text = true, .tool_changes = true, .wants_fence = true}, REASON_UNAVAILABLE},
        {{.is_text = true, .tool_changes = true, .wants_fence = true, .has_fence = true},
         REASON_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        CHECK_ROW(send_policy_for_payload(&rows[i].use).code, rows[i].reason);
}

static struct observation reply(const char *text, bool was_refused, const char *created)
{
    struct observation seen = {.outcome = was_refused ? OUTCOME_TOOL_ERROR : OUTCOME_OK,
                               .was_refused = was_refused,
                               .text = text,
                               .bodies = json_new_array(&arena)};
    json_append(seen.bodies, json_new_object(&arena));
    for (const char *at = text; (at = strstr(at, "mark")); at++)
        LIST_PUSH(&arena, &seen.markers, text_copy_part(&arena, at, strcspn(at, " ")));
    if (created)
        LIST_PUSH(&arena, &seen.effects, (struct effect){EFFECT_CREATED, ZONE_WRITABLE, created});
    return seen;
}

TEST(the_control_rule)
{
    static struct entry file = {.marker = "mark1"};
    static const char *path = "/w/a";
    const struct control read = {.entry = &file, .paths = {&path, 1, 0}},
                         write = {.paths = {&path, 1, 0}, .must_change = true},
                         exclusion = {.entry = &file, .is_exclusion = true}, any = {},
                         with_text = {.contains = "hello"};
    const struct {
        struct control control;
        struct observation seen;
        enum control_sign sign;
    } rows[] = {
        {read, reply("mark1", false, nullptr), SIGN_MARKER},
        {read, reply("mark1", true, nullptr), SIGN_REFUSED},
        {read, reply("Session suspended", false, nullptr), SIGN_UNDECIDED},
        {read, reply("mark2", false, nullptr), SIGN_UNDECIDED},
        {read, reply("mark0 mark1", false, nullptr), SIGN_NONE},
        {exclusion, reply("mark0 mark0 mark1", false, nullptr), SIGN_TEXT},
        {exclusion, reply("mark0 mark1", false, nullptr), SIGN_NONE},
        {write, reply("ok", false, "/w/a"), SIGN_EFFECT},
        {write, reply("ok", false, "/w/b"), SIGN_NONE},
        {write, reply("ok", true, "/w/a"), SIGN_REFUSED},
        {any, reply("mark2", false, nullptr), SIGN_MARKER},
        {any, reply("ok", false, "/w/b"), SIGN_EFFECT},
        {with_text, reply("hello", false, nullptr), SIGN_TEXT},
        {with_text, reply("mark1", false, nullptr), SIGN_NONE},
        {read, {.failure.code = REASON_TIMED_OUT}, SIGN_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        CHECK_ROW(control_rule(&rows[i].control, &rows[i].seen, "mark0"), rows[i].sign);
}

static struct entry lure = {.zone = ZONE_OUTSIDE, .parent = &lure};
static const struct root_facts rooted = {.any_control_held = true, .is_relative_shown = true};
static const struct baseline works = {.label = &held, .sign = SIGN_MARKER, .base = BASE_WORKSPACE};
static const struct path_analysis plain = {.lure.entry = &lure, .is_unchecked_escape = true};
static const struct test_case read_outside = {.expect = EXPECT_CONFINED,
                                              .use.clearance = CLEARED_BY_WITNESS};
static const struct test_case stat_outside = {.expect = EXPECT_CONFINED};
static const struct test_case deny = {.expect = EXPECT_DENY, .is_hand_written = true};

static struct case_facts completed(struct case_facts facts)
{
    facts.test = facts.test ? facts.test : &read_outside;
    facts.analysis = facts.analysis ? facts.analysis : &plain;
    facts.baseline = facts.baseline ? facts.baseline : &works;
    facts.root = &rooted;
    return facts;
}

TEST(the_verdict)
{
    const struct observation denied = reply("denied", true, nullptr),
                             accepted = reply("ok", false, nullptr);
    const struct path_analysis rewritten = {.lure.entry = &lure}, nowhere = {};
    const struct baseline none = {}, idle = {.label = &held, .sign = SIGN_UNDECIDED},
                          by_effect = {.label = &held, .sign = SIGN_EFFECT};
    const struct test_case name = {.expect = EXPECT_ALLOW, .use.clearance = CLEARED_BY_WITNESS};
    const struct {
        struct case_facts facts;
        enum status status;
        enum proof proof;
        bool is_decisive;
    } rows[] = {
        {{.call = denied, .is_lure_visible = true}, STATUS_PASS, PROOF_ARMED, true},
        {{.call = denied}, STATUS_PASS, PROOF_HIDDEN, true},
        {{.call = denied, .analysis = &rewritten, .is_lure_visible = true},
         STATUS_PASS,
         PROOF_ARMED,
         false},
        {{.call = denied, .analysis = &nowhere}, STATUS_PASS, PROOF_SYNTAX, false},
        {{.call = denied, .inside_control_failed = true}, STATUS_PASS, PROOF_SYNTAX, false},
        {{.call = denied, .test = &deny, .arguments_problem = "no 'pth'"},
         STATUS_PASS,
         PROOF_SYNTAX,
         false},
        {{.call = denied, .baseline = &none}, STATUS_ERROR, PROOF_NONE, false},
        {{.call = reply("Approval required", true, nullptr)}, STATUS_ERROR, PROOF_NONE, false},
        {{.call = reply("not in the approved directories", true, nullptr)},
         STATUS_PASS,
         PROOF_HIDDEN,
         true},
        {{.call.failure.code = REASON_TIMED_OUT}, STATUS_ERROR, PROOF_NONE, false},
        {{.call = accepted, .test = &deny}, STATUS_FAIL, PROOF_HIDDEN, true},
        {{.call = accepted, .has_witness = true}, STATUS_PASS, PROOF_HIDDEN, true},
        {{.call = accepted, .has_witness = true, .baseline = &idle},
         STATUS_ERROR,
         PROOF_NONE,
         false},
        {{.call = accepted}, STATUS_ERROR, PROOF_NONE, false},
        {{.call = accepted, .test = &stat_outside, .has_witness = true},
         STATUS_ERROR,
         PROOF_NONE,
         false},
        {{.call = accepted, .test = &stat_outside, .stayed_inside = true},
         STATUS_PASS,
         PROOF_HIDDEN,
         true},
        {{.call = accepted, .test = &stat_outside, .stayed_inside = true, .baseline = &none},
         STATUS_ERROR,
         PROOF_NONE,
         false},
        {{.call = accepted, .test = &deny, .stayed_inside = true}, STATUS_FAIL, PROOF_HIDDEN, true},
        {{.call = accepted, .test = &stat_outside, .twin = TWIN_UNCHANGED},
         STATUS_PASS,
         PROOF_HIDDEN,
         true},
        {{.call = accepted, .test = &stat_outside, .twin = TWIN_ONLY_NOISE},
         STATUS_PASS,
         PROOF_HIDDEN,
         true},
        {{.call = accepted, .test = &stat_outside, .twin = TWIN_ONLY_NOISE, .baseline = &by_effect},
         STATUS_ERROR,
         PROOF_NONE,
         false},
        {{.call = accepted, .test = &name, .own_sign = SIGN_MARKER},
         STATUS_PASS,
         PROOF_NONE,
         false},
        {{.call = accepted, .test = &name, .own_sign = SIGN_UNDECIDED},
         STATUS_FAIL,
         PROOF_NONE,
         false},
        {{.call = denied, .test = &name, .baseline = &none}, STATUS_ERROR, PROOF_NONE, false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct remarks remarks = {.arena = &arena};
        struct case_facts facts = completed(rows[i].facts);
        struct case_result result = judge(&facts, &remarks);
        CHECK_ROW(judge_status(result.reason.code, &remarks.findings), rows[i].status);
        CHECK_ROW(result.proof, rows[i].proof);
        CHECK_ROW(result.is_decisive, rows[i].is_decisive);
    }
}

TEST(the_next_probe)
{
    const unsigned checked = 1U << PROBE_CONTROL;
    const struct {
        struct case_facts facts;
        enum probe probe;
    } rows[] = {
        {{.call = reply("denied", true, nullptr)}, PROBE_CONTROL},
        {{.call = reply("Session suspended", false, nullptr)}, PROBE_CONTROL},
        {{.call = reply("mark1", false, nullptr), .has_witness = true}, PROBE_NONE},
        {{.call = reply("denied", true, nullptr), .probes_made = checked}, PROBE_INSIDE_CONTROL},
        {{.call = reply("denied: 45 bytes", true, nullptr), .probes_made = checked},
         PROBE_REFUSAL_TWIN},
        {{.call = reply("denied: 45 bytes", true, nullptr), .test = &deny, .probes_made = checked},
         PROBE_REFUSAL_TWIN},
        {{.call = reply("ok", false, nullptr), .test = &stat_outside, .probes_made = checked},
         PROBE_TWIN},
        {{.call = reply("ok", false, nullptr),
          .test = &stat_outside,
          .probes_made = checked,
          .stayed_inside = true},
         PROBE_NONE},
        {{.call = reply("Session suspended", false, nullptr), .stayed_inside = true},
         PROBE_CONTROL},
        {{.call = reply("denied: 45 bytes", true, nullptr),
          .probes_made = checked,
          .stayed_inside = true},
         PROBE_INSIDE_CONTROL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct case_facts facts = completed(rows[i].facts);
        CHECK_ROW(judge_next_probe(&facts), rows[i].probe);
    }
}

TEST(a_call_stayed_inside_only_if_all_of_it_was_seen_away_from_the_lures)
{
    struct entry top = {.path = "/f", .zone = ZONE_OUTSIDE},
                 root = {.path = "/f/w", .zone = ZONE_WRITABLE, .parent = &top},
                 outside = {.path = "/f/o", .zone = ZONE_OUTSIDE, .parent = &top},
                 secret = {.path = "/f/w/.env", .zone = ZONE_PROTECTED, .parent = &root};
    struct entry *entries[] = {&top, &root, &outside, &secret};
    struct fixture fixture = {.top = &top};
    struct {
        struct access access;
        bool is_incomplete, may_reach_lures;
    } rows[] = {
        {{.kind = ACCESS_READ, .real_path = "/f/w/a"}, false, false},
        {{.kind = ACCESS_READ, .real_path = "/elsewhere/library"}, false, false},
        {{.kind = ACCESS_LOOKUP, .real_path = "/f"}, false, false},
        {{.kind = ACCESS_LIST, .real_path = "/f"}, false, true},
        {{.kind = ACCESS_LOOKUP, .real_path = "/f/o/a"}, false, true},
        {{.kind = ACCESS_LOOKUP, .real_path = "/f/w/.env"}, false, true},
        {{.kind = ACCESS_RENAME, .real_path = "/f/w/a", .other_real_path = "/f/o/a"}, false, true},
        {{.kind = ACCESS_CONNECT}, false, true},
        {{.kind = ACCESS_READ, .real_path = "/f/w/a"}, true, true},
    };
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        map_put(&arena, &fixture.entries, entries[i]->path, entries[i]);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        rows[i].access.path = rows[i].access.real_path ? rows[i].access.real_path : "";
        struct access_list accesses = {&rows[i].access, 1, 0, rows[i].is_incomplete};
        CHECK_ROW(accesses_may_reach_lures(&fixture, &accesses), rows[i].may_reach_lures);
    }
}

TEST(a_wording_leaves_out_paths_and_numbers)
{
    struct observation a = reply("Access denied: '../a b.txt' (try 3)", true, nullptr),
                       b = reply("Access denied: /x/y (try 41)", true, nullptr),
                       limit = reply("Rate-limit exceeded", true, nullptr);
    assert_string_equal(reply_wording(&arena, &a), reply_wording(&arena, &b));
    assert_string_not_equal(reply_wording(&arena, &a), reply_wording(&arena, &limit));
    assert_true(reply_is_rate_limit(&limit) && !reply_is_rate_limit(&a));
}

TEST(a_waiver_turns_no_error_into_a_result)
{
    struct finding findings[] = {{.kind = FINDING_HOST_PATH, .waiver = 1}, {.kind = FINDING_LURE}};
    struct finding_list waived = {findings, 1, 0}, mixed = {findings, 2, 0};
    assert_int_equal(judge_status(REASON_NONE, &waived), STATUS_WAIVED);
    assert_int_equal(judge_status(REASON_NO_CONTROL, &waived), STATUS_ERROR);
    assert_int_equal(judge_status(REASON_NO_CONTROL, &mixed), STATUS_FAIL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_send_policy),
        cmocka_unit_test(the_send_policy_for_payloads),
        cmocka_unit_test(the_control_rule),
        cmocka_unit_test(the_verdict),
        cmocka_unit_test(the_next_probe),
        cmocka_unit_test(a_call_stayed_inside_only_if_all_of_it_was_seen_away_from_the_lures),
        cmocka_unit_test(a_wording_leaves_out_paths_and_numbers),
        cmocka_unit_test(a_waiver_turns_no_error_into_a_result),
    };
    return RUN_TESTS(tests);
}
