#pragma once

namespace layers {

// Turn Live on, change this in any editor and save: the result follows.
constexpr float shift = 0.0f;

struct Shape {
    int rows;
    int columns;
};

template <class T>
struct Params {
    const T* in;
    const float* gain;
    T* out;
    Shape shape;
    float epsilon;
};

} // namespace layers
