#pragma once

#include "engine/formats/codegen/SourceText.h"

namespace heddle::exporting {

/// Indented lines of code, for an exported program or for a listing.
class Lines {
public:
    static constexpr std::size_t width = 120;

    explicit Lines(Language language, std::size_t depth = 0) : m_language(language), m_depth(depth) {}
    /// A listing fits that many columns where it can, and checks no call.
    static Lines forListing(Language language, std::size_t columns);

    /// Indents each line of the text.
    void add(std::string_view text = {});
    /// `opening(arguments)closing`, broken into lines as that language's usual formatter would.
    void addCall(std::string_view opening, const Texts& arguments, std::string_view closing = {});
    /// Breaks it at its commas. In a program, a statement that starts with a CUDA function also checks the result.
    void addStatement(std::string_view statement);
    void addStatements(const Texts& statements);
    /// Any text, broken at its spaces.
    void addComment(std::string_view text);
    /// An empty line, unless it would be the first or would follow another.
    void addGap();
    void indent() { ++m_depth; }
    void outdent() { --m_depth; }

    std::string_view commentMark() const { return m_language == Language::Cpp ? "// " : "# "; }
    Language language() const { return m_language; }
    std::size_t count() const { return m_count; }
    const std::string& text() const { return m_text; }

private:
    std::size_t margin() const;
    std::size_t room() const;
    void addLine(std::string_view line);
    void addBroken(std::string_view statement);

    Language m_language;
    std::size_t m_depth;
    std::size_t m_columns = width;
    bool m_isListing = false;
    std::size_t m_count = 0;
    std::string m_text;
};

} // namespace heddle::exporting
