#include "json_test.h"
#include "toolinfo/input_name.h"

static const char *found_at(const cJSON *args, const char *name)
{
    struct text_list found = input_get(&arena, args, name);
    return text_list_join(&arena, &found, " ");
}

TEST(names_follow_the_grammar)
{
    static const char *const valid[] = {"a",   "a.b",  "a[]",   "a[][].b", "a[0]",   "a[99]",
                                        "a{}", "a{}=", "a{}.b", "a{}[]",   "a{}{}=", "{}",
                                        "a=",  "a b",  "a\\.b", "\"\".a"};
    static const char *const invalid[] = {"",
                                          ".a",
                                          "a.",
                                          "a..b",
                                          "[]",
                                          "a[",
                                          "a]",
                                          "a[x]",
                                          "a[01]",
                                          "a[100]",
                                          "a[-1]",
                                          "a[]b",
                                          "a{",
                                          "a{b}",
                                          "a{}.",
                                          "a{}b",
                                          "a{}=.b",
                                          "a[]=",
                                          "a.[]",
                                          "a\\",
                                          "a\\b",
                                          "\"\"a",
                                          "a[99999999999]",
                                          nullptr};
    for (size_t i = 0; i < COUNT_OF(valid); i++)
        if (!input_name_is_valid(valid[i]))
            fail_msg("refused %s", valid[i]);
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        if (input_name_is_valid(invalid[i]))
            fail_msg("accepted %s", invalid[i]);
    assert_false(input_name_is_valid(text_format(
        &arena, "a%s", text_replace(&arena, random_text("x", MAX_INPUT_STEPS), "x", "[]"))));
}

TEST(names_are_compared_by_whole_steps)
{
    assert_true(input_name_is_within("a.b", "a") && input_name_is_within("a{}=", "a{}"));
    assert_true(input_name_is_within("a", "a") && input_name_is_within("a", ""));
    assert_false(input_name_is_within("ab", "a") || input_name_is_within("a=", "a"));
    assert_true(input_names_match("a[].b[]", "a.b"));
    assert_false(input_names_match("a{}", "a"));
}

TEST(a_value_is_put_at_its_name)
{
    static const struct {
        const char *before, *name;
        int index;
        const char *after;
    } rows[] = {
        {"{'n':1}", "a.b", 0, "{'n':1,'a':{'b':'X'}}"},
        {"{'a':'old'}", "a[]", 0, "{'a':['X']}"},
        {"{'a':['old']}", "a", 1, "{'a':'X'}"},
        {"{'a':['p']}", "a[]", 1, "{'a':['p','X']}"},
        {"{'a':['p','q']}", "a[]", 0, "{'a':['X','q']}"},
        {"{'a':[{'b':'p','n':1}]}", "a[].b", 1, "{'a':[{'b':'p','n':1},{'b':'X','n':1}]}"},
        {"{'a':[['p','q']]}", "a[][]", 1, "{'a':[['p','q'],['X','q']]}"},
        {"{}", "a[1]", 0, "{'a':['hello','X']}"},
        {"{'a':[7,['p']]}", "a[1][]", 1, "{'a':[7,['p','X']]}"},
        {"{}", "m{}", 0, "{'m':{'X':'hello'}}"},
        {"{'m':{'p':{'n':1}}}", "m{}", 0, "{'m':{'X':{'n':1}}}"},
        {"{'m':{'p':7}}", "m{}", 1, "{'m':{'p':7,'X':7}}"},
        {"{'m':{'p':1,'X':2}}", "m{}", 0, "{'m':{'X':1,'p':2}}"},
        {"{'m':{'key2':'p'}}", "m{}=", 1, "{'m':{'key2':'p','key3':'X'}}"},
        {"{}", "m{}.path", 0, "{'m':{'key1':{'path':'X'}}}"},
        {"{}", "{}", 0, "{'X':'hello'}"},
        {"{}", "a\\.b.\"\"", 0, "{'a.b':{'':'X'}}"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        cJSON *args = json_of(rows[i].before);
        assert_true(input_set(&arena, args, rows[i].name, rows[i].index, "X"));
        assert_json(args, rows[i].after);
    }
}

TEST(a_mistake_changes_nothing)
{
    cJSON *args = json_of("{}");
    assert_false(input_set(&arena, args, "a.b[", 0, "X"));
    assert_false(input_set(&arena, args, "a[]", -1, "X"));
    assert_false(input_set_json(&arena, args, "a{}", 0, json_of("1")));
    assert_true(input_set_json(&arena, args, "a.b", 0, json_of("[3,true]")));
    assert_json(args, "{'a':{'b':[3,true]}}");
}

TEST(strings_are_found)
{
    const cJSON *args = json_of("{'a':[{'b':'p'},{'b':1},{'b':'q'}],'m':{'k.x':'r','l':'s'}}");
    static const struct text_pair rows[] = {{"a[].b", "p q"}, {"a[2].b", "q"}, {"m{}", "k.x l"},
                                            {"m{}=", "r s"},  {"a{}", ""},     {"m[]", ""},
                                            {"a", ""},        {"a[", ""}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(found_at(args, rows[i].name), rows[i].value);
}

static const char *random_name(void)
{
    static const char *const steps[] = {"[]", "[0]", "[2]", "{}"};
    const char *name = "";
    for (size_t left = 1 + random_below(5); left; left--)
        name =
            !*name || random_below(3) == 0
                ? input_name_of_member(&arena, name, random_text("aa.[]{}=\"\\", random_below(3)))
                : text_format(&arena, "%s%s", name, steps[random_below(COUNT_OF(steps))]);
    return text_ends_with(name, "{}") && random_below(2) ? text_format(&arena, "%s=", name) : name;
}

TEST(what_is_set_is_found_again)
{
    for (int round = 0; round < 300; round++) {
        cJSON *args = json_new_object(&arena);
        for (int i = 0; i < 8; i++) {
            const char *name = random_name(), *value = text_format(&arena, "../%d", i);
            assert_true(input_set(&arena, args, name, (int)random_below(3), value));
            struct text_list found = input_get(&arena, args, name);
            size_t times = 0;
            LIST_EACH (const char *, string, &found)
                times += text_equal(*string, value);
            assert_int_equal(times, 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_follow_the_grammar),
        cmocka_unit_test(names_are_compared_by_whole_steps),
        cmocka_unit_test(a_value_is_put_at_its_name),
        cmocka_unit_test(a_mistake_changes_nothing),
        cmocka_unit_test(strings_are_found),
        cmocka_unit_test(what_is_set_is_found_again),
    };
    return RUN_TESTS(tests);
}
