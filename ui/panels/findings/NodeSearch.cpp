#include "ui/panels/findings/NodeSearch.h"

#include "ui/model/Observed.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Theme.h"

#include <algorithm>

namespace heddle::ui {

NodeSearch::NodeSearch(const Session& session, const QString& query) : m_session(session) {
    constexpr qsizetype maxWords = 63;
    for (const QString& word : query.split(' ', Qt::SkipEmptyParts).mid(0, maxWords)) {
        m_words.push_back(utf8(word));
    }
    m_inKinds.reserve(spellings(Kind{}).size());
    for (std::size_t kind = 0; kind < spellings(Kind{}).size(); ++kind) {
        m_inKinds.push_back(wordsIn(utf8(kindLabel(static_cast<Kind>(kind)))));
    }
}

NodeSearch::Found NodeSearch::wordsIn(std::string_view text) const {
    const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
    Found found = 0;
    for (std::size_t word = 0; word < m_words.size(); ++word) {
        found |= std::ranges::search(text, m_words[word], {}, lower, lower).empty() ? 0 : Found{1} << word;
    }
    return found;
}

NodeSearch::Found NodeSearch::wordsInKernel(NodeIndex node) {
    const WorkName* name = workNameOf(m_session, node);
    if (name == nullptr) {
        const auto* kernel = m_session.document.topology().node(node).as<Kernel>();
        return kernel != nullptr ? wordsIn(kernel->function.text) : 0;
    }
    const auto [known, isNew] = m_inNames.try_emplace(describedGraphOf(m_session).graph->nodes[node].name.index);
    if (isNew) {
        known->second = wordsIn(name->whole) | wordsIn(name->brief) | wordsIn(name->family);
    }
    return known->second;
}

NodeSearch::Found NodeSearch::wordsInSource(NodeIndex node) const {
    const auto [described, graph] = describedGraphOf(m_session);
    const Ref<Frame> line = graph != nullptr ? graph->detailsOf(node).line : Ref<Frame>{};
    const Trace& trace = *described;
    return line ? wordsIn(trace[line].function) | wordsIn(placeName(trace[line])) : 0;
}

bool NodeSearch::matches(NodeIndex node) {
    if (m_words.empty()) {
        return true;
    }
    const Node& each = m_session.document.topology().node(node);
    const Found found = wordsIn(each.name.text) | m_inKinds[static_cast<std::size_t>(each.kind())] |
                        wordsInKernel(node) | wordsInSource(node);
    return found == (Found{1} << m_words.size()) - 1;
}

} // namespace heddle::ui
