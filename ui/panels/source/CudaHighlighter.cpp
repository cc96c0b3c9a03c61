#include "ui/panels/source/CudaHighlighter.h"

#include "ui/widgets/Theme.h"

#include <QRegularExpression>
#include <QSet>
#include <QSyntaxHighlighter>

namespace heddle::ui {
namespace {

constexpr int insideComment = 1;

QSet<QString> wordSet(const char* words) {
    const QStringList list = QString(words).split(' ');
    return {list.begin(), list.end()};
}

std::optional<QColor> wordColour(const QString& word) {
    static const auto keywords = wordSet(
        "alignas asm break case class const constexpr continue decltype default do else enum extern false for goto if "
        "inline namespace nullptr operator private public reinterpret_cast return sizeof static static_assert "
        "static_cast struct switch template this true typedef typename union using volatile while");
    static const auto types = wordSet(
        "auto bool char double float int long short signed unsigned void size_t dim3 float2 float4 int2 int4 uint2 "
        "uint4 double2 int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t __half __nv_bfloat16 "
        "cudaGraphConditionalHandle");
    static const auto builtIns = wordSet("threadIdx blockIdx blockDim gridDim warpSize cudaGraphSetConditional");
    if (word == "cudaGridDependencySynchronize" || word == "cudaTriggerProgrammaticLaunchCompletion") {
        return colours().pdl;
    }
    if (keywords.contains(word)) {
        return colours().accent;
    }
    if (types.contains(word)) {
        return colours().set;
    }
    if (builtIns.contains(word) || word.startsWith("__") || word.startsWith("atomic")) {
        return colours().memory;
    }
    return std::nullopt;
}

std::optional<QColor> tokenColour(const QString& token) {
    const QChar first = token.front();
    if (first == '"' || first == '\'') {
        return colours().copy;
    }
    if (first.isDigit() || first == '.') {
        return colours().host;
    }
    if (first == '/') {
        return colours().dim;
    }
    return first == '#' ? colours().memory : wordColour(token);
}

class CudaHighlighter : public QSyntaxHighlighter {
public:
    explicit CudaHighlighter(QTextDocument* document) : QSyntaxHighlighter(document) {
        connect(&theme(), &Theme::changed, this, &QSyntaxHighlighter::rehighlight);
    }

private:
    void highlightBlock(const QString& text) override {
        static const QRegularExpression token(
            R"(//.*|/\*|"(?:\\.|[^"\\])*+"?|'(?:\\.|[^'\\])*+'?|#\s*\w+|\.?\d(?:[eEpP][+-]|[\w.'])*+|\w+)");
        setCurrentBlockState(0);
        qsizetype position = previousBlockState() == insideComment ? highlightComment(text, 0, 0) : 0;
        for (auto match = token.match(text, position); match.hasMatch(); match = token.match(text, position)) {
            position = match.capturedEnd();
            if (match.captured() == "/*") {
                position = highlightComment(text, match.capturedStart(), position);
            } else if (const auto colour = tokenColour(match.captured())) {
                setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()), *colour);
            }
        }
    }

    /// Returns where the comment ends, or the end of the line.
    qsizetype highlightComment(const QString& text, qsizetype start, qsizetype searchFrom) {
        const qsizetype close = text.indexOf("*/", searchFrom);
        const qsizetype end = close < 0 ? text.size() : close + 2;
        setCurrentBlockState(close < 0 ? insideComment : 0);
        setFormat(static_cast<int>(start), static_cast<int>(end - start), colours().dim);
        return end;
    }
};

} // namespace

void highlightAsCuda(QTextDocument* document) {
    new CudaHighlighter(document);
}

} // namespace heddle::ui
