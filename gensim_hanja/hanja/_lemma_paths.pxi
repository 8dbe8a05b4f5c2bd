# The search gives the one cheapest path through a word's lattice. To weigh other lemmas, these give
# for every edge the cheapest lemma that ends with it, and the cheapest tail after that.

cdef enum:  # `lemma_tables.Role`.
    TAIL = 0
    WORD = 1
    SUFFIX = 2
    UNKNOWN = 3
    CLOSING = 4

cdef enum:
    NEVER = 1 << 24
    EDGE_BEAM = 64  # How far an edge may lag behind the best at its place.
    MOST_NEIGHBOURS = 128

cdef struct Neighbours:  # The edges that meet at one place, from one side.
    int32_t count
    int32_t edges[MOST_NEIGHBOURS]
    int32_t costs[MOST_NEIGHBOURS]
    int32_t classes[MOST_NEIGHBOURS]


cdef inline void offer(Neighbours* all, int32_t edge, int32_t cost, int32_t word_class) noexcept:
    all.edges[all.count], all.costs[all.count], all.classes[all.count] = edge, cost, word_class
    all.count += cost < NEVER and all.count < MOST_NEIGHBOURS - 1


cdef inline void thin_out(Neighbours* all) noexcept:
    cdef int32_t at, count = all.count, least = NEVER
    for at in range(count):
        least = min(least, all.costs[at])
    all.count = 0
    for at in range(count):
        offer(all, all.edges[at], all.costs[at], all.classes[at])
        all.count -= all.costs[all.count - 1] > least + EDGE_BEAM


cdef void find_heads(Search search, Lattice lattice, const uint8_t* roles, Paths* paths) noexcept:
    cdef const Edge* edges = lattice.edges
    cdef const uint8_t* joined = &search.transitions[0, 0, 0]
    cdef int32_t index, at, cost, best, winner, start = 0, size = search.transitions.shape[2]
    cdef Neighbours before
    before.count = 0
    offer(&before, 0, 0, 0)
    for index in range(1, lattice.edge_count):
        if edges[index].start != start:
            start, before.count = edges[index].start, 0
            at = lattice.ending_at[start]
            while at > 0:
                cost = NEVER if roles[edges[at].word_class] == CLOSING else paths[at].head
                offer(&before, at, cost, edges[at].word_class)
                at = edges[at].same_end
            thin_out(&before)
        best, winner = NEVER, 0
        for at in range(before.count if roles[edges[index].word_class] != TAIL else 0):
            cost = before.costs[at] + joined[before.classes[at] * size + edges[index].word_class]
            winner = before.edges[at] if cost < best else winner
            best = min(best, cost)
        paths[index].head, paths[index].previous = best + edges[index].cost, winner


cdef void find_tails(Search search, Lattice lattice, const uint8_t* roles, Paths* paths) noexcept:
    """Backwards, a place at a time. Only after a closing piece may a tail start with a word."""
    cdef const Edge* edges = lattice.edges
    cdef const uint8_t* joined
    cdef int32_t place, index, role, following = lattice.edge_count - 1
    cdef Neighbours tails, words
    cdef Onward by_tail, by_any
    tails.count = words.count = 0
    offer(&tails, 0, 0, 0)
    for place in range(lattice.length, 0, -1):
        if place < lattice.length:
            tails.count = words.count = 0
            while edges[following].start == place:
                offer(
                    &tails if roles[edges[following].word_class] == TAIL else &words,
                    following, paths[following].onward.cost, edges[following].word_class,
                )
                following -= 1
            thin_out(&tails)
            thin_out(&words)
        index = lattice.ending_at[place]
        while index > 0:
            joined, role = &search.transitions[0, edges[index].word_class, 0], roles[edges[index].word_class]
            by_any = by_tail = cheapest(&tails, joined, Onward(NEVER, 0))
            if edges[index].start or role == CLOSING:
                by_any = cheapest(&words, joined, by_tail)
            paths[index].tail = by_any if role == CLOSING else by_tail
            paths[index].onward = Onward(by_any.cost + edges[index].cost, by_any.following)
            index = edges[index].same_end


cdef inline Onward cheapest(const Neighbours* after, const uint8_t* joined, Onward best) noexcept:
    cdef int32_t at, cost
    for at in range(after.count):
        cost = after.costs[at] + joined[after.classes[at]]
        best.following = after.edges[at] if cost < best.cost else best.following
        best.cost = min(best.cost, cost)
    return best


cdef int32_t cost_as_tail(
    Search search, Lattice lattice, const uint8_t* roles, const Paths* paths
) noexcept:
    """Of the whole word as the tail of a noun, as after a closing quote."""
    cdef const uint8_t* joined = &search.transitions[0, search.unknown_class, 0]
    cdef int32_t at, least = NEVER, index = 1
    while index < lattice.edge_count and lattice.edges[index].start == 0:
        at = index
        while at and roles[lattice.edges[at].word_class] == TAIL:
            at = paths[at].onward.following
        if not at:
            least = min(least, paths[index].onward.cost + joined[lattice.edges[index].word_class])
        index += 1
    return least


cdef int32_t missing_space(
    Lattice lattice, const Paths* paths, const uint8_t[:, ::1] divides, int32_t last
) noexcept:
    """Where a second word starts on the path whose lemma ends with the edge `last`, or 0."""
    cdef const Edge* edges = lattice.edges
    cdef int32_t place = 0, before, at = last
    while paths[at].previous:
        before = paths[at].previous
        if divides[edges[before].word_class, edges[at].word_class]:
            place = edges[at].start
        at = before
    before, at = last, paths[last].tail.following
    while at and not place:
        if divides[edges[before].word_class, edges[at].word_class]:
            place = edges[at].start
        before, at = at, paths[at].onward.following
    return place
