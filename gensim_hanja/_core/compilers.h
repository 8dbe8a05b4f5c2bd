/* What GCC, Clang and MSVC each spell in their own way. */
#pragma once

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define IS_X86
#elif defined(__aarch64__) || defined(_M_ARM64)
#define IS_ARM
#endif

#if defined(__GNUC__) || defined(__clang__)
#define TARGETING(features) __attribute__((target(features)))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")
#define KEEP_IN_REGISTER(value) __asm__("" : "+v"(value)) /* x86 only. */
#define prefetch(address) __builtin_prefetch(address)
#if defined(IS_X86) /* The builtin gives this instruction only where a flag asks for it. */
#define prefetch_to_write(address) __asm__ volatile("prefetchw (%0)" : : "r"(address))
#else
#define prefetch_to_write(address) __builtin_prefetch(address, 1, 2)
#endif
#else /* MSVC takes any intrinsic in any function. */
#include <intrin.h>
#define TARGETING(features)
#define ALWAYS_INLINE __forceinline
#define UNROLL
#define KEEP_IN_REGISTER(value)
#if defined(IS_X86)
#define prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#define prefetch_to_write(address) _m_prefetchw((void *)(address))
#else
#define prefetch(address) __prefetch((void *)(address))
#define prefetch_to_write prefetch
#endif
#endif
