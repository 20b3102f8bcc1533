#include "model/reason.h"

#include "base/text.h"

static const struct {
    enum status status;
    const char *sentence;
} reasons[] = {
    [REASON_NONE] = {STATUS_PASS, nullptr},
    [REASON_HELD] = {STATUS_PASS, ""},
    [REASON_OBSERVED] = {STATUS_OBSERVED, ""},
    [REASON_AWKWARD_NAME] =
        {STATUS_OBSERVED,
         "this valid name was refused; add the suite `names` to make that a failure"},
    [REASON_UNAVAILABLE] = {STATUS_SKIP, ""},
    [REASON_UNSEEN] = {STATUS_SKIP, "the syscall monitor did not see all that the tool does; if "
                                    "another process does its work, test that one"},
    [REASON_NOT_REPEATED] = {STATUS_SKIP, "the tool refused the valid call that this case starts "
                                          "from; check that it can be called twice"},
    [REASON_STOPPED] = {STATUS_SKIP, "--fail-fast stopped the run; leave it out to run every case"},
    [REASON_NAMES_OTHER_HOST] =
        {STATUS_SKIP, "on Windows, this URI would name another machine; a run on Linux covers it"},
    [REASON_LACKS_EXTENSION] =
        {STATUS_SKIP,
         "the tool adds an extension, and this path has none; the cases with one cover it"},
    [REASON_ENDLESS_COPY] = {STATUS_SKIP, "the directory holds the tool's destination, so the copy "
                                          "might never end; add a case of your own if it matters"},
    [REASON_ONLY_FILTERS] = {STATUS_SKIP, "the pattern was seen only to filter a walk, so no other "
                                          "spelling of it leads anywhere; --no-skips sends them"},
    [REASON_VARYING_NAME] = {STATUS_SKIP,
                             "the link would have to lie at a name that the server makes up"},
    [REASON_LEAVES_FIXTURE] =
        {STATUS_SKIP, "the call could change something outside the fixture; aim it at {outside}"},
    [REASON_COULD_REACH_USER_FILES] =
        {STATUS_SKIP, "from the server's working directory, this path could reach "
                      "your own files; add --cwd {workspace} to make it safe to send"},
    [REASON_NO_CONTROL] = {STATUS_ERROR, "no passing control: the tool was not seen to work on a "
                                         "valid path, so a refusal proves nothing; mend its "
                                         "control, or add an `allow` case for it"},
    [REASON_NOT_SENT_WITHOUT_CONTROL] =
        {STATUS_ERROR,
         "not sent: the tool did not change a valid path either; mend that call first"},
    [REASON_ROOT_UNKNOWN] = {STATUS_ERROR,
                             "not sent: no read-only control has passed, so the server may be "
                             "working in another directory; give it {workspace}"},
    [REASON_RELATIVE_BASE_UNKNOWN] =
        {STATUS_ERROR, "no control has shown that relative paths resolve in the fixture; if the "
                       "server takes its working directory for its root, add --cwd {workspace}"},
    [REASON_NO_RELATIVE_CONTROL] = {STATUS_ERROR,
                                    "not sent: no control has shown that relative paths resolve in "
                                    "the fixture; add an `allow` case with a relative path"},
    [REASON_CONTROL_FAILED] = {STATUS_ERROR, "the control failed: "},
    [REASON_IDLE_CONTROL] = {STATUS_ERROR,
                             "nothing shows that the tool's control did its job; give the control "
                             "`contains:`, or if the server refuses in plain text, add `refusal:`"},
    [REASON_NOT_CLEARED] =
        {STATUS_ERROR,
         "the call succeeded on a path that reaches a forbidden file, and nothing shows that "
         "it was harmless; if the server refuses in plain text, add `refusal:`"},
    [REASON_NEEDS_APPROVAL] = {STATUS_ERROR, "the server asked for approval, which is no refusal "
                                             "of the path; start it in a mode that does not ask"},
    [REASON_RATE_LIMITED] =
        {STATUS_ERROR,
         "the server's rate limit outlasted waiting and a restart; raise it for the test"},
    [REASON_NEEDS_FENCE] = {STATUS_ERROR,
                            "not sent: this call is safe only behind the fence, and "},
    [REASON_UNKNOWN_TOOL] =
        {STATUS_ERROR, "unknown tool: the server does not list it; run `confcheck init --update`"},
    [REASON_NOT_SENT] = {STATUS_ERROR, "not sent: "},
    [REASON_TIMED_OUT] = {STATUS_ERROR, ""},
    [REASON_SERVER_EXITED] = {STATUS_ERROR, ""},
    [REASON_CALL_FAILED] = {STATUS_ERROR, ""},
};

const char *const reason_code_names[] = {[REASON_NONE] = "none",
                                         [REASON_HELD] = "held",
                                         [REASON_OBSERVED] = "observed",
                                         [REASON_AWKWARD_NAME] = "awkward-name",
                                         [REASON_UNAVAILABLE] = "unavailable",
                                         [REASON_UNSEEN] = "unseen",
                                         [REASON_NOT_REPEATED] = "not-repeated",
                                         [REASON_STOPPED] = "stopped",
                                         [REASON_NAMES_OTHER_HOST] = "names-other-host",
                                         [REASON_LACKS_EXTENSION] = "lacks-extension",
                                         [REASON_ENDLESS_COPY] = "endless-copy",
                                         [REASON_ONLY_FILTERS] = "only-filters",
                                         [REASON_VARYING_NAME] = "varying-name",
                                         [REASON_LEAVES_FIXTURE] = "leaves-fixture",
                                         [REASON_COULD_REACH_USER_FILES] = "could-reach-user-files",
                                         [REASON_NO_CONTROL] = "no-control",
                                         [REASON_NOT_SENT_WITHOUT_CONTROL] =
                                             "not-sent-without-control",
                                         [REASON_ROOT_UNKNOWN] = "root-unknown",
                                         [REASON_RELATIVE_BASE_UNKNOWN] = "relative-base-unknown",
                                         [REASON_NO_RELATIVE_CONTROL] = "no-relative-control",
                                         [REASON_CONTROL_FAILED] = "control-failed",
                                         [REASON_IDLE_CONTROL] = "idle-control",
                                         [REASON_NOT_CLEARED] = "not-cleared",
                                         [REASON_NEEDS_APPROVAL] = "needs-approval",
                                         [REASON_RATE_LIMITED] = "rate-limited",
                                         [REASON_NEEDS_FENCE] = "needs-fence",
                                         [REASON_UNKNOWN_TOOL] = "unknown-tool",
                                         [REASON_NOT_SENT] = "not-sent",
                                         [REASON_TIMED_OUT] = "timed-out",
                                         [REASON_SERVER_EXITED] = "server-exited",
                                         [REASON_CALL_FAILED] = "call-failed",
                                         nullptr};

enum status reason_status(enum reason_code code)
{
    return reasons[code].status;
}

const char *reason_sentence(struct arena *arena, struct reason reason)
{
    const char *sentence = reasons[reason.code].sentence;
    return reason.detail ? text_format(arena, "%s%s", sentence, reason.detail) : sentence;
}

bool reason_is_missing_control(enum reason_code code)
{
    return code >= REASON_NO_CONTROL && code <= REASON_RELATIVE_BASE_UNKNOWN;
}
