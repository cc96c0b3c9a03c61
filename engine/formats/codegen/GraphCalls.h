#pragma once

#include "engine/formats/codegen/Lines.h"
#include "engine/formats/codegen/Listing.h"

namespace heddle::exporting {

/// The last argument of an instantiation.
std::string flagsText(Language language, const InstantiateFlags& flags);

/// Writes the calls of a listing that concern no single node.
class GraphCalls {
public:
    explicit GraphCalls(Lines& lines) : m_isCpp(lines.language() == Language::Cpp), m_lines(lines) {}

    /// Whichever is in the language of the listing. An empty one is left out.
    void add(std::string_view cpp, std::string_view python);

    void createStream(const std::string& stream);
    void createEvent(const std::string& event);
    void createGraph();
    /// With the upload, if the flags ask for one.
    void instantiate(const InstantiateFlags& flags, bool isCaptured = false);
    void setEnabled(const std::string& handle, bool isEnabled);
    void updateGraph();
    void launch();
    void synchronize(std::string_view stream = "stream");
    void free(std::string_view pointer, std::string_view stream = "stream");
    void destroyExecutable();
    void destroyGraph();

private:
    bool m_isCpp;
    Lines& m_lines;
};

Listing listingOf(const Lines& lines, std::vector<ListedRange> ranges);
/// What `list` gives, or else a comment with the Error that it threw.
Listing listingOrCause(const ListingStyle& style, const std::function<Listing(Lines&)>& list);

} // namespace heddle::exporting
