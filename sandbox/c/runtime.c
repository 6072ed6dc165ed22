/* What a C player gets in place of the library's own: rand, the heap, debugmsg and the exits.
 *
 * A player's call to NAME is bound to player_NAME here. This is an image of its own, so none of
 * the player's names can clash with it. It shares the player's memory, and so is no wall.
 */

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

int log_level;
size_t held_bytes;

static void *(*system_allocate)(size_t alignment, size_t size);
static void (*system_free)(void *);
static void *(*call_python)(void *function, const char *format, ...);
static void *on_message, *on_fault;
static size_t heap_bytes;
static char text[80000];
static const char *fault_file = "";

void start(void *allocate, void *release, void *call, void *message, void *fault, size_t heap)
{
    system_allocate = allocate;
    system_free = release;
    call_python = call;
    on_message = message;
    on_fault = fault;
    heap_bytes = heap;
}

static _Noreturn void fault(const char *kind, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, 1000, format, arguments);
    va_end(arguments);
    call_python(on_fault, "syiy", kind, fault_file, line, text);
    __builtin_trap();
}

void player_debugmsg(int level, const char *format, ...)
{
    if (level > log_level || log_level < 1)
        return;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    call_python(on_message, "iy", level < 1 ? 1 : level, length < 0 ? format : text);
}

/* MT19937, by Matsumoto and Nishimura (1998), seeded from an array as in their 2002 revision. */

enum { WORDS = 624, OFFSET = 397 };
static uint32_t state[WORDS];
static int next_word;

static uint32_t spread(uint32_t word) { return word ^ word >> 30; }

static int after(int i)
{
    if (i + 1 < WORDS)
        return i + 1;
    state[0] = state[WORDS - 1];
    return 1;
}

/* The key has at most WORDS words. */
void seed(const uint32_t *key, size_t length)
{
    state[0] = 19650218;
    for (int i = 1; i < WORDS; i++)
        state[i] = 1812433253u * spread(state[i - 1]) + i;
    int i = 1;
    for (size_t step = 0, k = 0; step < WORDS; step++, i = after(i), k = k + 1 < length ? k + 1 : 0)
        state[i] = (state[i] ^ 1664525u * spread(state[i - 1])) + key[k] + k;
    for (int step = 1; step < WORDS; step++, i = after(i))
        state[i] = (state[i] ^ 1566083941u * spread(state[i - 1])) - i;
    state[0] = 0x80000000u;
    next_word = 0;
}

void player_srand(unsigned number) { seed(&number, 1); }

int player_rand(void)
{
    int i = next_word;
    next_word = (i + 1) % WORDS;
    uint32_t y = (state[i] & 0x80000000u) | (state[next_word] & 0x7fffffffu);
    y = state[i] = state[(i + OFFSET) % WORDS] ^ y >> 1 ^ (y & 1 ? 0x9908b0dfu : 0);
    y ^= y >> 11;
    y ^= y << 7 & 0x9d2c5680u;
    y ^= y << 15 & 0xefc60000u;
    y ^= y >> 18;
    return y >> 1;
}

/* The heap. Live blocks are listed in a hash table with linear probing, and not in headers before
 * the blocks, so that any pointer at all can be judged without reading through it. */

enum { ALIGNMENT = 16 };
struct block { void *start; size_t size; };
static struct block *table;
static size_t slots, blocks;

static void *zeroed(size_t alignment, size_t size)
{
    void *start = system_allocate(alignment, (size + alignment) & -alignment);
    if (!start)
        fault("memory", 0, "went over the memory limit");
    return memset(start, 0, size); /* so that a player that reads before it writes still repeats */
}

static size_t home(void *start)
{
    return ((uintptr_t)start * 0x9e3779b97f4a7c15u >> 32) & (slots - 1);
}

static struct block *slot_for(void *start)
{
    size_t i = home(start);
    while (table[i].start && table[i].start != start)
        i = (i + 1) & (slots - 1);
    return &table[i];
}

static void grow_table(void)
{
    struct block *old = table;
    size_t old_slots = slots;
    slots = slots ? 2 * slots : 64;
    table = zeroed(ALIGNMENT, slots * sizeof *table);
    for (size_t i = 0; i < old_slots; i++)
        if (old[i].start)
            *slot_for(old[i].start) = old[i];
    system_free(old);
}

static struct block *live_block(void *start, const char *function)
{
    struct block *block = slots ? slot_for(start) : NULL;
    if (!block || !block->start)
        fault("crash", 0, "called %s on memory that is already freed, or not from malloc", function);
    return block;
}

static void unlist(struct block *block)
{
    size_t gap = block - table, mask = slots - 1;
    held_bytes -= block->size;
    blocks--;
    /* Move up whatever a search could no longer reach across the gap. */
    for (size_t i = (gap + 1) & mask; table[i].start; i = (i + 1) & mask)
        if (((i - home(table[i].start)) & mask) >= ((i - gap) & mask)) {
            table[gap] = table[i];
            gap = i;
        }
    table[gap].start = NULL;
}

static void *allocate(size_t alignment, size_t size, const char *function)
{
    if (size > heap_bytes - held_bytes)
        fault("memory", 0, "asked %s for %zu byte%s while holding %zu; the heap limit is %zu bytes",
              function, size, size == 1 ? "" : "s", held_bytes, heap_bytes);
    if (2 * blocks >= slots)
        grow_table();
    void *start = zeroed(alignment, size);
    *slot_for(start) = (struct block){start, size};
    blocks++;
    held_bytes += size;
    return start;
}

void *player_malloc(size_t size) { return allocate(ALIGNMENT, size, "malloc"); }

void *player_calloc(size_t count, size_t size)
{
    if (size && count > SIZE_MAX / size)
        fault("memory", 0, "asked calloc for %zu times %zu bytes; the heap limit is %zu bytes",
              count, size, heap_bytes);
    return allocate(ALIGNMENT, count * size, "calloc");
}

void *player_aligned_alloc(size_t alignment, size_t size)
{
    if (!alignment || alignment & (alignment - 1))
        return NULL;
    return allocate(alignment < ALIGNMENT ? ALIGNMENT : alignment, size, "aligned_alloc");
}

void player_free(void *start)
{
    if (start) {
        unlist(live_block(start, "free"));
        system_free(start);
    }
}

void *player_realloc(void *old, size_t size)
{
    if (!old)
        return allocate(ALIGNMENT, size, "realloc");
    struct block *block = live_block(old, "realloc");
    size_t kept = block->size < size ? block->size : size;
    unlist(block); /* first, since the old block and the new never count together */
    void *start = size ? memcpy(allocate(ALIGNMENT, size, "realloc"), old, kept) : NULL;
    system_free(old);
    return start;
}

/* A player never exits, and has no environment and no locale but "C". */

void player_exit(int status)
{
    fault("crash", 0, "exited with status %d; a bot must return from each callback", status);
}

void player__Exit(int status) { player_exit(status); }
void player_quick_exit(int status) { player_exit(status); }
int player_atexit(void (*function)(void)) { return 0; }
int player_at_quick_exit(void (*function)(void)) { return 0; }
char *player_getenv(const char *name) { return NULL; }

char *player_setlocale(int category, const char *name)
{
    return !name || !*name || !strcmp(name, "C") ? "C" : NULL;
}

void player___assert_fail(const char *claim, const char *file, unsigned line, const char *function)
{
    fault_file = file;
    fault("crash", line, "assertion failed: %s", claim);
}
