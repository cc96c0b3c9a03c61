#pragma once

#include "engine/analysis/GraphList.h"
#include "engine/analysis/KernelTotals.h"
#include "ui/model/Session.h"

namespace heddle::ui {

/// The figures of an opened trace that several views show, worked out once, on another thread. The last ones stay
/// while those of a grown trace are on their way.
class Digest : public QObject {
    Q_OBJECT

public:
    struct Whole {
        /// What the references below are into. Null until the first figures of a file arrive.
        TracePointer trace;
        std::vector<ShapeGroup> groups;
        SpanTotals spans;
    };

    explicit Digest(Session& session, QObject* parent = nullptr);

    const Whole& whole() const { return m_whole; }

signals:
    void changed();

private:
    void setWhole(Whole whole);

    Whole m_whole;
    LatestJob m_job{this};
};

} // namespace heddle::ui
