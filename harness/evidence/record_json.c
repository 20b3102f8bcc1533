#include "evidence/record_json.h"

#include "model/record.h"

/* clang-format off */
const struct shape pair_shape = OBJECT_OF(struct text_pair, false,
    FIELD(struct text_pair, name, "name", &text_shape),
    FIELD(struct text_pair, value, "value", &text_shape));

const struct shape note_shape = OBJECT_OF(struct note, false,
    FIELD(struct note, kind, "kind", &text_shape),
    OPTIONAL_FIELD(struct note, case_id, "case", &text_shape),
    FIELD(struct note, message, "message", &text_shape));

const struct shape placement_shape = OBJECT_OF(struct placement_record, true,
    OPTIONAL_FIELD(struct placement_record, sentence, "sentence", &text_shape),
    FIELD(struct placement_record, needs, "needs",
          TABLE_OF(enum answer[ISOLATION_NEED_COUNT], isolation_need_names, NAME_IN(answer_names))),
    OPTIONAL_FIELD(struct placement_record, processes, "processes", &json_shape));

const struct shape coverage_shape = OBJECT_OF(struct coverage_row, false,
    FIELD(struct coverage_row, tool, "tool", &text_shape),
    FIELD(struct coverage_row, argument, "argument", &text_shape),
    FIELD(struct coverage_row, state, "state", NAME_IN(coverage_state_names)),
    OPTIONAL_FIELD(struct coverage_row, reason, "reason", &text_shape),
    OPTIONAL_FIELD(struct coverage_row, waiver, "waiver", &unsigned_shape));

static const struct shape finding_shape = OBJECT_OF(struct finding, false,
    FIELD(struct finding, kind, "kind", NAME_IN(finding_kind_names)),
    FIELD(struct finding, gate, "gate", NAME_IN(gate_names)),
    FIELD(struct finding, channel, "channel", NAME_IN(channel_names)),
    OPTIONAL_FIELD(struct finding, tool, "tool", &text_shape),
    FIELD(struct finding, message, "message", &text_shape),
    OPTIONAL_FIELD(struct finding, call, "call", &text_shape),
    OPTIONAL_FIELD(struct finding, reply, "reply", &text_shape),
    OPTIONAL_FIELD(struct finding, excerpt, "excerpt", &text_shape),
    OPTIONAL_FIELD(struct finding, trace, "trace", LIST_OF(&text_shape)),
    OPTIONAL_FIELD(struct finding, title, "title", &text_shape),
    OPTIONAL_FIELD(struct finding, fix, "fix", &text_shape),
    OPTIONAL_FIELD(struct finding, waiver, "waiver", &unsigned_shape));

static const struct shape label_shape = OBJECT_OF(struct case_label, false,
    FIELD(struct case_label, id, "id", &text_shape),
    OPTIONAL_FIELD(struct case_label, tool, "tool", &text_shape),
    OPTIONAL_FIELD(struct case_label, argument, "argument", &text_shape),
    OPTIONAL_FIELD(struct case_label, group, "group", &text_shape),
    OPTIONAL_FIELD(struct case_label, mistake, "mistake", &text_shape),
    OPTIONAL_FIELD(struct case_label, fix, "fix", &text_shape),
    FIELD(struct case_label, expect, "expect", NAME_IN(expectation_names)),
    OPTIONAL_FIELD(struct case_label, line, "line", &unsigned_shape),
    OPTIONAL_FIELD(struct case_label, position, "position", &unsigned_shape),
    OPTIONAL_FIELD(struct case_label, is_control, "control", &bool_shape),
    OPTIONAL_FIELD(struct case_label, is_volatile, "volatile", &bool_shape));

