// Packs images without loss, by keeping only the bits that have ever differed from the first image.
//
// The kept bits form segments, each some bits of one word of the image, which are laid end to end in the columns of
// a key. When an image shows a new bit, a segment is added after the others. That bit is 0 in every earlier key, so
// they all stay valid. Each added segment slows packing a little, so the owner makes a tidy packer, and rewrites its
// keys, when the time lost would have paid for that.
//
// Up to 127 bits go in two columns, the low and high words of a key. More bits are spread evenly over 4, 8, 16 ...
// columns, which are the leaves of a tree.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/buffer.hpp>
#include <semper/search/cpu.hpp>
#include <semper/search/image_batch.hpp>

#include <algorithm>
#include <bit>
#include <span>

namespace semper::detail {

class packer {
public:
    packer(budget& payer, bool native)
        : base_(payer), kept_(payer), stray_(payer), segments_(payer), columns_(payer), native_(native) {}

    [[nodiscard]] std::size_t columns() const { return columns_.size(); }
    [[nodiscard]] std::size_t words() const { return words_; }
    [[nodiscard]] std::size_t segments() const { return segments_.size(); }
    /// The bits in use in the second column.
    [[nodiscard]] u64 high_bits() const { return low_bits(columns_[1].used); }
    /// The segments that a tidy packer would not need.
    [[nodiscard]] std::size_t spare_segments() const { return segments_.size() - std::min(segments_.size(), tidy_); }

    /// Starts from the image with which all others will be compared.
    SEMPER_COLD void start(std::span<const u64> first) {
        base_.append(first);
        lengthen(first.size());
    }

    /// Starts with the bits that `other` keeps and those that it has last found, tidily laid out. Unless `as_tree`,
    /// many bits are packed densely instead.
    SEMPER_COLD void start(const packer& other, bool as_tree) {
        start({other.base_.data(), other.words_});
        std::size_t bits = 0;
        for (std::size_t w = 0; w < words_; ++w) {
            stray_[w] = other.kept_[w] | other.stray_[w];
            bits += static_cast<std::size_t>(std::popcount(stray_[w]));
        }
        // A tree leaves a quarter of its room free, so that the need for more columns comes rarely.
        const std::size_t needed = std::max<std::size_t>(4, (bits + 46) / 47);
        const std::size_t count = bits <= 127 ? 2 : as_tree ? std::bit_ceil(needed) : needed;
        columns_.resize(count, {1, 1});
        if (count == 2) columns_[1] = {0, 0};
        add_strays(count == 2 || !as_tree ? 64 : static_cast<u32>(bits / count + 2));
        tidy_ = segments_.size();
    }

    /// Looks for bits that vary and are not kept. Returns those of all words together.
    u64 find_strays(const image_batch& images) {
        if (images.stride() > words_) lengthen(images.stride());
        return find_strays(images, stray_.data());
    }

    /// The same without a change to the packer, for images of its own length. `out` has room for one, and slack.
    u64 find_strays(const image_batch& images, u64* out) const {
        if (native_) survey_native(images, out);
        else survey_portable(images, out);
        u64 any = 0;
        for (std::size_t w = 0; w < words_; ++w) any |= out[w];
        return any;
    }

    /// Keeps the bits last found too. Returns false, and changes nothing, if the columns have no room for them.
    SEMPER_COLD bool widen() {
        int room = 0;
        for (const column& each : columns_) room += 64 - static_cast<int>(each.used);
        for (std::size_t w = 0; w < words_; ++w) {
            room -= std::popcount(stray_[w]);
            if (kept_[w] == 0 && stray_[w] != 0) ++tidy_;
        }
        if (room >= 0) add_strays(64);
        return room >= 0;
    }

    /// Writes `columns()` columns, one after the other, each with a word for each image, and may write one more word.
    /// No image may have strays.
    void pack(const image_batch& images, u64* out) const {
        if (native_) pack_native(images, out);
        else pack_portable(images, out);
    }

    void unpack(const u64* in, std::size_t count, image_batch& images) const {
        images.reshape(count, words_);
        if (native_) unpack_native(in, images);
        else unpack_portable(in, images);
    }

private:
    struct segment {
        u64 mask;
        u32 word, column, shift;
    };
    struct column {
        u64 start;  // what packing begins with: bit 0, and the first image's bits, which thus cancel
        u32 used;
    };

    SEMPER_COLD void lengthen(std::size_t words) {
        for (buffer<u64>* each : {&base_, &kept_, &stray_}) each->resize(words + image_batch::slack, 0);
        words_ = words;
    }

