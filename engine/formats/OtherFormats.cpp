#include "engine/formats/OtherFormats.h"

#include <fmt/format.h>

#include <array>

namespace heddle::importing {
namespace {

constexpr std::string_view recordInstead = "run the program under \"heddle record -o run.hrec -- PROGRAM\", or open a "
                                           "trace from PyTorch's profiler or a dump from cudaGraphDebugDotPrint";

} // namespace

std::optional<std::string> explainOtherFormat(std::string_view start) {
    using namespace std::string_view_literals;
    constexpr std::string_view unpack = "unpack it and open the file inside; only gzip is read directly";
    struct Signature {
        std::string_view bytes;
        std::string_view what;
        std::string_view advice;
    };
    constexpr auto signatures = std::to_array<Signature>({
        {"NVR\0"sv, "an Nsight Compute report", recordInstead},
        {"\x89HDF\r\n", "an HDF5 file, such as Nsight Systems exports",
         "export the report with \"nsys export --type sqlite\""},
        {"PK\x03\x04", "a zip archive", unpack},
        {"\x28\xb5\x2f\xfd", "compressed with zstd", unpack},
        {"\xfd\x37zXZ", "compressed with xz", unpack},
        {"BZh91AY", "compressed with bzip2", unpack},
        {"\x1f\x8b\x08", "compressed with gzip twice", unpack},
        {"\x89PNG", "a PNG picture", "open the file that it was drawn from"},
        {"%PDF-", "a PDF file", "open the file that it was drawn from"},
    });
    for (const Signature& signature : signatures) {
        if (start.starts_with(signature.bytes)) {
            return fmt::format("this is {}, which Heddle cannot read; {}", signature.what, signature.advice);
        }
    }
    constexpr std::size_t tarMagicAt = 257;
    if (start.size() > tarMagicAt && start.substr(tarMagicAt).starts_with("ustar") && start[tarMagicAt - 1] == '\0') {
        return fmt::format("this is a tar archive, which Heddle cannot read; {}", unpack);
    }
    return std::nullopt;
}

std::string explainUnknownFormat(std::string_view text, std::string_view fileName) {
    if (fileName.ends_with(".nsys-rep") || fileName.ends_with(".qdrep") || fileName.ends_with(".qdstrm")) {
        return "by its name this is an Nsight Systems report, but it is unfinished or damaged; try \"nsys export "
               "--type sqlite\" on it, and open the .sqlite file";
    }
    for (const std::string_view ending : {".ncu-rep", ".nsight-cuprof-report"}) {
        if (fileName.ends_with(ending)) {
            return fmt::format("by its name this is an Nsight Compute report, which Heddle cannot read; {}",
                               recordInstead);
        }
    }
    if (text.find('\0') != std::string_view::npos) {
        return "this is binary data, and not a Heddle recording or gzip; if it is UTF-16 text, it must start with a "
               "byte-order mark";
    }
    if (text.substr(0, 1024).find("<svg") != std::string_view::npos) {
        return "this is an SVG picture, which Heddle cannot read; open the file that it was drawn from";
    }
    if (const std::size_t keyword = text.find("graph");
        keyword != std::string_view::npos && text.find("--", text.find('{', keyword)) != std::string_view::npos) {
        return "this is an undirected DOT graph, not a CUDA graph; draw it with Graphviz, and give Heddle a file from "
               "cudaGraphDebugDotPrint";
    }
    if (text.find("_node_0\"") != std::string_view::npos) {
        return "this is part of a DOT dump; paste it again from its first line, \"digraph dot {\"";
    }
    return "this is neither a Heddle document or recording, nor a DOT dump of a CUDA graph, nor a profiler's trace";
}

} // namespace heddle::importing
