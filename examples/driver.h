/* What the drivers in C and C++ share: reading vectors, and writing results for `exactbound audit --results`.
   Each call runs in a process of its own, so one that aborts or hangs costs only its row. Needs POSIX. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SECONDS = 1, MAX_COLUMNS = 64, MAX_LINE = 4096, REFUSED = 64 };

/* The library's result for one of exactbound's functions, with the arguments in the file's order. */
typedef double Answer(const char *function, const double *arguments);

/* Ends the whole run, where the fault is not the library's. */
__attribute__((noreturn)) static void refuse(const char *reason, const char *detail) {
    fprintf(stderr, "%s %s\n", reason, detail);
    exit(REFUSED);
}

/* No cell of a vector holds a comma. */
static int split(char *line, char **cells) {
    int count = 0;
    line[strcspn(line, "\r\n")] = 0;
    while (line && count < MAX_COLUMNS) cells[count++] = strsep(&line, ",");
    return count;
}

static int column(char **names, int count, const char *name) {
    for (int i = 0; i < count; i++)
        if (!strcmp(names[i], name)) return i;
    refuse("the vectors have no column", name);
}

/* Gives the outcome, and sets the result if that is "ok". */
static const char *call(Answer *answer, const char *function, const double *arguments, double *result) {
    int ends[2], status;
    pid_t child;
    if (pipe(ends) || (child = fork()) < 0) refuse("cannot start a process for", function);
    if (child == 0) {
        struct rlimit no_core_file = {0, 0};
        setrlimit(RLIMIT_CORE, &no_core_file);
        alarm(SECONDS);
        *result = answer(function, arguments);
        _exit(write(ends[1], result, sizeof *result) < 0);
    }
    close(ends[1]);
    int answered = read(ends[0], result, sizeof *result) == sizeof *result;
    close(ends[0]);
    waitpid(child, &status, 0);
    if (WIFEXITED(status) && WEXITSTATUS(status) == REFUSED) exit(REFUSED);
    if (answered) return "ok";
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ? "hung" : "raised";
}

static int drive(const char *from, const char *to, const char *subject, const char *version, Answer *answer) {
    char line[MAX_LINE], *cells[MAX_COLUMNS];
    FILE *vectors = fopen(from, "r");
    /* With a buffer, a child that calls exit() could move the place in the file that it shares with its parent. */
    if (!vectors || setvbuf(vectors, NULL, _IONBF, 0) || !fgets(line, sizeof line, vectors))
        refuse("cannot read", from);
    /* The arguments come before the column "value". */
    int width = split(line, cells), arity = column(cells, width, "value");
    int regime = column(cells, width, "regime"), function = column(cells, width, "function");

    FILE *results = fopen(to, "w");
    if (!results) refuse("cannot write", to);
    for (int i = 0; i < arity; i++) fprintf(results, "%s,", cells[i]);
    fprintf(results, "result,regime,subject,subject_version,outcome\n");

    /* Flushed before each call, lest a child write the same rows again. */
    while (fflush(results) == 0 && fgets(line, sizeof line, vectors)) {
        double arguments[MAX_COLUMNS], result;
        if (split(line, cells) != width) refuse("a row does not match the header in", from);
        for (int i = 0; i < arity; i++) arguments[i] = strtod(cells[i], NULL);
        const char *outcome = call(answer, cells[function], arguments, &result);
        /* 17 digits give back the same floats. */
        for (int i = 0; i < arity; i++) fprintf(results, "%.17g,", arguments[i]);
        if (!strcmp(outcome, "ok")) fprintf(results, "%.17g", result);
        fprintf(results, ",%s,%s,%s,%s\n", cells[regime], subject, version, outcome);
    }
    if (ferror(results) || fclose(results)) refuse("cannot write", to);
    return 0;
}
