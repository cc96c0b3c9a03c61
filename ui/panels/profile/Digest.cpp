#include "ui/panels/profile/Digest.h"

namespace heddle::ui {

Digest::Digest(Session& session, QObject* parent) : QObject(parent) {
    connect(&session.trace, &TraceState::loaded, this, [this, &session] {
        // A document that can be edited has the palette where these would show.
        if (!session.document.isReadOnly()) {
            m_job.cancel();
            return;
        }
        m_job.start([trace = session.trace.get()] { return Whole{trace, graphsByShape(*trace), spanTotalsOf(*trace)}; },
                    [this](Whole whole) { setWhole(std::move(whole)); });
    });
    connect(&session.document, &DocumentState::opened, this, [this] { setWhole({}); });
}

void Digest::setWhole(Whole whole) {
    m_whole = std::move(whole);
    emit changed();
}

} // namespace heddle::ui
