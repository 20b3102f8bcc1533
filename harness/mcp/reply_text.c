#include "base/json_write.h"
#include "mcp/client.h"

static void add_texts(struct arena *arena, struct text_list *texts, const cJSON *blocks)
{
    JSON_EACH (block, blocks) {
        const char *text = json_text(block, "text");
        if (!text)
            text = json_text(json_get(block, "resource"), "text");
        if (text)
            LIST_PUSH(arena, texts, text);
    }
}

const char *mcp_reply_text(struct arena *arena, const struct mcp_reply *reply)
{
    if (reply->outcome == OUTCOME_RPC_ERROR) {
        const char *message = json_text(reply->body, "message");
        return message ? message : "";
    }
    struct text_list texts = {0};
    add_texts(arena, &texts, json_get(reply->body, "content"));
    add_texts(arena, &texts, json_get(reply->body, "contents"));
    if (texts.count)
        return texts.count == 1 ? texts.items[0] : text_list_join(arena, &texts, "\n");
    const cJSON *structured = json_get(reply->body, "structuredContent");
    return structured ? json_canonical(arena, structured) : "";
}
