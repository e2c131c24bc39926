// 3x3 convolutions of square boards, and their gradients, for winograd.py.
//
// Winograd's method makes a 4x4 tile of the output with 36 products in place of 144. Its
// polynomials are evaluated at 0, 1, -1, 2, -2 and infinity. The terms are rounded to 16 bits,
// which doubles the products that one instruction makes. A few boards at a time go through all the
// steps, so that they stay in the cache. Arrays are contiguous, with channels last.
//
// It is compiled for each SIDE, INPUTS and OUTPUTS, the last two multiples of 32, which makes every
// stride a constant.

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#if defined(__AVX2__)
#include <immintrin.h>
#endif

#if defined(__AVX512BW__)
enum { LANES = 16, COLUMNS = OUTPUTS % 64 ? 2 : 4 };
#elif defined(__AVX2__)
enum { LANES = 8, COLUMNS = 2 };
#else
enum { LANES = 4, COLUMNS = 2 };
#endif
enum { TILE = 4, SPAN = 6, TERMS = SPAN * SPAN, MOST_ROWS = 5 };
enum { AREA = SIDE * SIDE, ACROSS = (SIDE + TILE - 1) / TILE, TILES = ACROSS * ACROSS };
// The tiles in a chunk of `convolve`, and of `gradients`.
enum { CHUNK = 30, DEEP_CHUNK = 50 };
// A gap of one cache line keeps the terms of a tile out of one cache set.
enum { LINE = 16, FILTERS = INPUTS * OUTPUTS, FILTER_STRIDE = FILTERS + LINE };
enum { INPUT_STRIDE = DEEP_CHUNK / 2 * INPUTS + LINE, OUTPUT_STRIDE = CHUNK * OUTPUTS + LINE };

typedef float Vector __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
// In each lane, either a sum or two 16-bit numbers.
typedef int32_t Words __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef uint32_t Bits __attribute__((vector_size(4 * LANES)));
#define AT(pointer) (*(Vector *)(pointer))
#define WORDS_AT(pointer) (*(Words *)(pointer))
#define INLINE static inline __attribute__((always_inline))
#define EACH(i, count) _Pragma("GCC unroll 8") for (int i = 0; i < (count); i++)

typedef struct { int board, row, column; ptrdiff_t corner; } Tile;
typedef struct { Vector of[SPAN]; } Line;
typedef struct { Vector of[SPAN][SPAN]; } Square;

INLINE Words add_products(Words sums, Words a, Words b) {
#if defined(__AVX512BW__) && defined(__AVX512VNNI__)
    // With the intrinsic, GCC 12 copies every sum to another register and back.
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
    return sums;
#elif defined(__AVX512BW__)
    return sums + (Words)_mm512_madd_epi16((__m512i)a, (__m512i)b);
#elif defined(__AVX2__)
    return sums + (Words)_mm256_madd_epi16((__m256i)a, (__m256i)b);
#else
    Words low_a = (Words)((Bits)a << 16) >> 16, low_b = (Words)((Bits)b << 16) >> 16;
    return sums + low_a * low_b + (a >> 16) * (b >> 16);
#endif
}

// Adding this leaves the rounded number in the low bits.
static const float ROUNDER = 3 << 22;

INLINE Words pack(Vector low, Vector high) {
    return (Words)(((Bits)(low + ROUNDER) & 0xFFFF) | (Bits)(high + ROUNDER) << 16);
}

INLINE Vector where_positive(Vector test, Vector value) {
    return (Vector)((test > 0) & (Words)value);
}

INLINE Line input_to_terms(const Vector *d) {
    Vector even = d[4] - 4 * d[2], odd = d[3] - 4 * d[1], near = d[4] - d[2], far = d[3] - d[1];
    return (Line){{4 * (d[0] - d[2]) + near, even + odd, even - odd, near + 2 * far,
                   near - 2 * far, d[5] - d[3] - 4 * far}};
}

