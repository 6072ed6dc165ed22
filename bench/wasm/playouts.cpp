// Plays out random deals of a plain trick-taking game: ROUNDS of them for each line that it reads.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <vector>

static uint64_t state = 88172645463325252u;
static uint32_t below(uint32_t limit) {
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return (state >> 32) * limit >> 32;
}

static int play_out() {
    int deck[52], leader = 0, tricks = 0;
    std::iota(deck, deck + 52, 0);
    for (int last = 51; last; last--) std::swap(deck[last], deck[below(last + 1)]);
    std::vector<int> hands[4], legal;
    for (int seat = 0; seat < 4; seat++) hands[seat].assign(deck + 13 * seat, deck + 13 * seat + 13);
    while (!hands[0].empty()) {
        int best = -1, winner = 0;
        for (int turn = 0; turn < 4; turn++) {
            std::vector<int> &hand = hands[(leader + turn) % 4];
            legal.clear();
            for (int card : hand)
                if (turn && card / 13 == best / 13) legal.push_back(card);
            if (legal.empty()) legal = hand;
            int card = legal[below(legal.size())];
            hand.erase(std::find(hand.begin(), hand.end(), card));
            if (!turn || (card / 13 == best / 13 && card > best)) best = card, winner = turn;
        }
        leader = (leader + winner) % 4;
        tricks += leader == 0;
    }
    return tricks;
}

int main() {
    const int ROUNDS = 50000;
    for (int letter; (letter = getchar()) != EOF;) {
        if (letter != '\n') continue;
        long tricks = 0;
        for (int round = 0; round < ROUNDS; round++) tricks += play_out();
        printf("%ld\nmove #0\n", tricks);
    }
}
