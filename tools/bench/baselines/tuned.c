// What a strong contestant would write for a huge 3x3 file: one thread, block
// reads, a Lehmer rank, a byte table. It trusts its input and checks nothing.
//
// Usage: tuned hash|grid < boards    (hash is boj11112, and grid is boj1525)
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { SIDE = 3, CELLS = 9, ARRANGEMENTS = 362880, UNSEEN = 255, BLOCK = 1 << 17 };

// A line is copied whole, and the output then grows by its length.
typedef struct {
  char text[15];
  uint8_t length;
} Line;

static uint8_t distance[ARRANGEMENTS];
static Line lines[256];

static inline uint32_t rank(const uint8_t *board) {
  uint32_t rank = 0, seen = 0;
#pragma GCC unroll 8
  for (int cell = 0; cell < CELLS - 1; cell++) {
    uint32_t bit = 1u << board[cell];
    uint32_t smaller_later = board[cell] - __builtin_popcount(seen & (bit - 1));
    rank = rank * (CELLS - cell) + smaller_later;
    seen |= bit;
  }
  return rank;
}

static void search(void) {
  static uint8_t queue[ARRANGEMENTS / 2][CELLS] = {{1, 2, 3, 4, 5, 6, 7, 8, 0}};
  memset(distance, UNSEEN, sizeof distance);
  distance[rank(queue[0])] = 0;
  for (int head = 0, tail = 1; head < tail; head++) {
    const uint8_t *board = queue[head];
    int blank = (const uint8_t *)memchr(board, 0, CELLS) - board;
    int col = blank % SIDE, moves = distance[rank(board)];
    int targets[4] = {blank - SIDE, blank + SIDE, col > 0 ? blank - 1 : -1, col < SIDE - 1 ? blank + 1 : -1};
    for (int move = 0; move < 4; move++) {
      int to = targets[move];
      if (to < 0 || to >= CELLS) continue;
      uint8_t next[CELLS];
      memcpy(next, board, CELLS);
      next[blank] = next[to];
      next[to] = 0;
      uint32_t index = rank(next);
      if (distance[index] != UNSEEN) continue;
      distance[index] = moves + 1;
      memcpy(queue[tail++], next, CELLS);
    }
  }
}

static void skip_line(void) {
  char c;
  while (read(STDIN_FILENO, &c, 1) == 1 && c != '\n') continue;
}

int main(int argc, char **argv) {
  static uint8_t input[BLOCK], cells[BLOCK + 16], found[BLOCK];
  static char output[2 * BLOCK];
  int has_count = argc > 1 && strcmp(argv[1], "hash") == 0;

  search();
  for (int moves = 0; moves < UNSEEN; moves++) lines[moves].length = sprintf(lines[moves].text, "%d\n", moves);
  lines[UNSEEN].length = sprintf(lines[UNSEEN].text, has_count ? "impossible\n" : "-1\n");
  if (has_count) skip_line();

  int held = 0;  // cells that are not yet answered
  for (ssize_t size; (size = read(STDIN_FILENO, input, BLOCK)) > 0;) {
    for (int i = 0; i < size; i++) {
      cells[held] = input[i] < '0' ? 0 : input[i] - '0';
      held += input[i] > ' ';
    }
    int boards = held / CELLS;
    for (int b = 0; b < boards; b++) found[b] = distance[rank(cells + CELLS * b)];
    char *end = output;
    for (int b = 0; b < boards; b++) {
      memcpy(end, &lines[found[b]], sizeof(Line));
      end += lines[found[b]].length;
    }
    fwrite(output, 1, end - output, stdout);
    held %= CELLS;
    memmove(cells, cells + CELLS * boards, held);
  }
}
