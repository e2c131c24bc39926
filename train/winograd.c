// 3x3 convolutions of square boards, and their gradients, for winograd.py.
//
// Winograd's method makes a 3x3 tile of the output with 25 products in place of 81. Its
// polynomials are evaluated at 0, 1, -1, 2 and infinity. A few tiles at a time go through all its
// steps, so that they stay in the cache. Arrays are contiguous, with channels last.
//
// It is compiled for each SIDE, INPUTS and OUTPUTS, the last two in sixteens, which makes every
// stride a constant.

#include <stddef.h>
#include <string.h>

#if defined(__AVX512F__)
enum { LANES = 16, ROWS = 8 };
#elif defined(__AVX__)
enum { LANES = 8, ROWS = 4 };
#else
enum { LANES = 4, ROWS = 4 };
#endif
enum { TILE = 3, SPAN = 5, TERMS = SPAN * SPAN, CHUNK = 40 };
enum { AREA = SIDE * SIDE, ACROSS = (SIDE + TILE - 1) / TILE, TILES = ACROSS * ACROSS };
// A gap of one cache line keeps the terms of a tile out of one cache set.
enum { LINE = 16, GAP = LINE, PAIRS = INPUTS * OUTPUTS, FILTER_STRIDE = PAIRS + GAP };
enum { INPUT_STRIDE = CHUNK * INPUTS + GAP, OUTPUT_STRIDE = CHUNK * OUTPUTS + GAP };

typedef float Vector __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
#define AT(pointer) (*(Vector *)(pointer))
#define INLINE static inline __attribute__((always_inline))
#define EACH(i, count) _Pragma("GCC unroll 8") for (int i = 0; i < (count); i++)

typedef struct { int board, row, column; ptrdiff_t corner; } Tile;
typedef struct { Vector of[SPAN]; } Line;
typedef struct { Vector of[SPAN][SPAN]; } Square;

INLINE Vector where_positive(Vector test, Vector value) {
    return (Vector)((test > 0) & (__typeof__(test > 0))value);
}

INLINE Line input_to_terms(const Vector *d) {
    Vector odd = d[3] - d[1];
    return (Line){{2 * (d[0] - d[2]) + odd, odd - d[1] - d[2], odd + 3 * (d[1] - d[2]), odd,
                   d[4] - d[2] - 2 * odd}};
}

INLINE Line terms_to_output(const Vector *m) {
    Vector sum = m[1] + m[2];
    return (Line){{m[0] + sum + m[3], m[1] - m[2] + 2 * m[3], sum + 4 * m[3] + m[4]}};
}

// The transpose of `terms_to_output`.
INLINE Line output_to_terms(const Vector *y) {
    Vector even = y[0] + y[2];
    return (Line){{y[0], even + y[1], even - y[1], y[0] + 2 * y[1] + 4 * y[2], y[2]}};
}

static const float WEIGHT_OF_TERM[SPAN] = {1 / 2.f, -1 / 2.f, -1 / 6.f, 1 / 6.f, 1};

INLINE Line filter_to_terms(const Vector *g) {
    Line terms = output_to_terms(g);
    EACH(i, SPAN) terms.of[i] *= WEIGHT_OF_TERM[i];
    return terms;
}

// The transpose of `filter_to_terms`.
INLINE Line terms_to_filter(const Vector *terms) {
    Vector weighted[SPAN];
    EACH(i, SPAN) weighted[i] = terms[i] * WEIGHT_OF_TERM[i];
    return terms_to_output(weighted);
}

// Applies `step`, which turns `from` numbers into `to`, along the rows and then the columns.
INLINE void transform(Square *square, Line step(const Vector *), int from, int to) {
    Square turned;
    EACH(i, from) {
        Line line = step(square->of[i]);
        EACH(j, to) turned.of[j][i] = line.of[j];
    }
    EACH(j, to) {
        Line line = step(turned.of[j]);
        EACH(i, to) square->of[i][j] = line.of[i];
    }
}

INLINE void store_terms(const Square *square, float *terms, ptrdiff_t stride) {
    EACH(i, SPAN) EACH(j, SPAN) AT(terms + (i * SPAN + j) * stride) = square->of[i][j];
}

