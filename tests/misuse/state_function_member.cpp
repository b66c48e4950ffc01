// error: this type has no identity
#include <semper/core/codec.hpp>

#include <functional>

struct state {
    std::function<void()> pending;
};

template class semper::detail::codec<state>;
