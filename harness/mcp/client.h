/* An MCP client over a server's stdio. Calls block; a client belongs to one thread. */
#ifndef CONFCHECK_MCP_CLIENT_H
#define CONFCHECK_MCP_CLIENT_H

#include <stdint.h>

#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "model/terms.h"
#include "process/process.h"

/* Oldest first; ends with nullptr. */
extern const char *const mcp_revisions[];

/* Called on the client's thread, from within its functions. Any may be nullptr. */
struct mcp_observer {
    void *context;
    /*
     * Gets every byte that the server emits, exactly once. stderr comes in pieces as read. On
     * stdout each line is one call: CHANNEL_REPLY for an answer to the request in flight,
     * CHANNEL_NOTIFICATION for a notification or request, CHANNEL_STDOUT for anything else. All
     * stderr that was written before an answer is handed over before its call returns.
     */
    void (*on_output)(void *context, enum channel channel, const char *bytes, size_t size);
    /* A protocol violation that the client coped with, in fixed words that quote nothing. Once
     * each. */
    void (*on_protocol_violation)(void *context, const char *description);
    /* The first sign that the process speaks MCP: what came before may be a launcher's. */
    void (*on_first_message)(void *context);
    /* A process is about to start, and a launcher may speak again. One start may need two. */
    void (*on_spawn)(void *context);
};

struct mcp_options {
    struct launch launch;
    const char *revision;   /* nullptr to discover it */
    struct text_list roots; /* file:// URIs; none means that roots are not offered */
    unsigned call_timeout_ms, startup_timeout_ms;
    struct mcp_observer observer;
};

enum mcp_status {
    MCP_ANSWERED,
    MCP_TIMED_OUT,
    MCP_EXITED,     /* or closed its stdout */
    MCP_UNREADABLE, /* past a limit, or an answer that means nothing */
    MCP_INTERRUPTED
};

struct mcp_reply {
    enum outcome outcome; /* never OUTCOME_NONE */
    cJSON *body;          /* the result, or the error object */
    bool asked_user;      /* meanwhile, the server sent an elicitation request */
};

struct mcp_server_info {
    const char *name, *version; /* nullptr when the server did not say */
    const char *revision;
    bool has_tools, has_resources, has_prompts, has_logging;
};

struct mcp_client;

/* Borrows all that options points to. Starts nothing. */
struct mcp_client *mcp_client_new(const struct mcp_options *options);
/* Stops the server if it runs. Accepts nullptr. */
void mcp_client_free(struct mcp_client *client);

/*
 * Starts the server and opens the session; again after a stop, with the same revision. With roots
 * in a legacy session, it also waits a short while for the server to ask for them. On failure
 * nothing is left running, and err has the cause and the exit status, but no stderr.
 */
bool mcp_start(struct mcp_client *client, struct error *err);
/* Closes stdin, reads all output to the end, and ends the whole process tree. May be repeated. */
void mcp_stop(struct mcp_client *client);
/* True from a start until a stop or a failed request, whenever the process really ended. */
bool mcp_is_running(const struct mcp_client *client);
bool mcp_has_asked_for_roots(const struct mcp_client *client);

/*
 * Sends one request and waits for its answer, serving the server's requests and input rounds
 * meanwhile. Borrows params (an object, or nullptr); the reply lives in the arena. With any status
 * but MCP_ANSWERED the server has been stopped, and err says why in words that hold no timing.
 */
enum mcp_status mcp_request(struct mcp_client *client, struct arena *arena, const char *method,
                            const cJSON *params, struct mcp_reply *reply, struct error *err);

/* The array named member, over all pages of a list method. nullptr with err. */
cJSON *mcp_list(struct mcp_client *client, struct arena *arena, const char *method,
                const char *member, struct error *err);

/*
 * What a person would read: the text blocks and contents (failing those, structuredContent as
 * JSON), or the error's message. Never nullptr; may point into the reply.
 */
const char *mcp_reply_text(struct arena *arena, const struct mcp_reply *reply);

/* Valid from a successful start until the client is freed. */
const struct mcp_server_info *mcp_server_info(const struct mcp_client *client);
int mcp_process_id(const struct mcp_client *client);
/* The most memory that a process of the server has held, in bytes, as of the last stop; or 0. */
uint64_t mcp_peak_memory(const struct mcp_client *client);

/* Call once no client is left: ends any process that left its tree, such as a daemon. */
void mcp_end_strays(void);

#endif
