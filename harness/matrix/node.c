/* Looking things up in a parsed document. */
#include "base/text.h"
#include "matrix/document.h"

const struct node *node_member(const struct node *map, const char *key)
{
    for (size_t i = 0; map && map->kind == NODE_MAP && i < map->count; i++)
        if (text_equal(map->items[2 * i]->text, key))
            return map->items[2 * i + 1];
    return NULL;
}

const char *node_text(const struct node *map, const char *key)
{
    const struct node *member = node_member(map, key);
    return member ? member->text : NULL;
}

struct text_list node_texts(struct arena *arena, const struct node *map, const char *key)
{
    const struct node *member = node_member(map, key);
    struct text_list texts = {0};
    if (member && member->kind == NODE_SCALAR)
        LIST_PUSH(arena, &texts, member->text);
    for (size_t i = 0; member && member->kind == NODE_LIST && i < member->count; i++)
        if (member->items[i]->kind == NODE_SCALAR)
            LIST_PUSH(arena, &texts, member->items[i]->text);
    return texts;
}
