// The textbook search: one thread, a FIFO queue, a Lehmer rank and a byte for each
// arrangement, for boards of up to 12 cells. It is the baseline for building tables.
//
// Usage: queue_bfs ROWS COLS < boards    (integers; the goal is 1, 2, ... blank last)
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CELLS = 12, UNSEEN = 255, RING = 1 << 26, BLANK_SHIFT = 60 };
static int cols, cells;

// A Board is four bits a cell, with the blank's cell in the top four.
typedef uint64_t Board;

static inline Board place(uint64_t tile, int cell) { return tile << (4 * cell); }

static inline Board slide(Board board, int blank, int to) {
  Board tiles = board & ~((Board)15 << BLANK_SHIFT);
  uint64_t tile = (tiles >> (4 * to)) & 15;
  return (tiles - place(tile, to) + place(tile, blank)) | (Board)to << BLANK_SHIFT;
}

static inline uint32_t rank(Board board) {
  uint32_t rank = 0, seen = 0;
  for (int cell = 0; cell < cells - 1; cell++, board >>= 4) {
    uint32_t tile = board & 15, bit = 1u << tile;
    uint32_t smaller_later = tile - __builtin_popcount(seen & (bit - 1));
    rank = rank * (cells - cell) + smaller_later;
    seen |= bit;
  }
  return rank;
}

static uint8_t *search(Board goal) {
  size_t arrangements = 1;
  for (int n = 2; n <= cells; n++) arrangements *= n;
  uint8_t *distance = memset(malloc(arrangements), UNSEEN, arrangements);
  Board *queue = malloc(RING * sizeof *queue);
  size_t head = 0, tail = 1;
  queue[0] = goal;
  distance[rank(goal)] = 0;
  for (int depth = 1; head < tail; depth++) {
    for (size_t level_end = tail; head < level_end; head++) {
      Board board = queue[head % RING];
      int blank = board >> BLANK_SHIFT, col = blank % cols;
      int targets[4] = {blank - cols, blank + cols, col > 0 ? blank - 1 : -1, col < cols - 1 ? blank + 1 : -1};
      for (int move = 0; move < 4; move++) {
        if (targets[move] < 0 || targets[move] >= cells) continue;
        Board next = slide(board, blank, targets[move]);
        uint32_t index = rank(next);
        if (distance[index] != UNSEEN) continue;
        distance[index] = depth;
        queue[tail++ % RING] = next;
      }
    }
  }
  free(queue);
  return distance;
}

static int read_board(Board *board) {
  *board = 0;
  for (int cell = 0, tile; cell < cells; cell++) {
    if (scanf("%d", &tile) != 1) return 0;
    *board |= place(tile, cell);
  }
  return 1;
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  cols = atoi(argv[2]);
  cells = atoi(argv[1]) * cols;
  if (cells < 4 || cells > MAX_CELLS) return 2;

  Board goal = (Board)(cells - 1) << BLANK_SHIFT;
  for (int cell = 0; cell < cells - 1; cell++) goal |= place(cell + 1, cell);
  const uint8_t *distance = search(goal);
  for (Board board; read_board(&board);) {
    int moves = distance[rank(board)];
    printf("%d\n", moves == UNSEEN ? -1 : moves);
  }
}
