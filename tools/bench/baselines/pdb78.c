// The textbook fast 15-puzzle solver (Korf and Felner, 2002): one thread, IDA*, an
// additive 7-8 pattern database, and the larger estimate of a board and its mirror image.
//
// An entry is indexed by the set of cells that a pattern's tiles occupy, and by their
// order in those cells. A sideways move keeps the order. A vertical move takes the tile
// at one place of the order to another, which `shift` tabulates.
//
// Usage: pdb78 TABLE_FILE < boards    (the goal is 1..15 0; builds the 577 MB file if absent)
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define COUNT __builtin_popcount
#define LOWEST __builtin_ctzll
// Runs once for each bit of a set, which is then LOWEST(rest).
#define EACH_BIT(rest, set) for (uint64_t rest = (set); rest; rest &= rest - 1)

enum { SIDE = 4, CELLS = 16, ALL_CELLS = 0xffff, MAX_TILES = 8, MAX_SETS = 12870, MAX_NODES = 50000, UNSEEN = 255 };
enum { NOT_RIGHT_EDGE = 0x7777, NOT_LEFT_EDGE = 0xeeee, DARK_CELLS = 0x5a5a };

typedef struct {
  int first_tile, tiles, orders, sets;
  uint16_t *shift[MAX_TILES][MAX_TILES];  // NULL if the order stays
  uint8_t *distance;
} Pattern;

static Pattern patterns[2] = {{1, 8, 40320, 12870}, {9, 7, 5040, 11440}};
static uint16_t set_id[ALL_CELLS + 1];

static inline int pattern_of(int tile) { return tile >= 9; }
static inline uint8_t *entries(const Pattern *p, int set) { return p->distance + (size_t)set_id[set] * p->orders; }
static inline int place_in(int set, int cell) { return COUNT(set & ((1 << cell) - 1)); }
static inline int moved(int set, int from, int to) { return set ^ (1 << from) ^ (1 << to); }
static inline int mirror(int cell) { return cell % SIDE * SIDE + cell / SIDE; }

static inline int around(int set) {
  int vertical = set << SIDE | set >> SIDE;
  int sideways = (set & NOT_RIGHT_EDGE) << 1 | (set & NOT_LEFT_EDGE) >> 1;
  return (vertical | sideways) & ALL_CELLS;
}

static int rank(const int *order, int n) {
  int rank = 0;
  for (int i = 0; i < n; i++) {
    rank *= n - i;
    for (int j = i + 1; j < n; j++) rank += order[j] < order[i];
  }
  return rank;
}

static void unrank(int *order, int n, int rank) {
  for (int i = n - 1; i >= 0; i--) {
    order[i] = rank % (n - i);
    rank /= n - i;
    for (int j = i + 1; j < n; j++) order[j] += order[j] >= order[i];
  }
}

static int rank_after_shift(const int *order, int n, int from, int to) {
  int shifted[MAX_TILES];
  for (int place = 0, source = 0; place < n; place++) {
    if (source == from) source++;
    shifted[place] = place == to ? order[from] : order[source++];
  }
  return rank(shifted, n);
}

static void tabulate(Pattern *p) {
  int n = p->tiles;
  for (int set = 0, id = 0; set <= ALL_CELLS; set++)
    if (COUNT(set) == n) set_id[set] = id++;
  for (int r = 0; r < p->orders; r++) {
    int order[MAX_TILES];
    unrank(order, n, r);
    for (int from = 0; from < n; from++)
      for (int to = 0; to < n; to++) {
        if (from == to || abs(from - to) >= SIDE) continue;
        if (r == 0) p->shift[from][to] = malloc(p->orders * sizeof(uint16_t));
        p->shift[from][to][r] = rank_after_shift(order, n, from, to);
      }
  }
}

// A node is a set of cells, and the region of the others that the blank is in.
static int node_at[MAX_SETS][CELLS], set_of[MAX_NODES], region_of[MAX_NODES];

static int list_nodes(int tiles) {
  int nodes = 0;
  for (int set = 0; set <= ALL_CELLS; set++) {
    if (COUNT(set) != tiles) continue;
    for (int left = ALL_CELLS & ~set; left; nodes++) {
      int region = 1 << LOWEST(left);
      while (around(region) & left & ~region) region |= around(region) & left;
      EACH_BIT(cells, region) node_at[set_id[set]][LOWEST(cells)] = nodes;
      set_of[nodes] = set;
      region_of[nodes] = region;
      left &= ~region;
    }
  }
  return nodes;
}

static void add_shifted(uint64_t *next, const uint64_t *source, int words, const uint16_t *shift) {
  for (int w = 0; w < words; w++) {
    if (!shift) {
      next[w] |= source[w];
      continue;
    }
    EACH_BIT(orders, source[w]) {
      int order = shift[64 * w + LOWEST(orders)];
      next[order / 64] |= 1ull << (order % 64);
    }
  }
}

