// error: a pointer, reference, view or iterator to mutable or unknown data
#include <semper/core/codec.hpp>

#include <memory>
#include <vector>

struct state {
    std::vector<std::shared_ptr<int>> counters;
};

template class semper::detail::codec<state>;