INLINE void load_terms(Square *square, const float *terms, ptrdiff_t stride) {
    EACH(i, SPAN) EACH(j, SPAN) square->of[i][j] = AT(terms + (i * SPAN + j) * stride);
}

INLINE Tile tile_at(int number) {
    int board = number / TILES, row = number / ACROSS % ACROSS * TILE;
    int column = number % ACROSS * TILE;
    return (Tile){board, row, column, ((ptrdiff_t)board * SIDE + row) * SIDE + column};
}

// Whether the point `i` rows and `j` columns from a tile's corner is on the board. Most of these
// tests fall away when compiled.
INLINE int is_on_board(Tile tile, int i, int j) {
    int sure = SIDE - TILE * (ACROSS - 1);
    return (i >= 0 || tile.row > 0) && (i < sure || tile.row + i < SIDE) &&
           (j >= 0 || tile.column > 0) && (j < sure || tile.column + j < SIDE);
}

// Fills one chunk's terms from the points around each tile (`width` is SPAN) or in it (TILE).
INLINE void spread(int first, int count, const float *x, int channels, int width, int rectifies,
                   float *terms) {
    int border = (width - TILE) / 2;
    for (int t = 0; t < count; t++) {
        Tile tile = tile_at(first + t);
        for (int c = 0; c < channels; c += LANES) {
            const float *corner = x + tile.corner * channels + c;
            Square square;
            EACH(i, width) EACH(j, width) {
                int down = i - border, right = j - border;
                Vector value = {0};
                if (is_on_board(tile, down, right))
                    value = AT(corner + (down * SIDE + right) * channels);
                square.of[i][j] = rectifies ? where_positive(value, value) : value;
            }
            if (width == SPAN) transform(&square, input_to_terms, SPAN, SPAN);
            else transform(&square, output_to_terms, TILE, SPAN);
            store_terms(&square, terms + t * channels + c, CHUNK * channels + GAP);
        }
    }
}

// Asks for one term's share of the points of the chunk at `first`, which arrive while the
// products are made.
INLINE void prefetch(int boards, int first, int term, const float *x, ptrdiff_t channels) {
    ptrdiff_t length = CHUNK * AREA / TILES * channels / TERMS;
    ptrdiff_t from = (ptrdiff_t)first * AREA / TILES * channels + term * length;
    if (x && from + length <= boards * channels * AREA)
        for (ptrdiff_t at = 0; at < length; at += LINE) __builtin_prefetch(x + from + at, 0, 2);
}

// A matrix whose rows and columns may lie in either order.
typedef struct { const float *at; ptrdiff_t row_step, column_step; } Strided;

INLINE void multiply_block(Strided a, const float *b, float *c, int depth, int vectors, int adds) {
    Vector sums[ROWS][2];
    EACH(r, ROWS) EACH(v, vectors)
        sums[r][v] = adds ? AT(c + r * OUTPUTS + v * LANES) : (Vector){0};
    _Pragma("GCC unroll 4") for (ptrdiff_t k = 0; k < depth; k++)
        EACH(r, ROWS) EACH(v, vectors)
            sums[r][v] += a.at[r * a.row_step + k * a.column_step] * AT(b + k * OUTPUTS + v * LANES);
    EACH(r, ROWS) EACH(v, vectors) AT(c + r * OUTPUTS + v * LANES) = sums[r][v];
}

// Sets `c` to `a` times `b`, or adds that.
INLINE void multiply(Strided a, const float *b, float *c, int rows, int depth, int adds) {
    for (int column = 0; column < OUTPUTS; column += 2 * LANES)
        for (int row = 0; row < rows; row += ROWS) {
            Strided part = {a.at + row * a.row_step, a.row_step, a.column_step};
            float *into = c + row * OUTPUTS + column;
            if (column + LANES == OUTPUTS) multiply_block(part, b + column, into, depth, 1, adds);
            else multiply_block(part, b + column, into, depth, 2, adds);
        }
}

// The terms of the filters and of one chunk. Rows past a short chunk are stale, and never used.
static _Thread_local _Alignas(64) float filter_terms[TERMS * FILTER_STRIDE];
static _Thread_local _Alignas(64) float input_terms[TERMS * INPUT_STRIDE];
static _Thread_local _Alignas(64) float output_terms[TERMS * OUTPUT_STRIDE];

