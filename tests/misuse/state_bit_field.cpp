// error: this struct has a C array, bit-field, reference, union, base class
#include <semper/core/codec.hpp>

struct state {
    unsigned turn : 1, count : 3;
};

template class semper::detail::codec<state>;
