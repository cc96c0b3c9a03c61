#include "engine/check/Rules.h"

namespace heddle {

void checkCompileErrors(const Subject& subject, FindingSink& report) {
    if (subject.facts() == nullptr) {
        return;
    }
    for (const Diagnostic& diagnostic : subject.facts()->diagnostics) {
        if (diagnostic.severity == Severity::Error) {
            report.add({.rule = Rule::CompileError,
                        .message = diagnostic.line > 0 ? fmt::format("Line {}: {}", diagnostic.line, diagnostic.message)
                                                       : diagnostic.message,
                        .reason = "No kernel can run, or be checked, until the source compiles.",
                        .line = diagnostic.line});
        }
    }
}

} // namespace heddle
