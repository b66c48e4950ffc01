// error: a pointer to a polymorphic class may hide a derived object
#include <semper/core/codec.hpp>

struct shape {
    virtual ~shape() = default;
};

struct state {
    const shape* current;
};

template class semper::detail::codec<state>;
