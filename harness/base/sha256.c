/* The EVP interface first loads providers and configuration: milliseconds in every command. */
#define OPENSSL_API_COMPAT 10101

#include "base/sha256.h"

void sha256_start(struct sha256 *hash)
{
    SHA256_Init(&hash->state);
}

void sha256_add(struct sha256 *hash, const void *bytes, size_t size)
{
    SHA256_Update(&hash->state, bytes, size);
}

char *sha256_finish(struct sha256 *hash, struct arena *arena)
{
    static const char digits[] = "0123456789abcdef";
    unsigned char digest[SHA256_DIGEST_LENGTH];
    char *hex = arena_alloc(arena, 2 * sizeof digest + 1);
    SHA256_Final(digest, &hash->state);
    for (size_t i = 0; i < sizeof digest; i++) {
        hex[2 * i] = digits[digest[i] >> 4];
        hex[2 * i + 1] = digits[digest[i] & 15];
    }
    return hex;
}

char *sha256_of(struct arena *arena, const void *bytes, size_t size)
{
    struct sha256 hash;
    sha256_start(&hash);
    sha256_add(&hash, bytes, size);
    return sha256_finish(&hash, arena);
}
