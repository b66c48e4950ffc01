// error: a class with == also needs std::hash, hash_value or <
#include <semper/core/codec.hpp>

class state {
public:
    bool operator==(const state&) const = default;

private:
    int count_ = 0;
};

template class semper::detail::codec<state>;
