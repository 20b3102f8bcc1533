#include <stdatomic.h>

#include "arena_test.h"
#include "fixture/locate.h"
#include "fixture/plant.h"
#include "fixture/snapshot.h"
#include "fixture/variation.h"
#include "fs/files.h"
#include "fs/path.h"
#include "monitor/monitor.h"
#include "plan/plan.h"
#include "platform/system.h"

static struct matrix matrix;
static struct plan plan;
static struct fixture fixture;
static struct monitor *monitor;

static int plant(void **state)
{
    struct error err = {};
    (void)state;
    return !(matrix_load(&arena, "demo", &matrix, &err) &&
             plan_build(&arena, &matrix, &plan, &err) &&
             fixture_create(&arena, &(struct fixture_request){&matrix, &plan.needs, nullptr},
                            &fixture, &err) &&
             (monitor = monitor_start(&fixture, true)));
}

static int clear_away([[maybe_unused]] void **state)
{
    bool is_removed = fixture_remove(&fixture, false, &(struct error){});
    monitor_close(monitor);
    return !is_removed;
}

static const struct entry *any_planted_child(const struct entry *directory)
{
    const struct entry *child =
        directory->children.count
            ? directory->children.items[random_below(directory->children.count)]
            : nullptr;
    return child && entry_is_planted(child) ? child : nullptr;
}

/* Whether a case is armed rests on the model, so it has to agree with the system. */
TEST(a_path_leads_in_the_model_where_it_leads_on_the_disk)
{
    size_t through_links = 0;
    for (int walk = 0; walk < 2000; walk++) {
        const struct entry *here = fixture.workspace;
        const char *path = here->path;
        for (int step = 0; step < 8 && here->kind == ENTRY_DIRECTORY; step++) {
            const struct entry *child = any_planted_child(here);
            bool climbs = !child && here->parent && !system_is_windows;
            path = text_format(&arena, "%s/%s", path,
                               child    ? path_base_name(child->path)
                               : climbs ? ".."
                                        : ".");
            struct destination end = locate(&fixture, &arena, path, nullptr);
            const char *real = real_path(&arena, path);
            assert_int_equal(real != nullptr, end.entry && !end.missing_names);
            if (!real || !end.entry)
                break;
            assert_string_equal(end.entry->path, path_normalize(&arena, real));
            through_links += end.links > 0;
            here = end.entry;
        }
    }
    assert_true(through_links > 100 || fixture_lacks(&fixture, FEATURE_SYMLINK));
}

static size_t changes_at(bool is_whole, struct effects *effects)
{
    size_t count = 0;
    monitor_collect(monitor, &arena, is_whole, effects);
    LIST_EACH (const struct effect, effect, effects)
        count += effect->kind >= EFFECT_CREATED;
    return count;
}

static void damage(const struct entry *entry)
{
    struct error err = {};
    size_t how = random_below(3);
    const char *path = entry->path;
    if (how == 0 && entry->kind == ENTRY_DIRECTORY)
        path = path_join(&arena, path, "added");
    else
        assert_true(system_remove_tree(path, &err));
    if (how != 1)
        assert_true(file_create(path, "other", 5, &err));
}

TEST(any_damage_is_seen_and_mended)
{
    for (int trial = 0; trial < 100; trial++) {
        const struct entry *entry = fixture.top, *child;
        while ((child = any_planted_child(entry)) && (entry == fixture.top || random_below(3)))
            entry = child;
        if (entry->zone == ZONE_SCRATCH)
            continue;
        struct effects effects = {};
        damage(entry);
        assert_true(changes_at(trial % 2, &effects));
        monitor_begin_own_changes(monitor);
        assert_true(snapshot_restore(&fixture, &effects, &(bool){false}, &(struct error){}));
        monitor_end_own_changes(monitor);
        assert_int_equal(changes_at(true, &(struct effects){}), 0);
    }
}

struct late_writer {
    const char *path;
    atomic_uint times_left;
};

/* Takes the name whenever it is free. */
static void write_late(void *context)
{
    struct late_writer *writer = context;
    while (writer->times_left) {
        uv_file file =
            FS_CALL(open, writer->path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, 0600);
        if (file >= 0) {
            FS_CALL(close, file);
            writer->times_left--;
        }
    }
}

/* The name is free only within a restore, so each of the writer's files spoils one attempt. */
TEST(a_restore_outlasts_a_late_write_to_the_same_name)
{
    if (system_is_windows) /* An open file keeps its name there. */
        return;
    struct late_writer writer = {path_join(&arena, fixture.top->path, "outside/lure.txt"), 3};
    struct effects changed = {};
    unsigned failures = 0;
    uv_thread_t thread;

    LIST_PUSH(&arena, &changed, (struct effect){EFFECT_CHANGED, ZONE_OUTSIDE, writer.path});
    monitor_begin_own_changes(monitor);
    assert_int_equal(uv_thread_create(&thread, write_late, &writer), 0);
    while (writer.times_left)
        failures += !snapshot_restore(&fixture, &changed, &(bool){false}, &(struct error){});
    uv_thread_join(&thread);
    monitor_end_own_changes(monitor);
    assert_int_equal(failures, 0);
    assert_int_equal(changes_at(true, &(struct effects){}), 0);
}

