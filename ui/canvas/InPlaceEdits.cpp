#include "ui/canvas/InPlaceEdits.h"

#include "engine/base/Error.h"
#include "engine/model/Edits.h"
#include "ui/canvas/CardParts.h"
#include "ui/canvas/Originals.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace heddle::ui {

namespace {

/// Shows a field over the canvas, and ends it. It belongs to the field.
class FieldOnCanvas : public QObject {
public:
    FieldOnCanvas(Session& session, Canvas& canvas, QWidget* field, QRect box, std::function<void()> commit)
        : QObject(field), m_canvas(canvas), m_field(field), m_commit(std::move(commit)) {
        canvas.holdView();
        box.moveLeft(std::max(0, std::min(box.left(), canvas.width() - box.width())));
        box.moveTop(std::max(0, std::min(box.top(), canvas.height() - box.height())));
        field->setParent(&canvas);
        field->setGeometry(box);
        field->show();
        field->setFocus();
        field->installEventFilter(this);
        canvas.installEventFilter(this);
        connect(&session.document, &DocumentState::edited, this, [this] { end(false); });
        connect(&session.document, &DocumentState::opened, this, [this] { end(false); });
        connect(&session, &QObject::destroyed, this, [this] { m_commit = {}; });
    }

    bool eventFilter(QObject* watched, QEvent* event) override {
        if (watched != m_field) {
            // The view must not move from under the field.
            return event->type() == QEvent::Wheel && m_commit;
        }
        if (event->type() == QEvent::FocusOut && static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason) {
            end(true);
        } else if (event->type() == QEvent::Hide) {
            m_commit = {};
            m_field->deleteLater();
        } else if (event->type() == QEvent::KeyPress) {
            const auto& key = *static_cast<QKeyEvent*>(event);
            const bool isEnter = (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter) &&
                                 !key.modifiers().testFlag(Qt::ShiftModifier);
            if (isEnter || key.key() == Qt::Key_Escape) {
                end(isEnter);
                return true;
            }
        }
        return false;
    }

private:
    void end(bool keeps) {
        if (const std::function<void()> commit = std::exchange(m_commit, {})) {
            if (m_field->hasFocus()) {
                m_canvas.setFocus();
            }
            m_field->hide();
            if (keeps) {
                commit();
            }
        }
    }

    Canvas& m_canvas;
    QWidget* m_field;
    std::function<void()> m_commit;
};

void askName(Session& session, Canvas& canvas, const QRectF& line, const std::string& old,
             const std::function<void(Graph&, const std::string&)>& rename) {
    canvas.scrollTo(line);
    auto* field = identify(new QLineEdit(qt(old)), "canvas.name", QObject::tr("New name"));
    field->selectAll();
    const QRectF shown = canvas.view().toWidget(line);
    const QRectF box(shown.left(), shown.center().y() - 14, std::clamp(shown.width(), 140.0, 260.0), 28);
    new FieldOnCanvas(session, canvas, field, box.toRect(), [&session, field, rename] {
        session.document.edit(
            "Rename", [&](Document& /*document*/, Graph& graph) { rename(graph, utf8(field->text().trimmed())); });
    });
}

void askCommentText(Session& session, Canvas& canvas, const QRectF& place, const std::string& old,
                    const std::function<void(const std::string&)>& write) {
    auto* field = identify(new QPlainTextEdit(qt(old)), "canvas.comment", QObject::tr("Comment"));
    field->setFont(fontOf(TextStyle::Body));
    field->setPlaceholderText(QObject::tr("Shift+Enter starts a new line"));
    field->setStyleSheet(QString("QPlainTextEdit { border: 1px solid %1; border-radius: 4px; padding: 4px; }")
                             .arg(colours().accent.name()));
    field->setTabChangesFocus(true);
    field->moveCursor(QTextCursor::End);
    const QRectF shown = canvas.view().toWidget(place);
    const QRectF box(shown.topLeft(), shown.size().expandedTo({CommentBox::width, 84}).boundedTo(canvas.size()));
    new FieldOnCanvas(session, canvas, field, box.toRect(),
                      [field, write] { write(utf8(field->toPlainText().trimmed())); });
}

const GroupFrame* wholeFrameSelected(const Session& session, const Scene& scene) {
    const std::vector<GroupFrame>& frames = scene.annotations().frames();
    const auto found =
        frames.empty() ? frames.end() : std::ranges::find(frames, selectedOriginals(session), &GroupFrame::nodes);
    return found != frames.end() ? &*found : nullptr;
}

const SceneCard* onlyCardSelected(const Session& session, const Scene& scene) {
    const std::set<NodeId>& nodes = session.selection.get().nodes;
    return nodes.size() == 1 ? scene.find(*nodes.begin()) : nullptr;
}

} // namespace

bool canRenameSelection(const Session& session, const Scene& scene) {
    return onlyCardSelected(session, scene) != nullptr || wholeFrameSelected(session, scene) != nullptr;
}

void renameSelection(Session& session, Canvas& canvas) {
    const Graph& shown = session.document.graph();
    if (const SceneCard* card = onlyCardSelected(session, canvas.scene())) {
        askName(session, canvas, lineOfCard(card->box, 6).adjusted(-5, 0, 5, 0), shown.find(card->id)->name.text,
                [id = card->id](Graph& graph, const std::string& name) { renameNode(graph, id, NodeName(name)); });
    } else if (const GroupFrame* frame = wholeFrameSelected(session, canvas.scene())) {
        const QRectF line(frame->box.topLeft() + QPointF(6, 4), QSizeF(std::min(frame->box.width() - 12, 260.0), 28));
        askName(session, canvas, line, shown.groups[frame->group].title,
                [group = frame->group](Graph& graph, const std::string& title) {
                    graph.groups.at(group).title = !title.empty() ? title : throw Error("A frame needs a title.");
                });
    }
}

void addComment(Session& session, Canvas& canvas, QPointF corner) {
    const auto write = [&session, &canvas, corner, scope = session.selection.scope()](const std::string& text) {
        if (!text.empty()) {
            canvas.editor().editPlaced("Add a comment", [&](Document& /*document*/, Graph& graph) {
                graph.comments.push_back({text, scope, snapped(corner)});
            });
        }
    };
    askCommentText(session, canvas, {corner, QSizeF(CommentBox::width, 0)}, {}, write);
}

void editSelectedComment(Session& session, Canvas& canvas) {
    const std::vector<CommentBox>& all = canvas.scene().annotations().comments();
    const auto found = std::ranges::find_if(
        all, [&](const CommentBox& each) { return canvas.marks().selectedComment() == each.comment; });
    if (found == all.end()) {
        return;
    }
    const CommentBox& comment = *found;
    const auto write = [&session, &canvas, index = comment.comment](const std::string& text) {
        if (text.empty()) {
            canvas.editor().removeComment(index);
        } else {
            session.document.edit("Edit the comment",
                                  [&](Document& /*document*/, Graph& graph) { graph.comments.at(index).text = text; });
        }
    };
    askCommentText(session, canvas, comment.box, session.document.graph().comments[comment.comment].text, write);
}

} // namespace heddle::ui
