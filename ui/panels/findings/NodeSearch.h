#pragma once

#include "ui/model/Session.h"

#include <unordered_map>

namespace heddle::ui {

/// Tells which nodes of the graph on show have every word of a query, in any case, in their names, kinds or whole
/// kernel names. A kernel's name may be 16 KiB and serve thousands of nodes, so each is searched once.
class NodeSearch {
public:
    NodeSearch(const Session& session, const QString& query);

    bool matches(NodeIndex node);

private:
    /// One bit for each word.
    using Found = std::uint64_t;

    Found wordsIn(std::string_view text) const;
    Found wordsInKernel(NodeIndex node);
    Found wordsInSource(NodeIndex node) const;

    const Session& m_session;
    std::vector<std::string> m_words;
    std::vector<Found> m_inKinds;
    /// By position in Trace::names.
    std::unordered_map<std::uint32_t, Found> m_inNames;
};

} // namespace heddle::ui
