// What a failed assertion prints. The mailbox's test for room is off by one.
#include <semper/doctest.hpp>

struct mailbox {
    struct state {
        int letters = 0;
    };
    enum class action { post, collect };

    state initial() const { return {}; }

    void successors(const state& s, auto&& step) const {
        if (s.letters <= 2) step(action::post, state{s.letters + 1});
        if (s.letters > 0) step(action::collect, state{s.letters - 1});
    }
};

TEST_CASE("the mailbox holds two letters") { CHECK_HOLDS(mailbox{}, "G letters <= 2"); }
