// Plays the first legal move, without parsing the question.
#include <unistd.h>

int main(void) {
    static char line[1 << 16];
    for (long size; (size = read(0, line, sizeof line)) > 0;)
        if (line[size - 1] == '\n') write(1, "move #0\n", 8);
}
