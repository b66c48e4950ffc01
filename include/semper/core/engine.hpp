// Lets a program compile the engine once, and not in each of its files. One file defines `SEMPER_IMPLEMENT`, and the
// others `SEMPER_COMPILED`. With neither, the library is header-only.
//
// Only the functions through which users' templates enter the engine are marked. A compiler generates no inline
// function that nothing calls, so all that lies behind them goes too. They must all be in <semper/semper.hpp>.
//
// A variable that both the engine and users' files need is a static one inside such a function. Any other may exist
// twice: a program can take its engine from a shared library that hides its variables.
#pragma once

#include <semper/core/base.hpp>

// `SEMPER_ENTRY(COLD)` or `SEMPER_ENTRY(SHARED)` starts a function that is no template, no constructor and not virtual.
// `SEMPER_ENTRY_INSTANCE(f<...>);` follows a function template that is not inline.
#ifdef SEMPER_IMPLEMENT
#define SEMPER_ENTRY(KIND) [[gnu::used]] SEMPER_##KIND inline
#define SEMPER_ENTRY_INSTANCE(...) template decltype(__VA_ARGS__) __VA_ARGS__
#elif defined(SEMPER_COMPILED)
// `gnu_inline` says that another file has the code. The second attribute keeps the optimiser from reading this copy.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wgnu-inline-cpp-without-extern"  // which a member function cannot have
#define SEMPER_ENTRY(KIND) [[gnu::gnu_inline, gnu::noinline]] inline
#else
#define SEMPER_ENTRY(KIND) [[gnu::gnu_inline, gnu::optimize("O0")]] inline
#endif
#define SEMPER_ENTRY_INSTANCE(...) extern template decltype(__VA_ARGS__) __VA_ARGS__
#else
#define SEMPER_ENTRY(KIND) SEMPER_##KIND inline
#define SEMPER_ENTRY_INSTANCE(...) static_assert(true)
#endif

namespace semper::detail {

#if defined(SEMPER_COMPILED) || defined(SEMPER_IMPLEMENT)
constexpr bool has_compiled_engine = true;
#else
constexpr bool has_compiled_engine = false;
#endif

}  // namespace semper::detail