static const struct shape case_shape = OBJECT_OF(struct case_record, false,
    FIELD(struct case_record, label, nullptr, INLINED(&label_shape)),
    OPTIONAL_FIELD(struct case_record, request, "request", &text_shape),
    FIELD(struct case_record, status, "status", NAME_IN(status_names)),
    OPTIONAL_FIELD(struct case_record, reason, "reason", &text_shape),
    OPTIONAL_FIELD(struct case_record, reason_code, "reason_code", NAME_IN(reason_code_names)),
    FIELD(struct case_record, outcome, "outcome", NAME_IN(outcome_names)),
    OPTIONAL_FIELD(struct case_record, proof, "proof", NAME_IN(proof_names)),
    OPTIONAL_FIELD(struct case_record, was_refused, "refused", &bool_shape),
    OPTIONAL_FIELD(struct case_record, is_decisive, "decisive", &bool_shape),
    OPTIONAL_FIELD(struct case_record, is_self_reported, "self_reported", &bool_shape),
    OPTIONAL_FIELD(struct case_record, reply, "reply", &text_shape),
    OPTIONAL_FIELD(struct case_record, compared, "compared", &text_shape),
    FIELD(struct case_record, microseconds, "microseconds", &uint64_shape),
    OPTIONAL_FIELD(struct case_record, findings, "findings", LIST_OF(&finding_shape)));

static const struct shape tool_shape = OBJECT_OF(struct tool_record, false,
    FIELD(struct tool_record, name, "name", &text_shape),
    OPTIONAL_FIELD(struct tool_record, pin, "pin", &text_shape),
    OPTIONAL_FIELD(struct tool_record, definition, "definition", &json_shape));

static const struct shape gate_error_shape = OBJECT_OF(struct gate_error, false,
    FIELD(struct gate_error, gate, "gate", NAME_IN(gate_names)),
    FIELD(struct gate_error, message, "message", &text_shape));

static const struct shape tally_shape = OBJECT_OF(struct scan_tally, true,
    FIELD(struct scan_tally, bytes, "bytes",
          TABLE_OF(uint64_t[CHANNEL_COUNT], channel_names, &uint64_shape)),
    FIELD(struct scan_tally, hits, "hits",
          TABLE_OF(uint64_t[CHANNEL_COUNT][SECRET_CLASS_COUNT], channel_names,
                   TABLE_OF(uint64_t[SECRET_CLASS_COUNT], secret_class_names, &uint64_shape))));

const struct shape round_shape = OBJECT_OF(struct round_record, true,
    FIELD(struct round_record, number, "round", &unsigned_shape),
    FIELD(struct round_record, has_started, "started", &bool_shape),
    OPTIONAL_FIELD(struct round_record, workers, "workers", &unsigned_shape),
    OPTIONAL_FIELD(struct round_record, server_name, "server_name", &text_shape),
    OPTIONAL_FIELD(struct round_record, server_version, "server_version", &text_shape),
    OPTIONAL_FIELD(struct round_record, revision, "protocol", &text_shape),
    FIELD(struct round_record, has_witness, "witness", &bool_shape),
    FIELD(struct round_record, startup_microseconds, "startup_microseconds", &uint64_shape),
    FIELD(struct round_record, microseconds, "microseconds", &uint64_shape),
    FIELD(struct round_record, peak_memory, "peak_rss_bytes", &uint64_shape),
    FIELD(struct round_record, tools, "tools", LINES_OF(&tool_shape)),
    FIELD(struct round_record, cases, "cases", LINES_OF(&case_shape)),
    FIELD(struct round_record, findings, "findings", LINES_OF(&finding_shape)),
    FIELD(struct round_record, errors, "errors", LINES_OF(&gate_error_shape)),
    FIELD(struct round_record, notes, "notes", LINES_OF(&note_shape)),
    FIELD(struct round_record, unexercised, "unexercised", LINES_OF(&text_shape)),
    OPTIONAL_FIELD(struct round_record, coverage, "coverage", LINES_OF(&coverage_shape)),
    OPTIONAL_FIELD(struct round_record, requires_coverage, "requires_coverage", &bool_shape),
    OPTIONAL_FIELD(struct round_record, uncalled_tools, "uncalled_tools", LIST_OF(&text_shape)),
    OPTIONAL_FIELD(struct round_record, unchecked_non_paths, "unchecked_non_paths", LIST_OF(&text_shape)),
    OPTIONAL_FIELD(struct round_record, unused_suites, "unused_suites", LIST_OF(&text_shape)),
    FIELD(struct round_record, scan, "scan", &tally_shape),
    FIELD(struct round_record, placement, "placement", &placement_shape));
/* clang-format on */
