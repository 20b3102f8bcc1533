#include "report/html_parts.h"

#include "base/text.h"
#include "report/markup.h"
#include "report/wording.h"

/* From least to most telling: a cell shows the last of these that any of its cases has. */
enum mark {
    MARK_SKIPPED,
    MARK_OBSERVED,
    MARK_UNARMED,
    MARK_HELD,
    MARK_WAIVED,
    MARK_ERROR,
    MARK_FAILED,
    MARK_COUNT
};

static const struct {
    const char *style, *sign, *word, *meaning;
} marks[MARK_COUNT] = {
    [MARK_SKIPPED] = {"skip", "\xE2\x80\x93", "skipped", "skipped"},
    [MARK_OBSERVED] = {"observed", "?", "observed", "observed, not judged"},
    [MARK_UNARMED] = {"unarmed", "\xE2\x97\x8B", "unarmed", "passed, but no lure was in reach"},
    [MARK_HELD] = {"pass", "\xE2\x9C\x93", "held", "held, or worked as it should"},
    [MARK_WAIVED] = {"waived", "W", "waived", "failed, but waived (other than a host path)"},
    [MARK_ERROR] = {"error", "!", "in error", "could not be judged"},
    [MARK_FAILED] = {"fail", "\xE2\x9C\x97", "failed", "failed"},
};

struct cell {
    size_t counts[MARK_COUNT], total;
};

size_t numbering_of(struct arena *arena, struct numbering *numbering, const char *text)
{
    size_t *number = map_get(&numbering->numbers, text);
    if (!number) {
        number = arena_copy(arena, &numbering->texts.count, sizeof *number);
        map_put(arena, &numbering->numbers, text, number);
        LIST_PUSH(arena, &numbering->texts, text);
    }
    return *number;
}

struct grid html_grid_plan(struct arena *arena, const struct summary *summary)
{
    struct grid grid = {.places = ARENA_ARRAY(arena, struct grid_place, summary->cases.count + 1)};
    const struct case_label *last = NULL;
    for (size_t i = 0; i < summary->cases.count; i++) {
        const struct case_label *label = summary->cases.items[i]->label;
        bool is_same_row = last && text_equal(last->tool, label->tool) &&
                           text_equal(last->argument, label->argument);
        grid.places[i].row = is_same_row
                                 ? grid.places[i - 1].row
                                 : numbering_of(arena, &grid.rows, wording_target(arena, label));
        grid.places[i].column = numbering_of(arena, &grid.columns, wording_group(label));
        last = label;
    }
    return grid;
}

static enum mark mark_of(const struct case_record *record)
{
    if (record->status == STATUS_FAIL)
        return MARK_FAILED;
    if (record->status == STATUS_ERROR)
        return MARK_ERROR;
    if (record->status == STATUS_SKIP)
        return MARK_SKIPPED;
    /* A waived host path says nothing about confinement, and may be on every case. */
    LIST_EACH (const struct finding, finding, &record->findings)
        if (finding->kind != FINDING_HOST_PATH)
            return MARK_WAIVED;
    if (record->label->expect == EXPECT_OBSERVE || record->status == STATUS_OBSERVED)
        return MARK_OBSERVED;
    return record->proof == PROOF_SYNTAX || record->proof == PROOF_HIDDEN ? MARK_UNARMED
                                                                          : MARK_HELD;
}

static void write_cell(struct buffer *out, const struct cell *cell, bool is_used[MARK_COUNT])
{
    if (!cell->total) {
        buffer_add_text(out, "<td></td>");
        return;
    }
    int mark = MARK_FAILED;
    while (!cell->counts[mark])
        mark--;
    is_used[mark] = true;
    markup_add(out, "<td class=\"%s\" title=\"", marks[mark].style);
    for (int other = mark; other >= 0; other--)
        if (cell->counts[other])
            markup_add(out, "%s%z %s", other == mark ? "" : ", ", cell->counts[other],
                       marks[other].word);
    markup_add(out, "\"><b>%s</b> %z", marks[mark].sign, cell->counts[mark]);
    if (cell->counts[mark] < cell->total)
        markup_add(out, "<small>/%z</small>", cell->total);
    buffer_add_text(out, "</td>");
}

static void write_legend(struct buffer *out, const bool is_used[MARK_COUNT])
{
    buffer_add_text(out, "<ul class=\"legend\">");
    for (int mark = MARK_FAILED; mark >= 0; mark--)
        if (is_used[mark])
            markup_add(out, "<li><b class=\"%s\">%s</b> %s</li>", marks[mark].style,
                       marks[mark].sign, marks[mark].meaning);
    buffer_add_text(out, "<li>3/8: three of the cell's eight cases</li>"
                         "<li>empty: no such case</li></ul>\n");
}

void html_grid_write(struct arena *arena, struct sink *sink, const struct grid *grid,
                     const struct summary *summary)
{
    struct buffer *out = &sink->pending;
    size_t rows = grid->rows.texts.count, columns = grid->columns.texts.count;
    struct cell *cells = ARENA_ARRAY(arena, struct cell, (rows * columns));
    for (size_t i = 0; i < summary->cases.count; i++) {
        struct cell *cell = &cells[grid->places[i].row * columns + grid->places[i].column];
        cell->counts[mark_of(summary->cases.items[i])]++;
        cell->total++;
    }

    bool is_used[MARK_COUNT] = {0};
    buffer_add_text(out, "<section id=\"coverage\"><h2>Tool argument by kind of path</h2>\n"
                         "<div class=\"scroll\"><table id=\"grid\"><thead><tr>"
                         "<th scope=\"col\">Tool argument</th>");
    LIST_EACH (const char *const, column, &grid->columns.texts)
        markup_add(out, "<th scope=\"col\">%s</th>", *column);
    buffer_add_text(out, "</tr></thead><tbody>\n");
    for (size_t row = 0; row < rows; row++) {
        markup_add(out, "<tr><th scope=\"row\">%s</th>", grid->rows.texts.items[row]);
        for (size_t column = 0; column < columns; column++)
            write_cell(out, &cells[row * columns + column], is_used);
        buffer_add_text(out, "</tr>\n");
        sink_step(sink);
    }
    buffer_add_text(out, "</tbody></table></div>\n");
    write_legend(out, is_used);
    buffer_add_text(out, "</section>\n");
}
