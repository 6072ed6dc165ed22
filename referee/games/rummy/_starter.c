/* A seven-card rummy player. Try it: cardhall play rummy THIS_FILE house:greedy
 *
 * A card is a number from 0 to 51. To win, hold one meld of three and one of four.
 */

#include <string.h>

#define PLAYER_NAME my-player
#include "rumplay.h"

/* Whether two cards could lie side by side in a meld. The ace is high or low. */
static int are_neighbours(card_t a, card_t b)
{
    int gap = FACE(a) > FACE(b) ? FACE(a) - FACE(b) : FACE(b) - FACE(a);
    return SUIT(a) == SUIT(b) ? gap == 1 || gap == KING - ACE : gap == 0;
}

/* High when a card goes well with the others of the eight. Improve on this! */
static int usefulness(card_t card, const card_t *cards)
{
    int in_set = 0, in_run = 0;
    for (int i = 0; i < 8; i++) {
        if (!are_neighbours(card, cards[i]))
            continue;
        if (FACE(cards[i]) == FACE(card)) {
            in_set++;
            continue;
        }
        in_run++;
        for (int j = 0; j < 8; j++)
            in_run += cards[j] != card && SUIT(cards[j]) == SUIT(card)
                      && are_neighbours(cards[i], cards[j]);
    }
    return in_set * in_set + in_run * in_run;
}

static card_t least_useful(const card_t *cards)
{
    card_t worst = cards[0];
    for (int i = 1; i < 8; i++)
        if (usefulness(cards[i], cards) < usefulness(worst, cards))
            worst = cards[i];
    return worst;
}

/* Called once, before a run of games. */
static void powerup(sernum_t you) {}

static void newgame(sernum_t you, card_t *hand) {}

/* Return 0 to take the exposed card, or 1 to draw from the stock. */
static int phase0(sernum_t you, round_t round, card_t *hand, card_t exposed)
{
    card_t cards[8];
    memcpy(cards, hand, 7 * sizeof *hand);
    cards[7] = exposed;
    return usefulness(exposed, cards) >= 4 && least_useful(cards) != exposed ? 0 : 1;
}

/* Return the card to give back. The hand has eight cards, the new one last. */
static card_t phase1(sernum_t you, round_t round, card_t *hand)
{
    card_t card = least_useful(hand);
    debugmsg(5, "round %d: returning card %d", round, card); /* shown with --debug 5 */
    return card;
}

/* Called after every move, yours too. */
static void phase2(sernum_t you, round_t round, card_t *hand, sernum_t who, card_t exposed,
                   int choice, card_t returned) {}

/* Free here whatever malloc gave you: memory still held is a foul. */
static void shutdown(sernum_t you) {}
