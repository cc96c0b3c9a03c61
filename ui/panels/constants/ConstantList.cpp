#include "ui/panels/constants/ConstantList.h"

#include "engine/model/Edits.h"
#include "ui/panels/constants/ConstantRow.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <QTableWidget>

namespace heddle::ui {
namespace {

/// Leaves the whole cell to the row's widget.
class WholeCellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* /*painter*/, const QStyleOptionViewItem& /*option*/,
               const QModelIndex& /*index*/) const override {}
    void updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                              const QModelIndex& /*index*/) const override {
        editor->setGeometry(option.rect);
    }
};

void addNewConstant(Document& document, Graph& /*graph*/) {
    const auto isTaken = [&](const std::string& name) {
        return std::ranges::count(document.constants, name, &Constant::name) != 0 ||
               document.find(BufferName(name)) != nullptr;
    };
    document.constants.push_back({uniqueName("N", isTaken), "1024"});
}

/// Only the rows on screen, and a few beside them, have widgets.
class ConstantView : public QTableWidget {
public:
    explicit ConstantView(DocumentState& document) : QTableWidget(0, 1), m_document(document) {
        identify(this, "constantTable", tr("Constants"));
        setItemDelegate(new WholeCellDelegate(this));
        setShowGrid(false);
        setStyleSheet("QTableView::item:hover { background: transparent; }");
        setSelectionMode(NoSelection);
        setFocusPolicy(Qt::NoFocus);
        setTabKeyNavigation(false);
        setVerticalScrollMode(ScrollPerPixel);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        horizontalHeader()->hide();
        horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
        verticalHeader()->hide();
        followTextSize(
            this, [this] { verticalHeader()->setDefaultSectionSize(ConstantRow(m_document).sizeHint().height()); });

        connect(&document, &DocumentState::changed, this, &ConstantView::follow);
        connect(&document, &DocumentState::opened, this, [this] {
            for (const auto& [row, widget] : m_rows) {
                widget->abandon();
            }
            follow();
        });
        connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*old*/, QWidget* now) {
            if (now != nullptr && viewport()->isAncestorOf(now)) {
                scrollTo(indexAt(now->mapTo(viewport(), now->rect().center())));
            }
        });
        follow();
    }

    /// Scrolls to the last constant and selects its name.
    void startNamingLast() {
        const int last = rowCount() - 1;
        executeDelayedItemsLayout();
        updateGeometries();
        scrollToBottom();
        (m_rows.contains(last) ? m_rows.at(last) : makeRow(last))->startNaming();
    }

private:
    /// Rows come and go at the end, so that the others keep their widgets and the focus.
    void follow() {
        const std::vector<Constant>& constants = m_document.get().constants;
        while (!m_rows.empty() && std::cmp_greater_equal(m_rows.rbegin()->first, constants.size())) {
            dropRow(m_rows.rbegin()->first);
        }
        if (constants != m_constants) {
            const QScopedValueRollback placing(m_isPlacing, true);
            m_constants = constants;
            m_values = evaluateConstants(constants);
            setRowCount(static_cast<int>(constants.size()));
        }
        for (const auto& [row, widget] : m_rows) {
            widget->follow(m_constants[row], m_values);
        }
        placeRows();
    }

    void updateGeometries() override {
        QTableWidget::updateGeometries();
        placeRows();
    }

    void scrollContentsBy(int dx, int dy) override {
        QTableWidget::scrollContentsBy(dx, dy);
        placeRows();
    }

    void placeRows() {
        if (m_isPlacing) {
            return;
        }
        const QScopedValueRollback placing(m_isPlacing, true);
        // So that Tab finds a control beyond the edge.
        constexpr int spare = 4;
        const int top = std::max(rowAt(0), 0);
        const int first = std::max(top - spare, 0);
        const int end =
            std::min(top + viewport()->height() / verticalHeader()->defaultSectionSize() + 1 + spare, rowCount());
        for (const auto& [row, widget] : std::map(m_rows)) {
            if ((row < first || row >= end) && !widget->isAncestorOf(window()->focusWidget())) {
                dropRow(row);
            }
        }
        const std::size_t kept = m_rows.size();
        for (int row = first; row < end; ++row) {
            if (!m_rows.contains(row)) {
                makeRow(row);
            }
        }
        if (m_rows.size() != kept) {
            QWidget* previous = nullptr;
            for (const auto& [row, widget] : m_rows) {
                previous = widget->tabAfter(previous);
            }
        }
    }

    ConstantRow* makeRow(int row) {
        auto* widget = m_rows[row] = new ConstantRow(m_document);
        widget->follow(m_constants[row], m_values);
        connect(widget, &ConstantRow::heightChanged, this, [this, row, widget] {
            const QScopedValueRollback placing(m_isPlacing, true);
            setRowHeight(row, std::max(widget->heightForWidth(columnWidth(0)), verticalHeader()->defaultSectionSize()));
        });
        setCellWidget(row, 0, widget);
        return widget;
    }

    void dropRow(int row) {
        ConstantRow* widget = m_rows.extract(row).mapped();
        widget->abandon();
        widget->hide();
        removeCellWidget(row, 0);
    }

    DocumentState& m_document;
    std::vector<Constant> m_constants;
    ConstantValues m_values;
    std::map<int, ConstantRow*> m_rows;
    bool m_isPlacing = false;
};

} // namespace

QWidget* makeConstantList(DocumentState& document) {
    auto* view = new ConstantView(document);
    auto* hint = makeWrappedLabel(
        QObject::tr("Name a number once, such as N = 1048576, and use it in any size or argument: ceil(N / 256)."),
        TextStyle::Body);
    hint->setContentsMargins(spacing::margin, 0, spacing::normal, 0);
    auto* add = makeButton(QObject::tr("Add"), "addConstant", Role::Link, [&document, view] {
        if (document.edit(QObject::tr("Add a constant"), addNewConstant)) {
            view->startNamingLast();
        }
    });
    auto* head = rowLayout(nullptr, {spacing::margin, spacing::tight, spacing::margin, 0}, defaultGap,
                           {{makeHeading(QObject::tr("Constants")), 1}, add});
    QWidget* list = widgetWith(columnLayout(nullptr, {0, spacing::normal, 0, 0}, defaultGap, {head, hint, {view, 1}}));
    list->setFocusProxy(add);

    const auto showHint = [&document, hint] { hint->setVisible(document.get().constants.empty()); };
    QObject::connect(&document, &DocumentState::changed, hint, showHint);
    showHint();
    return list;
}

} // namespace heddle::ui
