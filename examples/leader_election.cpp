// Three nodes elect a leader for each term, as in Raft, over a network that loses and reorders messages.
// A node that counts a vote without looking at its term can become a second leader.
#include <semper/semper.hpp>

#include <array>
#include <iostream>

constexpr int nodes = 3, last_term = 3;

enum class at { follower, candidate, leader };
enum class act { timeout, grant, win, ignore };
enum class kind { request, vote };
struct message {
    kind what = kind::request;
    int term = 0, from = 0;
};
struct network {
    std::array<semper::bag<message, 2, semper::lossy>, nodes> inbox;
};
struct memory {
    int term = 0;
};

static auto inbox(int node) { return semper::element(&network::inbox, node); }

static auto elector(int me, bool counts_old_votes) {
    const std::array peers{(me + 1) % nodes, (me + 2) % nodes};
    const auto says = [=](kind what) { return [=](const memory& my) { return message{what, my.term, me}; }; };
    const auto is_news = [](const memory& my, const message& m) { return m.what == kind::request && m.term > my.term; };
    const auto is_vote = [=](const memory& my, const message& m) {
        return m.what == kind::vote && (counts_old_votes || m.term == my.term);
    };

    semper::program_graph<at, act, memory, network> node{"node", at::follower};
    for (const at role : {at::follower, at::candidate})
        node.edge(role, act::timeout, at::candidate)
            .when([](const memory& my) { return my.term < last_term; })
            .then([](memory& my) { ++my.term; })
            .send(inbox(peers[0]), says(kind::request))
            .send(inbox(peers[1]), says(kind::request));
    // With its own vote, one more is a majority.
    node.edge(at::candidate, act::win, at::leader).receive(inbox(me)).when(is_vote);
    for (const at role : {at::follower, at::candidate, at::leader}) {
        // A node votes only as it enters a term, and so once in each.
        for (const int peer : peers)
            node.edge(role, act::grant, at::follower)
                .receive(inbox(me))
                .when([=](const memory& my, const message& m) { return is_news(my, m) && m.from == peer; })
                .then([](memory& my, const message& m) { my.term = m.term; })
                .send(inbox(peer), says(kind::vote));
        node.edge(role, act::ignore, role).receive(inbox(me)).when([=](const memory& my, const message& m) {
            return !is_news(my, m) && (role != at::candidate || !is_vote(my, m));
        });
        node.final(role);
    }
    return node;
}

static auto cluster(bool counts_old_votes) {
    return semper::compose(semper::copies<nodes>([=](int me) { return elector(me, counts_old_votes); }));
}

int main() {
    const auto* const one_leader_a_term = "G ((node[0].leader & node[1].leader -> node[0].term != node[1].term) & "
                                          "   (node[0].leader & node[2].leader -> node[0].term != node[2].term) & "
                                          "   (node[1].leader & node[2].leader -> node[1].term != node[2].term))";
    const auto seeded = semper::check(cluster(true), one_leader_a_term);
    const auto fixed = semper::check(cluster(false), one_leader_a_term);
    std::cout << seeded << fixed;
    return seeded.verdict == semper::verdict::violated && fixed && fixed.warnings.empty() ? 0 : 1;
}
