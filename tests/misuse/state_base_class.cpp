// error: this struct has a C array, bit-field, reference, union, base class
#include <semper/core/codec.hpp>

#include <vector>

struct state : std::vector<int> {
    int cursor;
};

template class semper::detail::codec<state>;
