// The part of the state graph around one step of a path: the state before it, its successors, and as many of theirs
// as a picture can bear. Its cost does not depend on the size of the model.
#pragma once

#include <semper/check/recording.hpp>
#include <semper/io/page/json.hpp>
#include <semper/run/explorer/state_sample.hpp>

#include <string>
#include <vector>

namespace semper::detail::page {

/// Each node says how to get there: go to step `from` of the path, and then make `choices`.
inline json neighbourhood(space& model, const recording& path, std::size_t step) {
    constexpr std::size_t max_successors = 24, max_arrows = 10, max_depth = 2;
    state_sample sample(model);
    sample.add(path.states[step]);
    const u32 previous = step > 0 ? sample.add(path.states[step - 1]) : 0;
    std::vector<std::vector<u32>> ways(sample.size());
    for (u32 from = 0; from < sample.size() && ways[from].size() < max_depth; ++from) {
        if (from != 0 && from == previous) continue;
        const std::size_t first = sample.arrows.size();
        if (first >= max_arrows) break;
        sample.expand(from, from == 0 ? max_successors : max_arrows - first, from == 0);
        for (std::size_t i = first; i < sample.arrows.size(); ++i) {
            if (sample.arrows[i].to < ways.size()) continue;
            ways.push_back(ways[from]);
            ways.back().push_back(sample.arrows[i].choice);
        }
    }

    constexpr const char* statuses[] = {"open", "open", "expanded", "deadlock", "broken"};
    json nodes = json::array(), edges = json::array();
    for (u32 i = 0; i < sample.size(); ++i)
        nodes.add(json::object({{"text", action_text(sample[i])},
                                {"changes", model_view::changes_text(sample[0], sample[i])},
                                {"status", statuses[static_cast<u8>(sample.statuses[i])]},
                                {"from", i != 0 && i == previous ? step - 1 : step},
                                {"choices", json::array(ways[i])}}));
    const auto add_edge = [&](u32 from, u32 to, const std::string& label) {
        edges.add(json::object({{"from", from}, {"to", to}, {"label", label}}));
    };
    if (previous != 0) add_edge(previous, 0, action_text({&model.action_schema(), path.actions[step - 1]}));
    for (const state_sample::arrow& each : sample.arrows) add_edge(each.from, each.to, each.action);
    return json::object({{"nodes", nodes}, {"edges", edges}, {"previous", previous}});
}

}  // namespace semper::detail::page
