// error: a pointer, reference, view or iterator to mutable or unknown data
#include <semper/core/codec.hpp>

#include <span>

struct state {
    const std::span<int>* items;
};

template class semper::detail::codec<state>;
