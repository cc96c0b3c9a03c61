#include "ui/canvas/CanvasMenus.h"

#include "ui/canvas/AddMenu.h"
#include "ui/canvas/Breadcrumb.h"
#include "ui/canvas/EdgeTypeMenu.h"
#include "ui/canvas/GraphsMenu.h"
#include "ui/canvas/GroupCommands.h"
#include "ui/canvas/InPlaceEdits.h"
#include "ui/canvas/NodeCommands.h"
#include "ui/canvas/RepeatDialog.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {

CanvasMenus::CanvasMenus(Session& session, Canvas& canvas)
    : QObject(&canvas),
      m_session(session),
      m_canvas(canvas),
      m_add(submenu(tr("Add a node"))),
      m_align(submenu(tr("Align"))),
      m_edge(new EdgeTypeMenu(session, canvas)),
      m_graphs(new GraphsMenu(session.document, &canvas)) {
    for (const Stencil& stencil : stencils()) {
        QAction* action = edit(stencil.label, {}, [this, &stencil] { m_canvas.addInView(stencil); });
        action->setIcon(kindIcon(stencil.kind()));
        m_add->addAction(action);
    }
    makeEditCommands();
    makeGroupCommands();
    makeTextCommands();
    makeAlignCommands();
    makeViewCommands();
    makeFoldCommands();
    addBreadcrumb(session, m_graphs, canvas);

    connect(&session.selection, &SelectionState::changed, this, &CanvasMenus::refresh);
    connect(&session.trace, &TraceState::runChanged, this, &CanvasMenus::refresh);
    connect(&canvas, &Canvas::sceneChanged, this, &CanvasMenus::refresh);
    connect(&canvas, &Canvas::menuRequested, this, &CanvasMenus::showContextMenu);
    connect(&canvas, &Canvas::nodeWanted, this, &CanvasMenus::showAddMenu);
    connect(&canvas.marks(), &Marks::changed, this, &CanvasMenus::refresh);
    refresh();
}

QMenu* CanvasMenus::submenu(const QString& title) const {
    auto* menu = new QMenu(title, &m_canvas);
    menu->setToolTipsVisible(true);
    return menu;
}

QMenu* CanvasMenus::transientMenu() const {
    QMenu* menu = submenu({});
    menu->setAttribute(Qt::WA_DeleteOnClose);
    return menu;
}

QAction* CanvasMenus::command(const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run,
                              Condition isEnabled) {
    auto* action = new QAction(text, this);
    action->setShortcuts(keys);
    action->setShortcutContext(Qt::WidgetShortcut);
    m_canvas.addAction(action);
    connect(action, &QAction::triggered, this, run);
    if (isEnabled) {
        m_conditions.emplace_back(action, std::move(isEnabled));
    }
    return action;
}

QAction* CanvasMenus::edit(const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run,
                           const Condition& isEnabled) {
    return command(text, keys, run,
                   [this, isEnabled] { return !m_session.document.isReadOnly() && (!isEnabled || isEnabled()); });
}