// A breadth-first search, with a bitmap of orders for each node.
static void build(Pattern *p) {
  int nodes = list_nodes(p->tiles), words = (p->orders + 63) / 64;
  int goal = ((1 << p->tiles) - 1) << (p->first_tile - 1);
  uint64_t(*frontier)[words] = calloc(nodes, sizeof *frontier);
  uint64_t(*seen)[words] = calloc(nodes, sizeof *seen);
  memset(p->distance, UNSEEN, (size_t)p->sets * p->orders);
  int start = node_at[set_id[goal]][CELLS - 1];
  frontier[start][0] = seen[start][0] = 1;
  entries(p, goal)[0] = 0;

  for (int depth = 1, grew = 1; grew; depth++) {
    grew = 0;
    for (int node = 0; node < nodes; node++) {
      int set = set_of[node];
      int wrong_parity = (COUNT(set & DARK_CELLS) + COUNT(goal & DARK_CELLS) + depth) % 2;
      if (wrong_parity) continue;
      uint64_t *next = memset(frontier[node], 0, sizeof *frontier);
      EACH_BIT(targets, set) EACH_BIT(sources, around(1 << LOWEST(targets)) & region_of[node]) {
        int from = LOWEST(sources), to = LOWEST(targets), before = moved(set, to, from);
        add_shifted(next, frontier[node_at[set_id[before]][to]], words, p->shift[place_in(before, from)][place_in(set, to)]);
      }
      uint8_t *distance = entries(p, set);
      for (int w = 0; w < words; w++) {
        next[w] &= ~seen[node][w];
        seen[node][w] |= next[w];
        grew |= next[w] != 0;
        EACH_BIT(orders, next[w]) {
          uint8_t *entry = &distance[64 * w + LOWEST(orders)];
          if (*entry == UNSEEN) *entry = depth;
        }
      }
    }
  }
  free(frontier);
  free(seen);
}

// A View is a board, or its mirror image, as each pattern sees it.
typedef struct {
  uint16_t set[2], order[2];
  uint8_t estimate[2];
} View;

static int board[CELLS], mirror_tile[CELLS];

static inline int estimate(const View *v) { return v->estimate[0] + v->estimate[1]; }

static inline void slide(View *v, int tile, int from, int to) {
  int k = pattern_of(tile), after = moved(v->set[k], from, to);
  const uint16_t *shift = patterns[k].shift[place_in(v->set[k], from)][place_in(after, to)];
  if (shift) v->order[k] = shift[v->order[k]];
  v->set[k] = after;
  v->estimate[k] = entries(&patterns[k], after)[v->order[k]];
}

static View view_of(const int *cells) {
  View v = {0};
  int order[2][MAX_TILES], tiles[2] = {0};
  for (int cell = 0; cell < CELLS; cell++) {
    if (cells[cell] == 0) continue;
    int k = pattern_of(cells[cell]);
    v.set[k] |= 1 << cell;
    order[k][tiles[k]++] = cells[cell];
  }
  for (int k = 0; k < 2; k++) {
    v.order[k] = rank(order[k], tiles[k]);
    v.estimate[k] = entries(&patterns[k], v.set[k])[v.order[k]];
  }
  return v;
}

static int reaches_goal(const View *plain, const View *mirrored, int blank, int came_from, int moves_left) {
  if (moves_left == 0) return 1;
  EACH_BIT(cells, around(1 << blank) & ~(1 << came_from)) {
    int from = LOWEST(cells), tile = board[from];
    View a = *plain, b = *mirrored;
    slide(&a, tile, from, blank);
    slide(&b, mirror_tile[tile], mirror(from), mirror(blank));
    if (estimate(&a) >= moves_left || estimate(&b) >= moves_left) continue;
    board[blank] = tile;
    if (reaches_goal(&a, &b, from, blank, moves_left - 1)) return 1;
    board[from] = tile;
  }
  return 0;
}

static int solve(void) {
  int image[CELLS], blank = 0, inversions = 0;
  for (int cell = 0; cell < CELLS; cell++) {
    image[mirror(cell)] = mirror_tile[board[cell]];
    if (board[cell] == 0) blank = cell;
    for (int earlier = 0; earlier < cell; earlier++) inversions += board[cell] != 0 && board[earlier] > board[cell];
  }
  if ((inversions + blank / SIDE) % 2 == 0) return -1;
  View plain = view_of(board), mirrored = view_of(image);
  int moves = estimate(&plain);
  while (!reaches_goal(&plain, &mirrored, blank, blank, moves)) moves += 2;
  return moves;
}

static void point_at(uint8_t *table) {
  patterns[0].distance = table;
  patterns[1].distance = table + (size_t)patterns[0].sets * patterns[0].orders;
}

static int write_table(const char *path, size_t size) {
  point_at(malloc(size));
  build(&patterns[0]);
  build(&patterns[1]);
  FILE *file = fopen(path, "wb");
  int written = file && fwrite(patterns[0].distance, 1, size, file) == size && fclose(file) == 0;
  free(patterns[0].distance);
  return written;
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  size_t size = 0;
  for (int k = 0; k < 2; k++) {
    tabulate(&patterns[k]);
    size += (size_t)patterns[k].sets * patterns[k].orders;
  }
  if (access(argv[1], R_OK) != 0 && !write_table(argv[1], size)) return 1;
  int flags = MAP_SHARED;
#ifdef MAP_POPULATE
  flags |= MAP_POPULATE;
#endif
  point_at(mmap(NULL, size, PROT_READ, flags, open(argv[1], O_RDONLY), 0));
  for (int tile = 1; tile < CELLS; tile++) mirror_tile[tile] = mirror(tile - 1) + 1;

  for (;;) {
    for (int cell = 0; cell < CELLS; cell++)
      if (scanf("%d", &board[cell]) != 1) return 0;
    printf("%d\n", solve());
  }
}