INLINE Line terms_to_output(const Vector *m) {
    Vector sum = m[1] + m[2], gap = m[1] - m[2], far_sum = m[3] + m[4], far_gap = m[3] - m[4];
    return (Line){{m[0] + sum + far_sum, gap + 2 * far_gap, sum + 4 * far_sum,
                   gap + 8 * far_gap + m[5]}};
}

// The transpose of `terms_to_output`.
INLINE Line output_to_terms(const Vector *y) {
    Vector even = y[0] + y[2], odd = y[1] + y[3];
    Vector far_even = y[0] + 4 * y[2], far_odd = y[1] + 4 * y[3];
    return (Line){{y[0], even + odd, even - odd, far_even + 2 * far_odd, far_even - 2 * far_odd,
                   y[3]}};
}

// The most by which `input_to_terms` and `output_to_terms` enlarge each term.
static const float INPUT_GAIN[SPAN] = {10, 10, 10, 6, 6, 10};
static const float OUTPUT_GAIN[SPAN] = {1, 4, 4, 15, 15, 1};
static const float WEIGHT_OF_TERM[SPAN] = {1 / 4.f, -1 / 6.f, -1 / 6.f, 1 / 24.f, 1 / 24.f, 1};

INLINE Line filter_to_terms(const Vector *g) {
    Vector even = g[0] + g[2], far_even = g[0] + 4 * g[2];
    Line terms = {{g[0], even + g[1], even - g[1], far_even + 2 * g[1], far_even - 2 * g[1], g[2]}};
    EACH(i, SPAN) terms.of[i] *= WEIGHT_OF_TERM[i];
    return terms;
}