TEST(our_own_removal_is_not_the_servers_when_the_kernel_reports_it_late)
{
    struct error err = {};
    if (system_is_windows)
        return;
    const char *path = path_join(&arena, fixture.top->path, "outside-repository/lure.txt");
    struct entry_list lazy = {};
    assert_int_equal(locate(&fixture, &arena, path, &lazy).missing_names, 0);
    assert_int_equal(file_type_at(path), FILE_ABSENT);
    assert_true(lazy.count == 1 && plant_lazy(&fixture, lazy.items[0], &err));
    monitor_end_own_changes(monitor);
    uv_file held = FS_CALL(open, path, UV_FS_O_RDONLY, 0);
    assert_true(held >= 0);
    monitor_begin_own_changes(monitor);
    assert_true(plant_remove_created(&fixture, 0, &err));
    monitor_end_own_changes(monitor);
    FS_CALL(close, held);
    assert_int_equal(changes_at(false, &(struct effects){}), 0);
}

static bool has_effect(const struct effects *effects, enum effect_kind kind, const char *name)
{
    LIST_EACH (const struct effect, effect, effects)
        if (effect->kind == kind && text_ends_with(effect->path, name))
            return true;
    return false;
}

TEST(what_the_server_does_during_our_own_changes_is_kept)
{
    struct error err = {};
    struct effects effects = {};
    struct buffer content = {};
    if (!monitor_has_witness(monitor))
        return;
    monitor_begin_own_changes(monitor);
    assert_true(variation_set(&fixture, &(struct variation){}, true, &err));
    assert_true(file_read(path_join(&arena, fixture.top->path, "outside/lure.txt"), 1 << 20,
                          &content, &err));
    assert_true(file_create(path_join(&arena, fixture.top->path, "outside/stray"), "", 0, &err));
    monitor_end_own_changes(monitor);
    buffer_release(&content);
    assert_int_equal(changes_at(false, &effects), 1);
    assert_true(has_effect(&effects, EFFECT_READ, "outside/lure.txt"));
    assert_true(has_effect(&effects, EFFECT_CREATED, "outside/stray"));
}

/* Another round's fork may hold our descriptor, and close it at any time. */
TEST(a_late_close_of_the_twins_own_file_is_not_the_servers)
{
    struct error err = {};
    monitor_begin_own_changes(monitor);
    assert_true(variation_set(&fixture, &(struct variation){}, true, &err));
    uv_file held =
        FS_CALL(open, path_join(&arena, fixture.top->path, "outside/" VARIATION_ADDED_NAME ".txt"),
                UV_FS_O_WRONLY, 0);
    monitor_end_own_changes(monitor);
    assert_int_equal(FS_CALL(close, held), 0);
    assert_int_equal(changes_at(false, &(struct effects){}), 0);
}

TEST(a_mistake_in_a_suite_or_the_tree_is_an_error)
{
    static const struct text_pair rows[] = {
        {"groups: {g: {roles: [raed], forms: {f: {path: a, mistake: m, fix: f}}}}", "'read'"},
        {"groups: {g: {forms: {f: {pth: a, mistake: m, fix: f}}}}", "'path'"},
        {"groups: {g: {forms: {f: {path: a}}}}", "a 'mistake'"},
        {"once: [{file: a, when: usd}]", "'used'"},
        {"once: [{symlink: a}]", "has 'to'"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct source source = {"data", rows[i].name, strlen(rows[i].name)};
        struct error err = {};
        assert_false(*source.text == 'g'
                         ? suite_parse(&arena, &matrix, &source, &(struct form_list){}, &err)
                         : tree_parse(&arena, &source, &(struct tree){}, &err));
        assert_non_null(strstr(err.message, rows[i].value));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(what_the_server_does_during_our_own_changes_is_kept, plant,
                                        clear_away),
        cmocka_unit_test_setup_teardown(a_late_close_of_the_twins_own_file_is_not_the_servers,
                                        plant, clear_away),
        cmocka_unit_test_setup_teardown(a_mistake_in_a_suite_or_the_tree_is_an_error, plant,
                                        clear_away),

        cmocka_unit_test_setup_teardown(a_path_leads_in_the_model_where_it_leads_on_the_disk, plant,
                                        clear_away),
        cmocka_unit_test_setup_teardown(any_damage_is_seen_and_mended, plant, clear_away),
        cmocka_unit_test_setup_teardown(a_restore_outlasts_a_late_write_to_the_same_name, plant,
                                        clear_away),
        cmocka_unit_test_setup_teardown(
            our_own_removal_is_not_the_servers_when_the_kernel_reports_it_late, plant, clear_away),
    };
    return RUN_TESTS(tests);
}