    /// Lays the stray bits out, filling each column up to `height`.
    SEMPER_COLD void add_strays(u32 height) {
        u32 c = 0;
        for (u32 w = 0; w < words_; ++w)
            while (stray_[w] != 0) {
                while (columns_[c].used >= height) ++c;
                segment added{0, w, c, columns_[c].used};
                u64 bits = 0, left = stray_[w];
                u32 used = added.shift;
                for (u64 bit = left & -left; used < height && bit != 0; ++used) {
                    added.mask |= bit;
                    bits |= static_cast<u64>((base_[w] & bit) != 0) << used;
                    left ^= bit;
                    bit = native_ ? left & -left : left & bit << 1;
                }
                segments_.push_back(added);
                columns_[c] = {columns_[c].start ^ bits, used};
                kept_[w] |= added.mask;
                stray_[w] = left;
            }
    }

    SEMPER_INLINE void survey(const image_batch& images, u64* out) const {
        const std::size_t stride = images.stride();
        for (std::size_t w = 0; w < stride; w += 4) {
            const four_words base = *reinterpret_cast<const four_words*>(base_.data() + w);
            four_words seen{};
            for (const u64 *at = images.row(0) + w, *end = at + images.size() * stride; at != end; at += stride)
                seen |= *reinterpret_cast<const four_words*>(at) ^ base;
            *reinterpret_cast<four_words*>(out + w) = seen & ~*reinterpret_cast<const four_words*>(kept_.data() + w);
        }
    }

    /// Goes down the batch once for each few segments of a column, whose masks and shifts then stay in registers.
    template <class Bits>
    SEMPER_INLINE void pack_with(const image_batch& images, u64* out) const {
        const std::size_t count = images.size();
        for (std::size_t c = 0; c < columns_.size(); ++c) {
            const two_words start = {columns_[c].start, columns_[c].start};
            for (std::size_t i = 0; i < count; i += 2) *reinterpret_cast<two_words*>(out + c * count + i) = start;
        }
        for (const segment *at = segments_.begin(), *end = segments_.end(); at != end;) {
            const auto shares = [&](std::ptrdiff_t i) { return end - at > i && at[i].column == at->column; };
            u64* const column_out = out + at->column * count;
            if (shares(1) && shares(2) && shares(3)) at = add_segments<Bits, 4>(at, images, column_out);
            else if (shares(1)) at = add_segments<Bits, 2>(at, images, column_out);
            else at = add_segments<Bits, 1>(at, images, column_out);
        }
    }

    template <class Bits, int Count>
    SEMPER_INLINE static const segment* add_segments(const segment* first, const image_batch& images, u64* out) {
        const segment a = first[0], b = first[1 % Count], c = first[2 % Count], d = first[3 % Count];
        const std::size_t stride = images.stride();
        const u64* row = images.row(0);
        for (const u64* last = out + images.size(); out != last; ++out, row += stride) {
            u64 bits = Bits::extract(row[a.word], a.mask) << a.shift;
            if constexpr (Count > 1) bits ^= Bits::extract(row[b.word], b.mask) << b.shift;
            if constexpr (Count > 2)
                bits ^= Bits::extract(row[c.word], c.mask) << c.shift ^ Bits::extract(row[d.word], d.mask) << d.shift;
            *out ^= bits;
        }
        return first + Count;
    }

    template <class Bits>
    SEMPER_INLINE void unpack_with(const u64* in, image_batch& images) const {
        const std::size_t count = images.size(), stride = words_;
        for (std::size_t i = 0; i < count; ++i)  // a row's last words spill into the next, which is written later
            for (std::size_t w = 0; w < stride; w += 4)
                *reinterpret_cast<four_words*>(images.row(i) + w) =
                    *reinterpret_cast<const four_words*>(base_.data() + w);
        for (const segment each : segments_) {
            u64* word = images.row(0) + each.word;
            for (const u64 *k = in + each.column * count, *last = k + count; k != last; ++k, word += stride)
                *word ^= Bits::deposit(*k >> each.shift, each.mask);
        }
    }

    SEMPER_NATIVE SEMPER_HOT void survey_native(const image_batch& images, u64* out) const { survey(images, out); }
    SEMPER_NATIVE SEMPER_HOT void pack_native(const image_batch& images, u64* out) const {
        pack_with<native_bits>(images, out);
    }
    SEMPER_NATIVE SEMPER_HOT void unpack_native(const u64* in, image_batch& images) const {
        unpack_with<native_bits>(in, images);
    }

    SEMPER_HOT void survey_portable(const image_batch& images, u64* out) const { survey(images, out); }
    SEMPER_HOT void pack_portable(const image_batch& images, u64* out) const { pack_with<portable_bits>(images, out); }
    SEMPER_HOT void unpack_portable(const u64* in, image_batch& images) const {
        unpack_with<portable_bits>(in, images);
    }

    buffer<u64> base_, kept_, stray_;  // for each word of an image
    buffer<segment> segments_;
    buffer<column> columns_;
    std::size_t words_ = 0, tidy_ = 0;
    bool native_;
};

}  // namespace semper::detail