void CanvasMenus::makeEditCommands() {
    GraphEditor& editor = m_canvas.editor();
    const Selection& selection = m_session.selection.get();
    const Marks& marks = m_canvas.marks();
    const auto hasNodes = [&selection] { return !selection.nodes.empty(); };
    m_paste = edit(tr("Paste"), {QKeySequence::Paste}, [this] { m_canvas.editor().paste(m_canvas.pointerInScene()); });
    m_delete = edit(
        tr("Delete"), {Qt::Key_Delete, Qt::Key_Backspace},
        [&editor, &marks] {
            const auto comment = marks.selectedComment();
            comment ? editor.removeComment(*comment) : editor.removeSelection();
        },
        [&selection, &marks] { return !selection.nodes.empty() || selection.edge || marks.selectedComment(); });
    m_clipboard = {
        edit(
            tr("Cut"), {QKeySequence::Cut}, [&editor] { editor.cut(); }, hasNodes),
        edit(
            tr("Copy"), {QKeySequence::Copy}, [&editor] { editor.copy(); }, hasNodes),
        m_paste, edit(tr("Duplicate"), {Qt::CTRL | Qt::Key_D}, [&editor] { editor.duplicate(); }, hasNodes), m_delete};
    m_changes = {edit(
                     tr("Disable"), {Qt::Key_D}, [this] { toggleDisabled(m_session); }, hasNodes),
                 edit(
                     tr("Replace with a kernel…"), {}, [this] { askReplacement(m_session, &m_canvas); }, hasNodes),
                 edit(
                     tr("Apply the last edit to every repeat"), {}, [this] { applyLastEditToRepeats(m_session); },
                     [this] { return m_session.document.graphBeforeLastEdit() != nullptr; })};
    connect(&m_session.document.undoStack(), &QUndoStack::indexChanged, this, &CanvasMenus::refresh);
    m_selectAll = command(tr("Select all"), {QKeySequence::SelectAll}, [this] {
        m_session.selection.select({.nodes = m_canvas.scene().cardsIn(m_canvas.scene().bounds())});
    });
    m_connect = edit(
        tr("Connect from left to right"), {Qt::Key_C}, [&editor] { editor.connectSelection(); },
        [&selection] { return selection.nodes.size() > 1; });
}

void CanvasMenus::makeGroupCommands() {
    const auto hasNodes = [this] { return !m_session.selection.get().nodes.empty(); };
    m_groups = {edit(
                    tr("Repeat…"), {}, [this] { askRepeat(m_session, &m_canvas); }, hasNodes),
                edit(
                    tr("Unroll"), {}, [this] { unrollSelection(m_session, m_canvas.editor()); },
                    [this] { return isRepeatSelected(m_session); }),
                edit(
                    tr("Frame"), {Qt::CTRL | Qt::Key_G}, [this] { frameSelection(m_session); },
                    [this, hasNodes] { return hasNodes() && !m_canvas.isFolded() && !isRepeatSelected(m_session); }),
                edit(
                    tr("Remove the frame"), {Qt::CTRL | Qt::SHIFT | Qt::Key_G},
                    [this] { removeSelectedFrame(m_session); },
                    [this] { return groupAtSelection(m_session).has_value(); }),
                edit(
                    tr("Move into a child graph"), {}, [this] { moveSelectionIntoChild(m_session, m_canvas.editor()); },
                    hasNodes)};
    connect(&m_canvas, &Canvas::frameOpened, m_groups.front(), &QAction::trigger);
}

void CanvasMenus::makeTextCommands() {
    m_rename = edit(
        tr("Rename"), {Qt::Key_F2}, [this] { renameSelection(m_session, m_canvas); },
        [this] { return canRenameSelection(m_session, m_canvas.scene()); });
    m_editComment = edit(
        tr("Edit the comment"), {}, [this] { editSelectedComment(m_session, m_canvas); },
        [this] { return m_canvas.marks().selectedComment().has_value(); });
    m_texts = {edit(tr("Add a node by name…"), {Qt::Key_Tab}, [this] { showAddMenu(aim(), {}); }),
               edit(
                   tr("Add a comment"), {}, [this] { addComment(m_session, m_canvas, m_canvas.view().toScene(aim())); },
                   [this] { return !m_canvas.isFolded(); }),
               m_editComment, m_rename};
    connect(&m_canvas, &Canvas::commentOpened, m_editComment, &QAction::trigger);
}

void CanvasMenus::makeAlignCommands() {
    const std::array labels{tr("Left edges"),   tr("Right edges"),         tr("Top edges"),        tr("Middles"),
                            tr("Bottom edges"), tr("Space evenly across"), tr("Space evenly down")};
    for (std::size_t index = 0; index < labels.size(); ++index) {
        m_align->addAction(edit(
            labels.at(index), {}, [this, index] { m_canvas.editor().align(static_cast<Alignment>(index)); },
            [this] { return m_session.selection.get().nodes.size() > 1 && !m_canvas.isFolded(); }));
    }
}

