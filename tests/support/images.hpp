// Images of values, made as the search makes them, and the checks that every codec test repeats.
#pragma once

#include <semper/core/codec.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <vector>

namespace support {

using image = std::vector<semper::detail::u64>;

template <class T>
class imager {
public:
    /// Starts with too little room, of exactly the stated size and full of junk.
    image encode(const T& value) {
        image words(1, ~0ULL);
        const std::size_t needed = codec_.encode(value, words.data(), 1);
        image exact(needed, 0xABABABABABABABAB);
        REQUIRE(codec_.encode(value, exact.data(), needed) == needed);
        return exact;
    }
    /// Those of all `values` in one call, for a type whose images have one length.
    std::vector<image> encode_all(const std::vector<T>& values) {
        constexpr std::size_t length = semper::detail::codec<T>::fixed_words;
        image words(values.size() * length, 0xABABABABABABABAB);
        codec_.encode_all(values.data(), values.size(), words.data());
        std::vector<image> all;
        for (const auto* at = words.data(); all.size() < values.size(); at += length) all.emplace_back(at, at + length);
        return all;
    }
    void decode(const image& words, T& into) { codec_.decode(words.data(), into); }

private:
    semper::options limits_;
    semper::detail::budget payer_{limits_};
    semper::detail::codec<T> codec_{payer_};
};

/// Equal once the shorter is padded with zeros.
inline bool equal_when_padded(image a, image b) {
    a.resize(std::max(a.size(), b.size()));
    b.resize(a.size());
    return a == b;
}

/// How many identities there are among `values`. On the way it checks that `same` agrees with the images, and that
/// each image decodes, over some other value, to a value with that image.
template <class T>
std::size_t distinct(const std::vector<T>& values) {
    imager<T> codec;
    std::vector<image> images;
    std::size_t count = 0, faults = 0;
    T decoded = values.back();
    for (const T& value : values) {
        const image words = codec.encode(value);
        bool is_new = true;
        for (std::size_t i = 0; i < images.size(); ++i) {
            const bool equal = equal_when_padded(images[i], words);
            faults += equal != semper::detail::same<T>(values[i], value) ? 1U : 0U;
            is_new = is_new && !equal;
        }
        count += is_new ? 1 : 0;
        images.push_back(words);
        codec.decode(words, decoded);
        faults += codec.encode(decoded) != words ? 1U : 0U;
    }
    CHECK(faults == 0);
    return count;
}

}  // namespace support
