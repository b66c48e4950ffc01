// Compiled as a shared library that hides its symbols, and as a program that takes its engine from that library.
// Both must tell apart two messages that differ only where a report would leave text out.
#include <semper/compare.hpp>

#include <string>

namespace {

struct wire {
    semper::channel<std::string> data;
};

auto sending(const char* end) {
    semper::program_graph<int, void, void, wire> sender{"sender", 0}, receiver{"receiver", 0};
    sender.edge(0, 1).send(&wire::data, std::string(1000, 'a') + end);
    receiver.edge(0, 1).receive(&wire::data);
    return semper::compose(sender, receiver);
}

bool differ() { return semper::refines(sending("b"), sending("c")).verdict == semper::verdict::violated; }

}  // namespace

[[gnu::visibility("default")]] bool differ_in_library();  // NOLINT(misc-use-internal-linkage): it is exported

#ifdef hidden_EXPORTS
bool differ_in_library() { return differ(); }
#else
int main() { return differ() && differ_in_library() ? 0 : 1; }
#endif