void CanvasMenus::makeViewCommands() {
    const auto canEnter = [this] {
        const auto& nodes = m_session.selection.get().nodes;
        const Node* node = nodes.size() == 1 ? m_session.document.topology().find(*nodes.begin()) : nullptr;
        return (node != nullptr && bodyCount(node->operation) > 0) || m_canvas.navigator().selectedFold() != nullptr;
    };
    m_enter = command(
        tr("Enter the node"), {Qt::Key_Return, Qt::Key_Enter}, [this] { m_canvas.navigator().enterSelection(); },
        canEnter);
    m_leave = command(
        tr("Go up a level"), {Qt::ALT | Qt::Key_Up}, [this] { m_canvas.navigator().leaveScope(); },
        [this] {
            return !m_session.selection.scope().isTop() || m_canvas.navigator().frameAtSelection(false) != nullptr;
        });
    m_tidy =
        edit(tr("Tidy"), {Qt::CTRL | Qt::Key_T}, [this] { m_canvas.tidy(); }, [this] { return !m_canvas.isFolded(); });
    m_tidy->setShortcutContext(Qt::WindowShortcut);
    m_tidy->setToolTip(tr("Lay out this level from left to right"));
    m_fit = command(tr("Fit"), {Qt::Key_F}, [this] { m_canvas.fit(); });
    m_fit->setToolTip(tr("Show the whole graph"));
    m_view = {m_fit, command(tr("Zoom in"), {Qt::Key_Plus, Qt::Key_Equal}, [this] { m_canvas.zoom(1.25); }),
              command(tr("Zoom out"), {Qt::Key_Minus}, [this] { m_canvas.zoom(0.8); }),
              command(tr("Actual size"), {Qt::Key_0}, [this] { m_canvas.zoom(1 / m_canvas.view().scale); })};
}

void CanvasMenus::makeFoldCommands() {
    Folds& folds = m_canvas.folds();
    m_fold = command(
        tr("Fold all"), {Qt::Key_G}, [&folds] { folds.foldAll(); },
        [this] { return m_session.document.topology().members(m_session.selection.scope()).size() > 1; });
    m_fold->setToolTip(tr("Gather what repeats into folds, and close them"));
    m_unfold = command(
        tr("Unfold all"), {Qt::SHIFT | Qt::Key_G}, [&folds] { folds.unfoldAll(); },
        [&folds] { return folds.isFolded(); });
    m_unfold->setToolTip(tr("Show every node of this level"));
    const auto step = [this](const QString& text, Qt::Key key, FoldControl control) {
        return command(
            text, {key}, [this, control] { m_canvas.navigator().stepFold(control); },
            [this] { return m_canvas.navigator().frameAtSelection(true) != nullptr; });
    };
    m_steps = {step(tr("Previous repeat"), Qt::Key_BracketLeft, FoldControl::Previous),
               step(tr("Next repeat"), Qt::Key_BracketRight, FoldControl::Next),
               step(tr("Next slow repeat"), Qt::Key_Backslash, FoldControl::Slow)};
    m_colour = command(
        tr("Colour by time"), {}, [this] { m_canvas.marks().setColoursByTime(m_colour->isChecked()); },
        [this] { return m_session.trace.run() != nullptr; });
    m_colour->setCheckable(true);
}

