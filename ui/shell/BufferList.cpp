#include "ui/shell/BufferList.h"

#include "ui/canvas/Stencils.h"
#include "ui/shell/DetailRows.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QAction>
#include <QListWidget>

#include <fmt/format.h>

namespace heddle::ui {

BufferList::BufferList(SelectionState& selection, QWidget* parent)
    : QWidget(parent),
      m_selection(selection),
      m_list(new QListWidget),
      m_hint(makeLabel(tr("None yet. A buffer is memory that nodes read and write."), TextStyle::Small, Role::Dim)),
      m_remove(new QAction(tr("Delete the buffer"), this)) {
    QPushButton* add = makeButton({}, "addBuffer", Role::Flat);
    add->setIcon(themedIcon("plus"));
    add->setAccessibleName(tr("Add a buffer"));
    add->setToolTip(add->accessibleName());
    m_hint->setWordWrap(true);
    m_hint->setAlignment(Qt::AlignTop);
    m_hint->setContentsMargins(spacing::normal, 0, 0, 0);

    identify(m_list, "bufferList", tr("Buffers"));
    m_list->setItemDelegate(new DetailRows(m_list));
    m_list->setFont(fontOf(TextStyle::Mono));
    m_list->setUniformItemSizes(true);
    m_list->setMinimumHeight(spacing::rowHeight);
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_list->addAction(m_remove);
    m_remove->setShortcut(Qt::Key_Delete);
    m_remove->setShortcutContext(Qt::WidgetShortcut);

    auto* header = rowLayout(nullptr, {spacing::normal, 0, 0, 0}, defaultGap, {{makeHeading(tr("Buffers")), 1}, add});
    columnLayout(this, {}, 2, {header, {m_hint, 1}, {m_list, 1}});

    connect(add, &QPushButton::clicked, this, [&selection] { addAndSelectBuffer(selection); });
    connect(m_remove, &QAction::triggered, this, [&selection] { removeSelectedBuffer(selection); });
    connect(m_list, &QListWidget::itemSelectionChanged, this, [this] {
        for (const QListWidgetItem* item : m_list->selectedItems()) {
            m_selection.select({.buffer = m_shown.at(m_list->row(item)).name});
        }
    });
    connect(&selection.document(), &DocumentState::changed, this, &BufferList::refresh);
    connect(&selection, &SelectionState::changed, this, &BufferList::followSelection);
    refresh();
}

void BufferList::refresh() {
    const auto& buffers = m_selection.document().get().buffers;
    m_hint->setVisible(buffers.empty());
    m_list->setVisible(!buffers.empty());
    if (m_shown == buffers) {
        return;
    }
    m_shown = buffers;
    {
        const QSignalBlocker quiet(m_list);
        m_list->clear();
        for (const Buffer& buffer : buffers) {
            auto* item = new QListWidgetItem(qt(buffer.name), m_list);
            item->setData(DetailRows::detailRole, qt(buffer.saved ? spell(buffer.saved->role) : spell(buffer.memory)) +
                                                      " · " + qt(buffer.size()));
            item->setToolTip(plainToolTip(
                qt(fmt::format("{}: {} × {}, starting as {}", buffer.name.text, buffer.count, spell(buffer.type),
                               buffer.saved ? "the snapshot has it" : spell(buffer.pattern)))));
        }
    }
    followSelection();
}

void BufferList::followSelection() {
    const QSignalBlocker quiet(m_list);
    const auto found = std::ranges::find(m_shown, m_selection.get().buffer.value_or(BufferName()), &Buffer::name);
    m_remove->setEnabled(found != m_shown.end());
    if (found == m_shown.end()) {
        m_list->clearSelection();
    } else {
        m_list->setCurrentRow(static_cast<int>(found - m_shown.begin()), QItemSelectionModel::ClearAndSelect);
    }
}

void addAndSelectBuffer(SelectionState& selection) {
    BufferName name;
    selection.document().edit("Add a buffer", [&](Document& document, Graph&) { name = addDefaultBuffer(document); });
    selection.select({.buffer = name});
}

void removeSelectedBuffer(SelectionState& selection) {
    selection.document().edit("Delete the buffer", [name = selection.get().buffer](Document& document, Graph&) {
        std::erase_if(document.buffers, [&](const Buffer& buffer) { return buffer.name == name; });
    });
}

} // namespace heddle::ui
