// error: this struct has a C array, bit-field, reference, union, base class
#include <semper/core/codec.hpp>

struct state {
    int tag;
    union {
        int whole;
        char letter;
    };
};

template class semper::detail::codec<state>;
