/* SHA-256 through OpenSSL, as lower-case hex. */
#ifndef CONFCHECK_BASE_SHA256_H
#define CONFCHECK_BASE_SHA256_H

#include <openssl/sha.h>
#include <stddef.h>

#include "base/arena.h"

struct sha256 {
    SHA256_CTX state;
};

void sha256_start(struct sha256 *hash);
void sha256_add(struct sha256 *hash, const void *bytes, size_t size);
char *sha256_finish(struct sha256 *hash, struct arena *arena);
char *sha256_of(struct arena *arena, const void *bytes, size_t size);

#endif
