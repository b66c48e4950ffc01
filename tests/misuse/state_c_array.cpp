// error: this struct has a C array, bit-field, reference, union, base class
#include <semper/core/codec.hpp>

struct state {
    int turn;
    bool wants[2];
};

template class semper::detail::codec<state>;
