// error: semper: this object cannot be copied, so give a function that makes it
#include <semper/model/object.hpp>

#include <memory>

struct connection {
    std::unique_ptr<int> socket;
};

const auto model = semper::object(connection{});
