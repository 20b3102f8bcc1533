/*
 * The name of an input says where a value goes in a call's arguments:
 *
 *   a.b           a member of an object
 *   paths[]       an element of an array
 *   pair[0]       a position in a tuple
 *   files{}       a key of a map
 *   files{}=      the value at that key
 *   files{}.path  a member of that value; `files{}[]` and `files{}{}` go on likewise
 *
 * In a member's name, a backslash goes before each of .[]{}"\ and the empty name is "".
 */
#ifndef CONFCHECK_TOOLINFO_INPUT_NAME_H
#define CONFCHECK_TOOLINFO_INPUT_NAME_H

#include "base/json.h"
#include "base/list.h"

enum { MAX_INPUT_STEPS = 64, MAX_TUPLE_POSITION = 99 };

bool input_name_is_valid(const char *name);
/* The name of a member of parent, which is "" for the arguments themselves. */
const char *input_name_of_member(struct arena *arena, const char *parent, const char *key);
/* Whether name is outer, or lies inside it. */
bool input_name_is_within(const char *name, const char *outer);
/* Whether two names are the same but for their `[]`. */
bool input_names_match(const char *a, const char *b);

/*
 * Puts value at name in the object args, making what is missing on the way and replacing what has
 * another type. index picks the element or entry at the first `[]` or `{}`; later ones take the
 * first. A new element or entry copies the first, and where there is none it is "hello".
 * Setting a key renames the entry; another entry that had this key gets the old one.
 * Borrows value. False, with args unchanged, for an invalid name or a negative index.
 */
bool input_set(struct arena *arena, cJSON *args, const char *name, int index, const char *value);
/* The same for any JSON value, which it copies. A key takes only a string. */
bool input_set_json(struct arena *arena, cJSON *args, const char *name, int index,
                    const cJSON *value);

/* The strings at name, in every element and entry, in order. They are borrowed from args. */
struct text_list input_get(struct arena *arena, const cJSON *args, const char *name);

#endif
