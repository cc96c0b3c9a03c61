#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace heddle::exporting {

enum class Language : std::uint8_t { Cpp, Python };

using Words = std::set<std::string, std::less<>>;
using Texts = std::vector<std::string>;

/// The texts whose condition holds.
Texts textsWhere(std::initializer_list<std::pair<bool, std::string>> options);

/// The nearest identifier, which may be a keyword. It has no leading or doubled underscore, which both languages
/// reserve.
std::string plainIdentifier(std::string_view wanted);
std::string capitalised(std::string text);
bool isWordCharacter(char character);
/// Every run of letters, digits and underscores.
Words wordsIn(std::string_view text);

/// A string literal that means the same in C++ and Python.
std::string stringLiteral(std::string_view text);
/// Fit for the rest of a comment's line, or for a docstring.
std::string commentText(std::string_view text);
std::string shellWord(const std::string& text);

/// Keeps a line that starts with "@name" if that condition holds, and one with "@!name" if it does not. Then replaces
/// each "$name".
std::string fillForm(std::string_view form, const std::map<std::string_view, bool>& conditions,
                     const std::map<std::string_view, std::string>& values);

/// Gives out the valid, distinct identifiers of one scope.
class Identifiers {
public:
    explicit Identifiers(Language language, Words taken = {});

    /// A scope inside this one, which must outlive it and claim no more meanwhile.
    Identifiers inner() const;

    std::string claim(std::string_view wanted);

private:
    Identifiers() = default;

    const Identifiers* m_outer = nullptr;
    Words m_taken;
    std::map<std::string, int> m_repeats;
};

/// Support code in pieces. Each starts at a line with "@piece" and the names that it defines, and uses only earlier
/// pieces.
class Pieces {
public:
    explicit Pieces(std::string_view text);

    Words names() const;
    /// The pieces that `code` needs, directly or not.
    std::string neededBy(std::string_view code) const;

private:
    struct Piece {
        Words names;
        std::string_view text;
    };
    std::vector<Piece> m_pieces;
};

/// The files under support/, which the build embeds.
struct Support {
    Pieces graph;
    Pieces main;
};

const Support& supportFor(Language language);

} // namespace heddle::exporting