void CanvasMenus::refresh() {
    for (const auto& [action, isEnabled] : m_conditions) {
        action->setEnabled(isEnabled());
    }
    for (QMenu* menu : {m_add, m_align}) {
        menu->menuAction()->setEnabled(!m_session.document.isReadOnly());
    }
    m_changes.front()->setText(areAllDisabled(m_session) ? tr("Enable") : tr("Disable"));
    m_colour->setChecked(m_canvas.marks().coloursByTime() && m_colour->isEnabled());
    const SceneCard* fold = m_canvas.navigator().selectedFold();
    m_enter->setText(fold == nullptr   ? tr("Enter the node")
                     : fold->shownCopy ? tr("Close the fold")
                                       : tr("Open the fold"));
}

QPoint CanvasMenus::aim() const {
    const auto pointer = m_canvas.pointerInScene();
    return pointer ? m_canvas.view().toWidget(*pointer).toPoint() : m_canvas.rect().center();
}

void CanvasMenus::showAddMenu(QPoint point, const Joint& joint) {
    m_canvas.holdView();
    auto* menu = new AddMenu(m_session, m_canvas, point, joint, &m_canvas);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->popup(m_canvas.mapToGlobal(point));
}

void CanvasMenus::showContextMenu(QPoint point) {
    QMenu* menu = transientMenu();
    if (m_session.document.isReadOnly()) {
        for (QAction* action : QList{m_enter, m_leave} + m_steps + QList{m_fold, m_unfold, m_fit, m_colour}) {
            if (action->isEnabled()) {
                menu->addAction(action);
            }
        }
    } else if (const auto edge = m_session.selection.get().edge) {
        menu->addActions(m_edge->types());
        menu->addSeparator();
        menu->addMenu(new AddMenu(m_session, m_canvas, point, *edge, menu));
        menu->addAction(m_delete);
    } else if (const std::size_t count = m_session.selection.get().nodes.size(); count > 0) {
        if (m_enter->isEnabled()) {
            menu->addAction(m_enter);
        }
        if (count > 1) {
            menu->addActions({m_connect, m_align->menuAction()});
        }
        menu->addSeparator();
        menu->addAction(m_rename);
        menu->addActions(m_changes);
        menu->addSeparator();
        for (QAction* action : std::as_const(m_groups)) {
            if (action->isEnabled()) {
                menu->addAction(action);
            }
        }
        menu->addSeparator();
        menu->addActions(m_clipboard);
    } else if (m_editComment->isEnabled()) {
        menu->addActions({m_editComment, m_delete});
    } else {
        menu->addMenu(new AddMenu(m_session, m_canvas, point, {}, menu));
        menu->addAction(tr("Add a comment"), this,
                        [this, corner = m_canvas.view().toScene(point)] { addComment(m_session, m_canvas, corner); })
            ->setEnabled(!m_canvas.isFolded());
        menu->addAction(tr("Paste here"), this,
                        [this, corner = m_canvas.view().toScene(point)] { m_canvas.editor().paste(corner); });
        menu->addAction(m_selectAll);
        menu->addSeparator();
        menu->addActions({m_tidy, m_fold, m_unfold, m_fit, m_leave});
    }
    menu->popup(m_canvas.mapToGlobal(point));
}

void CanvasMenus::fillEditMenu(QMenu& menu) const {
    menu.addActions(m_clipboard);
    menu.addSeparator();
    menu.addAction(m_selectAll);
}

void CanvasMenus::fillGraphMenu(QMenu& menu) const {
    menu.addAction(m_add->menuAction());
    menu.addActions(m_texts);
    menu.addSeparator();
    menu.addActions({m_connect, m_edge->menuAction()});
    menu.addActions(m_changes);
    menu.addSeparator();
    menu.addActions(m_groups);
    menu.addSeparator();
    menu.addActions({m_tidy, m_align->menuAction()});
    menu.addSeparator();
    menu.addActions({m_enter, m_leave, m_graphs->menuAction()});
}

void CanvasMenus::fillViewMenu(QMenu& menu) const {
    menu.addActions(m_view);
    menu.addSeparator();
    menu.addActions(QList{m_fold, m_unfold} + m_steps + QList{m_colour});
}

} // namespace heddle::ui
