#include "mcp/client.h"

#include <stdlib.h>

#include "base/json_write.h"
#include "base/map.h"
#include "base/text.h"
#include "mcp/message.h"
#include "mcp/session.h"

enum { MAX_INPUT_ROUNDS = 16, MAX_PAGES = 1000, MAX_EARLIER_MIB = 16 };

struct mcp_client {
    struct mcp_options options;
    struct session session;
    bool is_running;
    size_t received; /* the bytes of the answers to the current request or list */
};

struct mcp_client *mcp_client_new(const struct mcp_options *options)
{
    struct mcp_client *client = memory_resize(nullptr, sizeof *client);
    *client = (struct mcp_client){.options = *options, .session = {.options = &client->options}};
    return client;
}

void mcp_client_free(struct mcp_client *client)
{
    if (!client)
        return;
    mcp_stop(client);
    session_release(&client->session);
    free(client);
}

bool mcp_start(struct mcp_client *client, struct error *err)
{
    mcp_stop(client);
    client->is_running = session_open(&client->session, err);
    return client->is_running;
}

void mcp_stop(struct mcp_client *client)
{
    session_close(&client->session, SHUTDOWN_GRACEFUL);
    client->is_running = false;
}

bool mcp_is_running(const struct mcp_client *client)
{
    return client->is_running;
}

static bool is_modern(const struct session *session)
{
    return text_equal(session->info.revision, MODERN_REVISION);
}

/* Pages and input rounds pile up in one arena, so more of them are asked for only so long. */
static bool has_received_too_much(const struct mcp_client *client)
{
    return client->received > (size_t)MAX_EARLIER_MIB * 1024 * 1024;
}

static void add_input(struct session *session, struct buffer *out, const cJSON *demand)
{
    const cJSON *requests = json_get(demand, "inputRequests");
    const cJSON *state = message_member(demand, "requestState");
    if (cJSON_IsObject(requests)) {
        session_add_key(session, "inputResponses");
        buffer_add_char(out, '{');
        JSON_EACH (request, requests) {
            session_add_key(session, request->string);
            session_write_roots(session, out);
            session->signs.has_asked_for_roots = true;
        }
        buffer_add_char(out, '}');
    }
    if (state) {
        session_add_key(session, "requestState");
        json_write(out, state);
    }
}

/* demand is the result of the last input round, or nullptr. */
static void send_request(struct session *session, struct call *call, const char *method,
                         const cJSON *params, const cJSON *demand)
{
    struct buffer *out = session_begin_request(session, SLOT_REQUEST, call, method);
    add_input(session, out, demand);
    JSON_EACH (member, params) {
        if (text_equal(member->string, "_meta"))
            continue;
        session_add_key(session, member->string);
        json_write(out, member);
    }
    /* Progress messages are scanned too, and a server sends none without a token. */
    session_add_key(session, "_meta");
    buffer_add_text(out, "{\"progressToken\":");
    json_write_number(out, (double)call->id);
    const cJSON *meta = json_get(params, "_meta");
    JSON_EACH (member, meta) {
        session_add_key(session, member->string);
        json_write(out, member);
    }
    if (is_modern(session))
        session_add_modern_meta(session);
    buffer_add_char(out, '}');
    session_send_request(session);
}

static bool needs_input(const struct session *session, const struct call *call)
{
    return is_modern(session) &&
           text_equal(json_text(call->result, "resultType"), "input_required");
}

static const char *fault_in_demand(const struct mcp_client *client, const cJSON *demand, int round)
{
    const cJSON *requests = json_get(demand, "inputRequests");
    JSON_EACH (request, requests)
        if (!client->options.roots.count || !text_equal(json_text(request, "method"), "roots/list"))
            return "asked for a kind of input that was not offered";
    if (round == MAX_INPUT_ROUNDS || has_received_too_much(client))
        return "kept asking for more input";
    return nullptr;
}

static const char *fault_in_result(const struct session *session, const cJSON *result)
{
    const cJSON *type = message_member(result, "resultType");
    const cJSON *is_error = message_member(result, "isError");
    if (is_modern(session) && type && !text_equal(cJSON_GetStringValue(type), "complete"))
        return "answered with an unknown resultType";
    if (is_error && !cJSON_IsBool(is_error))
        return "answered with an isError that is neither true nor false";
    return nullptr;
}

static struct mcp_reply reply_of(const struct call *call)
{
    if (call->error)
        return (struct mcp_reply){.outcome = OUTCOME_RPC_ERROR, .body = call->error};
    bool is_error = json_is_true(call->result, "isError");
    return (struct mcp_reply){.outcome = is_error ? OUTCOME_TOOL_ERROR : OUTCOME_OK,
                              .body = call->result};
}