// The transpose of `filter_to_terms`.
INLINE Line terms_to_filter(const Vector *terms) {
    Vector m[SPAN];
    EACH(i, SPAN) m[i] = terms[i] * WEIGHT_OF_TERM[i];
    Line filter = terms_to_output(m);
    filter.of[2] += m[5];
    return filter;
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

// Never zero. Floats that are not negative order like their bits.
INLINE float largest(const float *x, ptrdiff_t count, int rectifies) {
    Words top[2] = {0};
    for (ptrdiff_t at = 0; at < count; at += 2 * LANES) EACH(i, 2) {
        Words bits = WORDS_AT(x + at + i * LANES) & (rectifies ? -1 : INT32_MAX);
        Words is_above = bits > top[i];
        top[i] = (bits & is_above) | (top[i] & ~is_above);
    }
    float most = 1e-20f;
    EACH(i, 2) for (int lane = 0; lane < LANES; lane++)
        if (((Vector)top[i])[lane] > most) most = ((Vector)top[i])[lane];
    return most;
}

// The terms of the points around a tile (`width` is SPAN) or in it (TILE).
INLINE void tile_terms(Square *square, int number, const float *x, int channels, int width,
                       int rectifies) {
    Tile tile = tile_at(number);
    const float *corner = x + tile.corner * channels;
    int border = (width - TILE) / 2;
    EACH(i, width) EACH(j, width) {
        int down = i - border, right = j - border;
        Vector value = {0};
        if (is_on_board(tile, down, right)) value = AT(corner + (down * SIDE + right) * channels);
        square->of[i][j] = rectifies ? where_positive(value, value) : value;
    }
    if (width == SPAN) transform(square, input_to_terms, SPAN, SPAN);
    else transform(square, output_to_terms, TILE, SPAN);
}

// What fills each term's range, for points of up to `most`.
INLINE void term_scales(float *scales, const float *gain, float range, float most) {
    EACH(i, SPAN) EACH(j, SPAN) scales[i * SPAN + j] = range / (gain[i] * gain[j] * most);
}

INLINE void store_pairs(const Square *pair, const float *scales, int32_t *terms, ptrdiff_t stride) {
    EACH(i, SPAN) EACH(j, SPAN) {
        int term = i * SPAN + j;
        WORDS_AT(terms + term * stride) =
            pack(pair[0].of[i][j] * scales[term], pair[1].of[i][j] * scales[term]);
    }
}

// Asks for one term's share of `count` points, which arrive while the products are made.
INLINE void prefetch(const float *x, ptrdiff_t count, int term) {
    ptrdiff_t length = count / TERMS;
    if (x) for (ptrdiff_t at = 0; at < length; at += LINE) __builtin_prefetch(x + term * length + at, 0, 2);
}

// A matrix of pairs whose rows and columns may lie in either order.
typedef struct { const int32_t *at; ptrdiff_t row_step, column_step; } Strided;

// Sets `c` to `a` times `b`, or adds that, with each column scaled.
INLINE void multiply(Strided a, const int32_t *b, float *c, int rows, int block, int depth,
                     const float *column_scales, float scale, int adds) {
    for (int column = 0; column < OUTPUTS; column += COLUMNS * LANES)
        for (int row = 0; row < rows; row += block) {
            Words sums[MOST_ROWS][COLUMNS];
            EACH(r, block) EACH(v, COLUMNS) sums[r][v] = (Words){0};
            _Pragma("GCC unroll 2") for (ptrdiff_t k = 0; k < depth; k++) EACH(r, block) {
                Words left = (Words){0} + a.at[(row + r) * a.row_step + k * a.column_step];
                EACH(v, COLUMNS) sums[r][v] =
                    add_products(sums[r][v], left, WORDS_AT(b + k * OUTPUTS + column + v * LANES));
            }
            EACH(v, COLUMNS) {
                int at = column + v * LANES;
                Vector by = column_scales ? AT(column_scales + at) * scale : (Vector){0} + scale;
                EACH(r, block) {
                    Vector product = __builtin_convertvector(sums[r][v], Vector) * by;
                    float *into = c + (row + r) * OUTPUTS + at;
                    if (adds) product += AT(into);
                    AT(into) = product;
                }
            }
        }
}

// The terms of the filters and of one chunk. Rows past a short chunk are stale, and never used.
static _Thread_local _Alignas(64) float filter_terms[TERMS * FILTER_STRIDE];
static _Thread_local _Alignas(64) int32_t filter_pairs[TERMS * FILTERS / 2];
static _Thread_local _Alignas(64) float filter_steps[TERMS * OUTPUTS];
static _Thread_local _Alignas(64) int32_t input_pairs[TERMS * INPUT_STRIDE];
static _Thread_local _Alignas(64) union {
    float terms[TERMS * OUTPUT_STRIDE];
    int32_t pairs[TERMS * OUTPUT_STRIDE];
} output;

// Each term's weights for one output get this length, which keeps the sums within 32 bits. A
// channel is paired with the one a vector further on.
static void round_filters(const float *filters) {
    const float length = 1 << 14;
    for (int at = 0; at < FILTERS; at += LANES) {
        Square square;
        EACH(i, 3) EACH(j, 3) square.of[i][j] = AT(filters + (i * 3 + j) * FILTERS + at);
        transform(&square, filter_to_terms, 3, SPAN);
        EACH(i, SPAN) EACH(j, SPAN)
            AT(filter_terms + (i * SPAN + j) * FILTER_STRIDE + at) = square.of[i][j];
    }
    for (int term = 0; term < TERMS; term++)
        for (int c = 0; c < OUTPUTS; c += LANES) {
            const float *column = filter_terms + term * FILTER_STRIDE + c;
            Vector step = (Vector){0} + 1e-30f;
            for (int k = 0; k < INPUTS; k++) step += AT(column + k * OUTPUTS) * AT(column + k * OUTPUTS);
            for (int lane = 0; lane < LANES; lane++) step[lane] = __builtin_sqrtf(step[lane]) / length;
            AT(filter_steps + term * OUTPUTS + c) = step;
            Vector scale = 1 / step;
            for (int k = 0; k < INPUTS / 2; k++) {
                const float *low = column + (k + k / LANES * LANES) * OUTPUTS;
                WORDS_AT(filter_pairs + term * FILTERS / 2 + k * OUTPUTS + c) =
                    pack(AT(low) * scale, AT(low + LANES * OUTPUTS) * scale);
            }
        }
}

INLINE void spread_channel_pairs(const float *x, int count, int rectifies, float *scales) {
    term_scales(scales, INPUT_GAIN, INT16_MAX, largest(x, count / TILES * AREA * INPUTS, rectifies));
    for (int t = 0; t < count; t++)
        for (int c = 0; c < INPUTS; c += 2 * LANES) {
            Square pair[2];
            for (int i = 0; i < 2; i++) tile_terms(pair + i, t, x + c + i * LANES, INPUTS, SPAN, rectifies);
            store_pairs(pair, scales, input_pairs + (t * INPUTS + c) / 2, INPUT_STRIDE);
        }
}

// `filters` go by row, column, input and output. With `rectifies`, negative inputs count as zero.
// The rest may be null: `bias` has the outputs of each board, the result is zero wherever `mask` is
// not positive, and `skip` is added after that.
void convolve(int boards, const float *x, const float *filters, const float *bias,
              const float *skip, const float *mask, float *y, int rectifies) {
    round_filters(filters);
    for (int first = 0, taken; first < boards; first += taken) {
        taken = boards - first < CHUNK / TILES ? boards - first : CHUNK / TILES;
        int count = taken * TILES;
        const float *from = x + (ptrdiff_t)first * AREA * INPUTS;
        ptrdiff_t to = (ptrdiff_t)first * AREA * OUTPUTS;
        float scales[TERMS];
        if (rectifies) spread_channel_pairs(from, count, 1, scales);
        else spread_channel_pairs(from, count, 0, scales);
        for (int term = 0; term < TERMS; term++) {
            if (first + 2 * taken <= boards) prefetch(from + taken * AREA * INPUTS, taken * AREA * INPUTS, term);
            prefetch(skip ? skip + to : NULL, taken * AREA * OUTPUTS, term);
            prefetch(mask ? mask + to : NULL, taken * AREA * OUTPUTS, term);
            prefetch(y + to, taken * AREA * OUTPUTS, term);
            multiply((Strided){input_pairs + term * INPUT_STRIDE, INPUTS / 2, 1},
                     filter_pairs + term * FILTERS / 2, output.terms + term * OUTPUT_STRIDE, count,
                     MOST_ROWS, INPUTS / 2, filter_steps + term * OUTPUTS, 1 / scales[term], 0);
        }
        for (int t = 0; t < count; t++) {
            Tile tile = tile_at(first * TILES + t);
            for (int c = 0; c < OUTPUTS; c += LANES) {
                Square square;
                EACH(i, SPAN) EACH(j, SPAN) square.of[i][j] =
                    AT(output.terms + (i * SPAN + j) * OUTPUT_STRIDE + t * OUTPUTS + c);
                transform(&square, terms_to_output, SPAN, TILE);
                Vector shift = bias ? AT(bias + tile.board * OUTPUTS + c) : (Vector){0};
                EACH(i, TILE) EACH(j, TILE) {
                    if (!is_on_board(tile, i, j)) continue;
                    ptrdiff_t at = tile.corner * OUTPUTS + c + (i * SIDE + j) * OUTPUTS;
                    Vector value = square.of[i][j] + shift;
                    if (mask) value = where_positive(AT(mask + at), value);
                    if (skip) value += AT(skip + at);
                    AT(y + at) = value;
                }
            }
        }
    }
}

// Pairs each tile with the next. `sums`, if not null, gains each board's sum over its points.
INLINE void spread_tile_pairs(const float *x, int count, int channels, int width,
                              const float *scales, int32_t *terms, ptrdiff_t stride, float *sums) {
    for (int t = 0; t < count; t += 2)
        for (int c = 0; c < channels; c += LANES) {
            Square pair[2];
            for (int i = 0; i < 2; i++) {
                if (t + i == count) memset(pair + i, 0, sizeof(Square));
                else tile_terms(pair + i, t + i, x + c, channels, width, width == SPAN);
                // The term in which both polynomials are evaluated at 1 is the sum over a tile.
                if (sums && t + i < count) AT(sums + (t + i) / TILES * channels + c) += pair[i].of[1][1];
            }
            store_pairs(pair, scales, terms + t / 2 * channels + c, stride);
        }
}

// The gradients of the filters, and of the bias, of a rectifying `convolve` whose result has the
// gradient `of_y`.
void gradients(int boards, const float *x, const float *of_y, float *of_filters, float *of_bias) {
    memset(filter_terms, 0, sizeof filter_terms);
    memset(of_bias, 0, sizeof(float) * boards * OUTPUTS);
    for (int first = 0, taken; first < boards; first += taken) {
        taken = boards - first < DEEP_CHUNK / TILES ? boards - first : DEEP_CHUNK / TILES;
        int count = taken * TILES, points = taken * AREA;
        const float *in = x + (ptrdiff_t)first * AREA * INPUTS;
        const float *out = of_y + (ptrdiff_t)first * AREA * OUTPUTS;
        // These ranges keep the sums over a chunk within 32 bits.
        float in_scales[TERMS], out_scales[TERMS];
        term_scales(in_scales, INPUT_GAIN, 3800, largest(in, points * INPUTS, 1));
        spread_tile_pairs(in, count, INPUTS, SPAN, in_scales, input_pairs, INPUT_STRIDE, NULL);
        term_scales(out_scales, OUTPUT_GAIN, 1 << 14, largest(out, points * OUTPUTS, 0));
        spread_tile_pairs(out, count, OUTPUTS, TILE, out_scales, output.pairs, OUTPUT_STRIDE,
                          of_bias + first * OUTPUTS);
        for (int term = 0; term < TERMS; term++) {
            if (first + 2 * taken <= boards) {
                prefetch(in + points * INPUTS, points * INPUTS, term);
                prefetch(out + points * OUTPUTS, points * OUTPUTS, term);
            }
            multiply((Strided){input_pairs + term * INPUT_STRIDE, 1, INPUTS},
                     output.pairs + term * OUTPUT_STRIDE, filter_terms + term * FILTER_STRIDE,
                     INPUTS, 4, (count + 1) / 2, NULL, 1 / in_scales[term] / out_scales[term], 1);
        }
    }
    for (int at = 0; at < FILTERS; at += LANES) {
        Square square;
        EACH(i, SPAN) EACH(j, SPAN)
            square.of[i][j] = AT(filter_terms + (i * SPAN + j) * FILTER_STRIDE + at);
        transform(&square, terms_to_filter, SPAN, 3);
        EACH(i, 3) EACH(j, 3) AT(of_filters + (i * 3 + j) * FILTERS + at) = square.of[i][j];
    }
}

// For each board, each channel's mean after a ReLU and then its maximum, and where that is.
void pool(int boards, const float *x, float *pooled, int32_t *places) {
    for (ptrdiff_t board = 0; board < boards; board++)
        for (int c = 0; c < INPUTS; c += LANES) {
            Vector sum = {0};
            Words top = {0}, place = {0};
            for (int point = 0; point < AREA; point++) {
                Vector value = AT(x + (board * AREA + point) * INPUTS + c);
                Words is_above = (Words)value > top;
                sum += where_positive(value, value);
                top = ((Words)value & is_above) | (top & ~is_above);
                place = (point & is_above) | (place & ~is_above);
            }
            AT(pooled + board * 2 * INPUTS + c) = sum / (float)AREA;
            AT(pooled + (board * 2 + 1) * INPUTS + c) = (Vector)top;
            WORDS_AT(places + board * INPUTS + c) = place;
        }
}

// Adds to `of_x` what it has from the gradient of `pool`'s result.
void add_pool_gradient(int boards, const float *x, const int32_t *places, const float *of_pooled,
                       float *of_x) {
    for (ptrdiff_t board = 0; board < boards; board++)
        for (int point = 0; point < AREA; point++)
            for (int c = 0; c < INPUTS; c += LANES) {
                const float *of_mean = of_pooled + board * 2 * INPUTS + c;
                Words is_top = WORDS_AT(places + board * INPUTS + c) == point;
                Vector share = AT(of_mean) * (1.f / AREA) + (Vector)(is_top & WORDS_AT(of_mean + INPUTS));
                ptrdiff_t at = (board * AREA + point) * INPUTS + c;
                AT(of_x + at) += where_positive(AT(x + at), share);
            }
}
