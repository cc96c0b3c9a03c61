#pragma once

namespace image {

struct Params {
    const float* in;
    float* out;
    float gain;
};

} // namespace image