static enum mcp_status run_rounds(struct mcp_client *client, struct arena *arena,
                                  const char *method, const cJSON *params, struct mcp_reply *reply,
                                  struct error *err)
{
    struct session *session = &client->session;
    uint64_t deadline = connection_clock() + client->options.call_timeout_ms;
    const cJSON *demand = nullptr;

    session->signs.has_asked_user = false;
    for (int round = 0;; round++) {
        struct call call = {.arena = arena};
        send_request(session, &call, method, params, demand);
        enum mcp_status status = session_wait(session, &call.is_done, deadline);
        if (status != MCP_ANSWERED)
            return session_fail(session, status, method, err);
        client->received += call.answer_size;
        demand = needs_input(session, &call) ? call.result : nullptr;
        const char *fault = call.fault ? call.fault
                            : demand   ? fault_in_demand(client, demand, round)
                                       : fault_in_result(session, call.result);
        if (fault)
            return session_reject(session, method, fault, err);
        if (!demand) {
            *reply = reply_of(&call);
            reply->asked_user = session->signs.has_asked_user;
            return MCP_ANSWERED;
        }
    }
}

static enum mcp_status request(struct mcp_client *client, struct arena *arena, const char *method,
                               const cJSON *params, struct mcp_reply *reply, struct error *err)
{
    enum mcp_status status = run_rounds(client, arena, method, params, reply, err);
    if (status != MCP_ANSWERED)
        client->is_running = false;
    return status;
}

enum mcp_status mcp_request(struct mcp_client *client, struct arena *arena, const char *method,
                            const cJSON *params, struct mcp_reply *reply, struct error *err)
{
    client->received = 0;
    return request(client, arena, method, params, reply, err);
}

struct listing {
    const char *method, *member;
    cJSON *items;
    const char *cursor; /* of the next page */
    struct map seen_cursors;
    uint64_t deadline;
};

static bool read_page(struct mcp_client *client, struct arena *arena, struct listing *listing,
                      struct error *err)
{
    struct mcp_reply reply = {};
    cJSON *params = json_new_object(arena);
    if (listing->cursor)
        json_add(params, "cursor", json_new_text(arena, listing->cursor));
    if (request(client, arena, listing->method, params, &reply, err) != MCP_ANSWERED)
        return false;
    if (reply.outcome != OUTCOME_OK)
        return error_set(err, "%s: the server answered with an error: %.300s", listing->method,
                         mcp_reply_text(arena, &reply));
    cJSON *page = json_get(reply.body, listing->member);
    if (!cJSON_IsArray(page))
        return error_set(err, "%s: the answer has no array '%s'", listing->method, listing->member);
    while (page->child)
        json_append(listing->items, cJSON_DetachItemViaPointer(page, page->child));
    listing->cursor = json_text(reply.body, "nextCursor");
    if (!listing->cursor && message_member(reply.body, "nextCursor"))
        return error_set(err, "%s: the server's cursor is not a string", listing->method);
    return true;
}

static bool may_read_on(const struct mcp_client *client, struct arena *arena,
                        struct listing *listing, struct error *err)
{
    const char *method = listing->method;
    if (map_put(arena, &listing->seen_cursors, listing->cursor, listing->cursor))
        return error_set(err, "%s: the server's cursor does not advance", method);
    if (listing->seen_cursors.count == MAX_PAGES)
        return error_set(err, "%s: the list has more than 1,000 pages", method);
    if (has_received_too_much(client))
        return error_set(err, "%s: the list goes on past %d MiB", method, MAX_EARLIER_MIB);
    if (connection_clock() >= listing->deadline)
        return error_set(err, "%s timed out: the list did not end", method);
    return true;
}

cJSON *mcp_list(struct mcp_client *client, struct arena *arena, const char *method,
                const char *member, struct error *err)
{
    /* Each page has the time of a call, and all of them that of a start-up more. */
    struct listing listing = {.method = method,
                              .member = member,
                              .items = json_new_array(arena),
                              .deadline = connection_clock() + client->options.call_timeout_ms +
                                          client->options.startup_timeout_ms};
    client->received = 0;
    while (read_page(client, arena, &listing, err)) {
        if (!listing.cursor)
            return listing.items;
        if (!may_read_on(client, arena, &listing, err))
            break;
    }
    return nullptr;
}

bool mcp_has_asked_for_roots(const struct mcp_client *client)
{
    return client->session.signs.has_asked_for_roots;
}

const struct mcp_server_info *mcp_server_info(const struct mcp_client *client)
{
    return &client->session.info;
}

int mcp_process_id(const struct mcp_client *client)
{
    return client->session.process_id;
}

uint64_t mcp_peak_memory(const struct mcp_client *client)
{
    return client->session.peak_memory;
}

void mcp_end_strays(void)
{
    process_end_strays();
}
