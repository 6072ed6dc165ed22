// A GAME_TITLE bot in C++. Try it with: cardhall play GAME_NAME THIS_FILE OPPONENTS
//
// The questions: GAME_QUESTIONS
// The view's fields: VIEW_FIELDS

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <string>
#include <vector>

// One value of JSON: view["hand"][0].text, or .number for a number or a boolean.
struct Json {
    enum { Null, Number, Text, List, Object } kind = Null;
    double number = 0;
    std::string text;
    std::vector<Json> items;        // of a list or an object
    std::vector<std::string> names; // of an object's items

    size_t size() const { return items.size(); }
    const Json &operator[](size_t place) const { return items.at(place); }
    const Json &operator[](const std::string &name) const {
        static const Json missing;
        for (size_t place = 0; place < names.size(); place++)
            if (names[place] == name) return items[place];
        return missing;
    }
};

std::mt19937 chance; // Seeded for each game, so that a match repeats.

// Gives the place of a move in `legal`. `history` has every event of this game so far.
size_t choose(const std::string &asked, const Json &view, const Json &legal,
              const std::vector<Json> &history) {
    if (history.empty()) fprintf(stderr, "%s, with %zu cards\n", asked.c_str(), view["hand"].size());
    return chance() % legal.size();
}

// ---- The rest reads the questions and prints the answers. ----

std::string read_text(const char *&at) {
    std::string text;
    for (at++; *at != '"'; at++) {
        if (*at != '\\') text += *at;
        else if (*++at == 'n') text += '\n';
        else text += *at == 't' ? '\t' : *at;
    }
    at++;
    return text;
}

// The referee's JSON is always well formed, and has no spaces between its parts.
Json read_json(const char *&at) {
    Json value;
    if (*at == '"') {
        value.kind = Json::Text;
        value.text = read_text(at);
    } else if (*at == '[' || *at == '{') {
        value.kind = *at++ == '[' ? Json::List : Json::Object;
        while (*at != ']' && *at != '}') {
            if (value.kind == Json::Object) {
                value.names.push_back(read_text(at));
                at++;
            }
            value.items.push_back(read_json(at));
            at += *at == ',';
        }
        at++;
    } else {
        value.kind = *at == 'n' ? Json::Null : Json::Number;
        value.number = *at == 't' ? 1 : strtod(at, nullptr);
        at += strcspn(at, ",]}");
    }
    return value;
}

int main() {
    std::vector<Json> history;
    char *line = nullptr;
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        const char *at = line;
        const Json question = read_json(at), &view = question["view"];
        if (question["new_game"].number) {
            history.clear();
            chance.seed(std::random_device()());
        }
        for (const Json &event : view["history"].items) history.push_back(event);
        // Any other legal move can be sent as JSON, as in: move ["R1", "R2", "R3"]
        printf("move #%zu\n", choose(question["asked"].text, view, question["legal"], history));
        fflush(stdout);
    }
}
