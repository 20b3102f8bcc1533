/* What differs between compilers. */
#ifndef CONFCHECK_PLATFORM_COMPILER_H
#define CONFCHECK_PLATFORM_COMPILER_H

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(at, first) __attribute__((format(gnu_printf, at, first)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(at, first) __attribute__((format(printf, at, first)))
#else
#define PRINTF_LIKE(at, first)
#endif

#endif
