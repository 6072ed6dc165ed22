// A GAME_TITLE bot in C. Try it with: cardhall play GAME_NAME THIS_FILE OPPONENTS
//
// The questions: GAME_QUESTIONS
// The view's fields: VIEW_FIELDS

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// One value of JSON: field(view, "hand")->items[0].text, or .number for a number or a boolean.
typedef struct Json {
    enum { NOTHING, NUMBER, TEXT, LIST, OBJECT } kind;
    double number;
    char *text;
    char *name; // within an object
    struct Json *items;
    int size;
} Json;

static const Json *field(const Json *object, const char *name) {
    static const Json missing;
    for (int place = 0; place < object->size; place++)
        if (!strcmp(object->items[place].name, name)) return &object->items[place];
    return &missing;
}

// Gives the place of a move in `legal`. `history` lists every event of this game so far.
// rand() is seeded for each game, so that a match repeats.
static int choose(const char *asked, const Json *view, const Json *legal, const Json *history) {
    if (!history->size) fprintf(stderr, "%s, with %d cards\n", asked, field(view, "hand")->size);
    return rand() % legal->size;
}

// ---- The rest reads the questions and prints the answers. ----

static void append(Json *list, Json item) {
    if (!(list->size & (list->size - 1))) // The room doubles whenever it is full.
        list->items = realloc(list->items, (2 * list->size + 1) * sizeof item);
    if (!list->items) abort();
    list->items[list->size++] = item;
}

static void release(Json *value) {
    for (int place = 0; place < value->size; place++) release(&value->items[place]);
    free(value->items), free(value->text), free(value->name);
    *value = (Json){0};
}

static char *read_text(char **at) {
    char *start = ++*at, *end = start;
    for (; **at != '"'; ++*at) {
        int is_escaped = **at == '\\';
        char letter = *(*at += is_escaped);
        *end++ = is_escaped && letter == 'n' ? '\n' : is_escaped && letter == 't' ? '\t' : letter;
    }
    ++*at;
    return strndup(start, end - start);
}

// The referee's JSON is always well formed, and has no spaces between its parts.
static Json read_json(char **at) {
    Json value = {0};
    if (**at == '"') {
        value.kind = TEXT;
        value.text = read_text(at);
    } else if (**at == '[' || **at == '{') {
        value.kind = *(*at)++ == '[' ? LIST : OBJECT;
        while (**at != ']' && **at != '}') {
            char *name = value.kind == OBJECT ? read_text(at) : NULL;
            *at += value.kind == OBJECT;
            Json item = read_json(at);
            item.name = name;
            append(&value, item);
            *at += **at == ',';
        }
        ++*at;
    } else {
        value.kind = **at == 'n' ? NOTHING : NUMBER;
        value.number = **at == 't' ? 1 : strtod(*at, NULL);
        *at += strcspn(*at, ",]}");
    }
    return value;
}

int main(void) {
    Json history = {0};
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        char *at = line;
        Json question = read_json(&at);
        const Json *view = field(&question, "view");
        if (field(&question, "new_game")->number) {
            unsigned seed;
            getentropy(&seed, sizeof seed);
            srand(seed);
            release(&history);
        }
        Json *news = (Json *)field(view, "history"); // Its events move into the whole history.
        for (int place = 0; place < news->size; place++) append(&history, news->items[place]);
        if (news->size) news->size = 0;
        const char *asked = field(&question, "asked")->text;
        // Any other legal move can be sent as JSON, as in: move ["R1", "R2", "R3"]
        printf("move #%d\n", choose(asked, view, field(&question, "legal"), &history));
        fflush(stdout);
        release(&question);
    }
}
