// error: this type has no identity
#include <semper/core/codec.hpp>

#include <string>

class state : public std::string {
public:
    void advance() { ++cursor_; }

private:
    int cursor_ = 0;
};

template class semper::detail::codec<state>;
