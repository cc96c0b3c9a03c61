#pragma once

#include "engine/base/OutputTarget.h"
#include "engine/model/Document.h"

/// Buffers in files: NumPy's .npy, recognised by content, or raw little-endian elements.
namespace heddle {

/// The elements in a file's contents. Throws Error unless their type, number and shape are the buffer's.
/// Numbers written as text are refused, except by a buffer of bytes, which may well hold text.
/// NumPy has no bf16, so such a buffer takes 16-bit integers or 2-byte voids, as bit patterns.
std::string_view elementsIn(std::string_view contents, const Buffer& buffer);

/// The same for the buffer's `file` or `reference`, from the document's linked files. The message names both.
std::string_view linkedElements(const Document& document, const Buffer& buffer, const std::string& path);

/// `buffer` with the type, count and columns of a .npy file, or with the count of a raw one. Throws Error.
Buffer shapedLike(std::string_view contents, Buffer buffer);

/// As .npy if the name says so, and otherwise raw. It may be none of the `inputs`. Throws OutputError.
void writeBuffer(const std::filesystem::path& name, const Buffer& buffer, const std::string& elements,
                 const Paths& inputs = {});
/// A .npy file of the elements: 2-D if the buffer has columns, and bf16 as 16-bit unsigned integers.
std::string writeNpy(const Buffer& buffer, std::string_view elements);

} // namespace heddle
