// error: this struct has a C array, bit-field, reference, union, base class
#include <semper/core/codec.hpp>

struct state {
    const int& limit;
};

template class semper::detail::codec<state>;
