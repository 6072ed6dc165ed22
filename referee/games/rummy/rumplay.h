/* What a seven-card rummy player in C includes, after any standard headers:
 *
 *     #define PLAYER_NAME some-name
 *     #include "rumplay.h"
 */

#ifndef CARDHALL_RUMPLAY_H
#define CARDHALL_RUMPLAY_H

#include <stddef.h>

typedef int card_t;   /* 0 to 51 */
typedef int sernum_t; /* a seat, from 0 */
typedef int round_t;  /* from 1 */

#define ACE 1
#define JACK 11
#define QUEEN 12
#define KING 13

#define DIAMONDS 0
#define DIAMONS DIAMONDS /* as Tourk's page spells it */
#define HEARTS 1
#define CLUBS 2
#define SPADES 3

#define FACE(c) ((c) % 13 + 1)
#define SUIT(c) ((c) / 13)
#define CARDT(face, suit) (13 * (suit) + (face) - 1)

/* Like printf, to the player's log, at a level from 1 to 9. */
void debugmsg(int level, const char *format, ...);

/* These need no <stdlib.h>. rand is a Mersenne Twister, seeded before each game. */
int rand(void);
void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
#ifndef RAND_MAX
#define RAND_MAX 2147483647
#endif

/* Not ISO C, but most compilers' <math.h> has them. */
#if defined HUGE_VAL && !defined M_PI
#define M_PI 3.14159265358979323846
#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_SQRT2 1.41421356237309504880
#endif

/* <sys/socket.h> has a shutdown of its own. */
#if defined SHUT_RDWR && !defined CARDHALL_HELPER
#define shutdown player_shutdown
static void shutdown(sernum_t) __asm__("shutdown");
#endif

/* A player of several files has its callbacks in one. The others need only what is above. */
#ifndef CARDHALL_HELPER

/* As a parameter's type, this union lets a definition choose either of its members. */
typedef union {
    card_t *cards;
    const card_t *constant_cards;
} __attribute__((__transparent_union__)) cardhall_hand;

/* The player defines these. A hand has seven cards, but eight in phase1, the new one last. */
static void powerup(sernum_t);
static void newgame(sernum_t, cardhall_hand);
static int phase0(sernum_t, round_t, cardhall_hand, card_t);
static card_t phase1(sernum_t, round_t, cardhall_hand);
static void phase2(sernum_t, round_t, cardhall_hand, sernum_t, card_t, int, card_t);
static void shutdown(sernum_t);

/* How the referee finds them. It passes a number as an int, and a list as an array of ints. */
void (*const cardhall_powerup)(void) = (void (*)(void))powerup;
void (*const cardhall_newgame)(void) = (void (*)(void))newgame;
void (*const cardhall_phase0)(void) = (void (*)(void))phase0;
void (*const cardhall_phase1)(void) = (void (*)(void))phase1;
void (*const cardhall_phase2)(void) = (void (*)(void))phase2;
void (*const cardhall_shutdown)(void) = (void (*)(void))shutdown;

#endif
#endif
