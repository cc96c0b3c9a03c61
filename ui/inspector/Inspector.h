#pragma once

#include "ui/model/Session.h"

#include <QScrollArea>

namespace heddle::ui {

class Form;
class Runner;

/// Shows and edits what is selected: a node, an edge, a buffer, several nodes, or else the graph.
class Inspector : public QScrollArea {
    Q_OBJECT

public:
    /// With a runner, occupancy is that on its GPU.
    explicit Inspector(Session& session, const Runner* runner = nullptr, QWidget* parent = nullptr);

    QSize sizeHint() const override;

private:
    /// What decides which rows there are.
    struct Subject {
        Selection selection;
        std::optional<Kind> kind;
        bool isGroup = false;

        bool operator==(const Subject&) const = default;
    };

    Subject currentSubject() const;
    Form* formFor(const Subject& subject);
    void forgetPages();
    void follow();

    Session& m_session;
    const Runner* m_runner;
    /// Making rows takes most of a frame, so the two pages that come back most often are kept while hidden.
    Form* m_nodeForm;
    Form* m_graphForm;
    Form* m_otherForm;
    Form* m_shown = nullptr;
    std::shared_ptr<NodeId> m_node;
    std::optional<Kind> m_nodeKind;
    std::optional<Subject> m_subject;
};

} // namespace heddle::ui
