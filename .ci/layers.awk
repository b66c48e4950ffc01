# Fails if one of the given headers includes from a later layer than its own, or if doctest is used past its door.
BEGIN {
    top = split("core logic model search check io run", names, " ") + 1
    for (i in names) rank[names[i]] = i + 0
}

# The rank of a path such as semper/core/base.hpp, or 0 if its folder is no layer.
function rank_of(path, parts) {
    if (split(path, parts, "/") == 2) return top
    return (parts[2] in rank) ? rank[parts[2]] : 0
}

function fail(message) {
    print FILENAME ":" FNR ": " message
    failed = 1
}

FNR == 1 {
    header = substr(FILENAME, length("include/") + 1)
    if (!rank_of(header)) fail("this folder is no layer")
}

/^[ \t]*#[ \t]*include/ {
    split($0, pieces, /[<>]/)
    included = pieces[2]
    if (included == "") fail("spell includes like <semper/core/base.hpp>")
    else if (included ~ /doctest/ && header != "semper/doctest.hpp") fail("only semper/doctest.hpp may include doctest")
    else if (included ~ /^semper\// && rank_of(included) > rank_of(header)) fail(included " is in a later layer")
}

END { exit failed }
