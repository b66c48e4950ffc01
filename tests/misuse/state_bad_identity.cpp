// error: needs a call operator that takes a const T&
#include <semper/core/codec.hpp>

struct state {
    int count;
};

template <>
struct semper::identity<state> {
    int operator()(state& x) const { return x.count; }
};

template class semper::detail::codec<state>;