// `filters` go by row, column, input and output. With `rectifies`, negative inputs count as zero.
// The rest may be null: `bias` has the outputs of each board, `skip` is added to the result, and
// the result is zero wherever `mask` is not positive.
void convolve(int boards, const float *x, const float *filters, const float *bias,
              const float *skip, const float *mask, float *y, int rectifies) {
    Square square;
    for (int pair = 0; pair < PAIRS; pair += LANES) {
        EACH(i, TILE) EACH(j, TILE) square.of[i][j] = AT(filters + (i * TILE + j) * PAIRS + pair);
        transform(&square, filter_to_terms, TILE, SPAN);
        store_terms(&square, filter_terms + pair, FILTER_STRIDE);
    }
    for (int first = 0, all = boards * TILES; first < all; first += CHUNK) {
        int count = all - first < CHUNK ? all - first : CHUNK;
        if (rectifies) spread(first, count, x, INPUTS, SPAN, 1, input_terms);
        else spread(first, count, x, INPUTS, SPAN, 0, input_terms);
        for (int term = 0; term < TERMS; term++) {
            prefetch(boards, first + CHUNK, term, x, INPUTS);
            prefetch(boards, first, term, skip ? skip : mask, OUTPUTS);
            prefetch(boards, first, term, y, OUTPUTS);
            multiply((Strided){input_terms + term * INPUT_STRIDE, INPUTS, 1},
                     filter_terms + term * FILTER_STRIDE, output_terms + term * OUTPUT_STRIDE,
                     count, INPUTS, 0);
        }
        for (int t = 0; t < count; t++) {
            Tile tile = tile_at(first + t);
            for (int c = 0; c < OUTPUTS; c += LANES) {
                load_terms(&square, output_terms + t * OUTPUTS + c, OUTPUT_STRIDE);
                transform(&square, terms_to_output, SPAN, TILE);
                Vector shift = bias ? AT(bias + tile.board * OUTPUTS + c) : (Vector){0};
                EACH(i, TILE) EACH(j, TILE) {
                    if (!is_on_board(tile, i, j)) continue;
                    ptrdiff_t at = tile.corner * OUTPUTS + c + (i * SIDE + j) * OUTPUTS;
                    Vector value = square.of[i][j] + shift;
                    if (skip) value += AT(skip + at);
                    AT(y + at) = mask ? where_positive(AT(mask + at), value) : value;
                }
            }
        }
    }
}

// The slopes of the filters, and of the bias, of a rectifying `convolve` whose result has `slope`.
void slopes(int boards, const float *x, const float *slope, float *of_filters, float *of_bias) {
    // The term in which both polynomials are evaluated at 1 is the sum over a tile.
    const float *tile_sums = output_terms + (SPAN + 1) * OUTPUT_STRIDE;
    memset(filter_terms, 0, sizeof filter_terms);
    memset(of_bias, 0, sizeof(float) * boards * OUTPUTS);
    for (int first = 0, all = boards * TILES; first < all; first += CHUNK) {
        int count = all - first < CHUNK ? all - first : CHUNK;
        spread(first, count, x, INPUTS, SPAN, 1, input_terms);
        spread(first, count, slope, OUTPUTS, TILE, 0, output_terms);
        for (int t = 0; t < count; t++) {
            float *sums = of_bias + tile_at(first + t).board * OUTPUTS;
            for (int c = 0; c < OUTPUTS; c += LANES) AT(sums + c) += AT(tile_sums + t * OUTPUTS + c);
        }
        for (int term = 0; term < TERMS; term++) {
            prefetch(boards, first + CHUNK, term, x, INPUTS);
            prefetch(boards, first + CHUNK, term, slope, OUTPUTS);
            multiply((Strided){input_terms + term * INPUT_STRIDE, 1, INPUTS},
                     output_terms + term * OUTPUT_STRIDE, filter_terms + term * FILTER_STRIDE,
                     INPUTS, count, 1);
        }
    }
    for (int pair = 0; pair < PAIRS; pair += LANES) {
        Square square;
        load_terms(&square, filter_terms + pair, FILTER_STRIDE);
        transform(&square, terms_to_filter, SPAN, TILE);
        EACH(i, TILE) EACH(j, TILE) AT(of_filters + (i * TILE + j) * PAIRS + pair) = square.of[i][j];
    }
}
