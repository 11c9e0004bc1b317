# Every processor-specific line of the package. Build with -DHASHEE_PORTABLE to use none of them.
#
# `width` is the bytes that a character takes in a str's storage: 1, 2 or 4. A character is *marked* if
# JSON does not write it as one byte of the same value: a control, a quote, a backslash, or beyond ASCII.

from libc.stdint cimport uint32_t, uint64_t

ctypedef unsigned char Byte


cdef extern from *:
    """
    #if !defined(HASHEE_PORTABLE) && (defined(__x86_64__) || defined(_M_X64))
    #include <immintrin.h>
    #define HC_VECTORS "SSE2"
    #define HC_LOAD(at, n) _mm_loadu_si128((const __m128i*)(at) + n)
    static inline __m128i hc_pack16(const unsigned char* at, int width) {
        /* Packing saturates to 0 or 255, and both are marked. */
        return width == 1 ? HC_LOAD(at, 0) : width == 2 ? _mm_packus_epi16(HC_LOAD(at, 0), HC_LOAD(at, 1))
            : _mm_packus_epi16(_mm_packs_epi32(HC_LOAD(at, 0), HC_LOAD(at, 1)),
                               _mm_packs_epi32(HC_LOAD(at, 2), HC_LOAD(at, 3)));
    }
    static inline uint32_t hc_copy16(unsigned char* out, const unsigned char* at, int width) {
        __m128i v = hc_pack16(at, width);
        _mm_storeu_si128((__m128i*)out, v);
        return (uint32_t)_mm_movemask_epi8(_mm_or_si128(_mm_cmplt_epi8(v, _mm_set1_epi8(32)),
            _mm_or_si128(_mm_cmpeq_epi8(v, _mm_set1_epi8(34)), _mm_cmpeq_epi8(v, _mm_set1_epi8(92)))));
    }
    #elif !defined(HASHEE_PORTABLE) && PY_LITTLE_ENDIAN && (defined(__aarch64__) || defined(_M_ARM64))
    #include <arm_neon.h>
    #define HC_VECTORS "NEON"
    #define HC_QUAD(at) vqmovn_u32(vld1q_u32((const uint32_t*)(at)))
    #define HC_HALF(at) vqmovn_u16( \\
        width == 2 ? vld1q_u16((const uint16_t*)(at)) : vcombine_u16(HC_QUAD(at), HC_QUAD((at) + 16)))
    static inline uint32_t hc_copy16(unsigned char* out, const unsigned char* at, int width) {
        uint8x16_t v = width == 1 ? vld1q_u8(at) : vcombine_u8(HC_HALF(at), HC_HALF(at + 8 * width));
        uint8x16_t marks = vorrq_u8(vcltq_s8(vreinterpretq_s8_u8(v), vdupq_n_s8(32)),
            vorrq_u8(vceqq_u8(v, vdupq_n_u8(34)), vceqq_u8(v, vdupq_n_u8(92))));
        vst1q_u8(out, v);
        marks = vandq_u8(marks, vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201ULL)));
        return vaddv_u8(vget_low_u8(marks)) | (uint32_t)vaddv_u8(vget_high_u8(marks)) << 8;
    }
    #else
    #define HC_VECTORS "portable"
    static inline uint32_t hc_copy16(unsigned char* out, const unsigned char* at, int width) {
        uint32_t marks = 0;
        for (int i = 0; i < 16; i++) {
            Py_UCS4 c = PyUnicode_READ(width, at, i);
            out[i] = (unsigned char)c;
            marks |= (uint32_t)(c < 32 || c > 127 || c == 34 || c == 92) << i;
        }
        return marks;
    }
    #endif

    static unsigned char hc_shuffles[256][16], hc_spreads[256][16];
    #if !defined(HASHEE_PORTABLE) && defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
    #define hc_has_wide() __builtin_cpu_supports("avx2")
    #define HC_WIDE __attribute__((target("avx2"), unused)) static
    typedef int hc_lanes __attribute__((vector_size(32)));
    typedef signed char hc_bytes __attribute__((vector_size(32)));
    HC_WIDE inline unsigned char* hc_pick(unsigned char* out, __m128i v, const unsigned char* row, int size) {
        _mm_storeu_si128((__m128i*)out, _mm_shuffle_epi8(v, HC_LOAD(row, 0)));
        return out + size;
    }
    HC_WIDE unsigned char* hc_encode_wide(unsigned char* out, const unsigned char** from, Py_ssize_t count, int width) {
        const unsigned char* at = *from;
        for (; count >= 8; count -= 8, at += 8 * width) {
            hc_lanes c = (hc_lanes)(width == 2 ? _mm256_cvtepu16_epi32(HC_LOAD(at, 0))
                                               : _mm256_loadu_si256((const __m256i*)at));
            if (_mm256_movemask_ps((__m256)((c < 32) | (c == 34) | (c == 92) | (c > 0xFFFF) | (c >> 11 == 0x1B))))
                break;
            hc_lanes two = c > 0x7F, three = c > 0x7FF;
            __m256i v = _mm256_blendv_epi8(
                _mm256_blendv_epi8((__m256i)c, (__m256i)(0x80C0 | c >> 6 | (c & 63) << 8), (__m256i)two),
                (__m256i)(0x8080E0 | c >> 12 | (c << 2 & 0x3F00) | (c & 63) << 16), (__m256i)three);
            int twos = _mm256_movemask_ps((__m256)two), threes = _mm256_movemask_ps((__m256)three);
            const unsigned char* low = hc_shuffles[(twos & 15) | (threes & 15) << 4];
            const unsigned char* high = hc_shuffles[twos >> 4 | (threes & 0xF0)];
            out = hc_pick(out, _mm256_castsi256_si128(v), low, low[15]);
            out = hc_pick(out, _mm256_extracti128_si256(v, 1), high, high[15]);
        }
        *from = at;
        return out;
    }
    HC_WIDE inline unsigned char* hc_spread(unsigned char* out, __m128i v, unsigned char marks) {
        return hc_pick(out, v, hc_spreads[marks], 8 + __builtin_popcount(marks));
    }
    HC_WIDE unsigned char* hc_escape_wide(unsigned char* out, const unsigned char** from, Py_ssize_t count, int width) {
        const unsigned char* at = *from;
        __m256i slash = _mm256_set1_epi8(92), letters = _mm256_broadcastsi128_si256(
            _mm_setr_epi8(0, 0, 0, 0, 0, 0, 0, 0, 'b', 't', 'n', 0, 'f', 'r', 0, 0));
        for (; count >= 32; count -= 32, at += 32 * width) {
            hc_bytes c = (hc_bytes)(width == 1 ? _mm256_loadu_si256((const __m256i*)at)
                : _mm256_set_m128i(hc_pack16(at + 16 * width, width), hc_pack16(at, width)));
            uint32_t marks = (uint32_t)_mm256_movemask_epi8((__m256i)((c < 32) | (c == 34) | (c == 92)));
            if (!marks) {
                _mm256_storeu_si256((__m256i*)out, (__m256i)c);
                out += 32;
                continue;
            }
            /* From 16 up the sum has its top bit set, for which the shuffle gives 0. */
            __m256i v = _mm256_shuffle_epi8(letters, _mm256_adds_epu8((__m256i)c, _mm256_set1_epi8(112)));
            v = _mm256_max_epu8(v, (__m256i)c);
            if (_mm256_movemask_epi8((__m256i)((hc_bytes)v < 32))) break;
            __m256i even = _mm256_unpacklo_epi64(v, slash), odd = _mm256_unpackhi_epi64(v, slash);
            out = hc_spread(out, _mm256_castsi256_si128(even), marks);
            out = hc_spread(out, _mm256_castsi256_si128(odd), marks >> 8);
            out = hc_spread(out, _mm256_extracti128_si256(even, 1), marks >> 16);
            out = hc_spread(out, _mm256_extracti128_si256(odd, 1), marks >> 24);
        }
        *from = at;
        return out;
    }
    #else
    #define hc_has_wide() 0
    #define hc_escape_wide(out, from, count, width) (out)
    #define hc_encode_wide(out, from, count, width) (out)
    #endif

    #if defined(_MSC_VER) && !defined(__clang__)
    #include <intrin.h>
    static inline int hc_lowest_bit(uint64_t x) { unsigned long at; _BitScanForward64(&at, x); return (int)at; }
    static inline int hc_highest_bit(uint64_t x) { unsigned long at; _BitScanReverse64(&at, x); return (int)at; }
    #define hc_reverse8(x) _byteswap_uint64(x)
    #else
    #define hc_reverse8(x) __builtin_bswap64(x)
    #define hc_lowest_bit(x) __builtin_ctzll(x)
    #define hc_highest_bit(x) (63 - __builtin_clzll(x))
    #endif
    #if PY_LITTLE_ENDIAN
    #define HC_LITTLE(x) (x)
    #else
    #define HC_LITTLE(x) hc_reverse8(x)
    #endif
    static inline uint64_t hc_load8(const unsigned char* at) { uint64_t x; memcpy(&x, at, 8); return HC_LITTLE(x); }
    static inline void hc_store8(unsigned char* at, uint64_t x) { x = HC_LITTLE(x); memcpy(at, &x, 8); }
    """
    const char* VECTORS "HC_VECTORS"

    # Copies 16 characters as one byte each, and returns a bit for each that is marked.
    uint32_t copy16 "hc_copy16"(Byte* out, const Byte* at, int width)

    # Writes UTF-8, 8 characters at a time, up to a group with an escape or with anything beyond the BMP.
    # It moves `at` on. For four characters, a row of `shuffles` picks the bytes, and ends in their number.
    bint has_wide "hc_has_wide"()
    Byte* encode_wide "hc_encode_wide"(Byte* out, const Byte** at, Py_ssize_t count, int width)
    Byte shuffles "hc_shuffles"[256][16]
    # Writes ASCII and its two-byte escapes, 32 characters at a time, up to a group with anything else.
    # For the marks of eight characters, a row of `spreads` picks the bytes; 8 stands for a backslash.
    Byte* escape_wide "hc_escape_wide"(Byte* out, const Byte** at, Py_ssize_t count, int width)
    Byte spreads "hc_spreads"[256][16]

    int lowest_bit "hc_lowest_bit"(uint64_t)
    int highest_bit "hc_highest_bit"(uint64_t)
    uint64_t reverse8 "hc_reverse8"(uint64_t)
    # The first byte in memory is the lowest.
    uint64_t load8 "hc_load8"(const Byte*)
    void store8 "hc_store8"(Byte*, uint64_t)
