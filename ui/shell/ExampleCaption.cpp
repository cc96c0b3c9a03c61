#include "ui/shell/ExampleCaption.h"

#include "ui/shell/Examples.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QPainter>

namespace heddle::ui {
namespace {

class ExampleCaption : public QWidget {
public:
    explicit ExampleCaption(Session& session) : m_session(session) {
        identify(this, "exampleCaption", tr("About this example"));
        m_text->setObjectName("exampleCaption.text");
        m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
        QPushButton* close = makeButton({}, "exampleCaption.close", Role::Flat, [this] { hide(); });
        close->setAccessibleName(tr("Close the caption"));
        close->setIcon(themedIcon("close"));
        rowLayout(this, {spacing::margin, 6, spacing::normal, 6}, spacing::normal,
                  {{m_text, 1}, {close, 0, Qt::AlignTop}});
        connect(&session.document, &DocumentState::opened, this, &ExampleCaption::follow);
        hide();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), mix(colours().panel, colours().accent, 0.1));
        painter.fillRect(0, 0, 3, height(), colours().accent);
    }

private:
    void follow() {
        m_pending = exampleAt(m_session.files.path());
        m_text->setText(m_pending != nullptr ? m_pending->caption : QString());
        setAccessibleDescription(m_text->text());
        setVisible(m_pending != nullptr);
        // The window chooses its own panels as a file opens, and this must come after that.
        QMetaObject::invokeMethod(this, &ExampleCaption::point, Qt::QueuedConnection);
    }

    void point() {
        if (const Example* example = std::exchange(m_pending, nullptr)) {
            emit m_session.messages.panelRequested(example->panel);
            if (auto selection = selectionNamed(m_session.document.graph(), utf8(example->select))) {
                m_session.selection.select(*std::move(selection));
            }
        }
    }

    Session& m_session;
    QLabel* m_text = makeWrappedLabel({}, TextStyle::Small, Role::Plain);
    const Example* m_pending = nullptr;
};

} // namespace

QWidget* makeExampleCaption(Session& session) {
    return new ExampleCaption(session);
}

std::optional<Selection> selectionNamed(const Graph& graph, const std::string& name) {
    if (const Node* node = graph.find(NodeName(name))) {
        return Selection{.nodes = {node->id}};
    }
    const std::size_t colon = name.find(':');
    const Node* from = graph.find(NodeName(name.substr(0, colon)));
    const Node* to = graph.find(NodeName(name.substr(colon + 1)));
    if (from == nullptr || to == nullptr || graph.find(EdgeEnds{from->id, to->id}) == nullptr) {
        return std::nullopt;
    }
    return Selection{.edge = EdgeEnds{from->id, to->id}};
}

} // namespace heddle::ui
