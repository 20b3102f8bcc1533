#include "arena_test.h"
#include "matrix/placeholders.h"

static const char *filled(const char *text)
{
    struct text_pair pairs[] = {{"a", "1"}, {"loop", "{a}"}, {"root:x", "2"}, {"empty", ""}};
    return placeholders_fill(&arena, text, &(struct pair_list){pairs, COUNT_OF(pairs), 0});
}

TEST(known_placeholders_are_filled_once)
{
    assert_string_equal(filled("{a}{a}/{root:x}{empty}"), "11/2");
    assert_string_equal(filled("{loop}"), "{a}");
    assert_string_equal(filled("{\"k\":{a}}"), "{\"k\":1}");
}

TEST(doubled_braces_stand_for_braces)
{
    assert_string_equal(filled("{{a}} {a} {{other}}"), "{a} 1 {other}");
}

TEST(other_braces_are_ordinary_text)
{
    static const char *const texts[] = {"{a,b}", "${a}", "{",     "{a",
                                        "{a:",   "{}",   "{ a }", "{other}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_ptr_equal(filled(texts[i]), texts[i]);
}

TEST(names_are_listed_in_order)
{
    struct text_list names = placeholders_in(&arena, "{b} {{c}} ${d} {reply:/x/0} {e,f} {b}");
    assert_string_equal(text_list_join(&arena, &names, " "), "b reply:/x/0 b");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_placeholders_are_filled_once),
        cmocka_unit_test(doubled_braces_stand_for_braces),
        cmocka_unit_test(other_braces_are_ordinary_text),
        cmocka_unit_test(names_are_listed_in_order),
    };
    return RUN_TESTS(tests);
}
