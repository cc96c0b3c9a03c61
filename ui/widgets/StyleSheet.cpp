#include "ui/widgets/StyleSheet.h"

namespace heddle::ui {
namespace {

constexpr auto sheetTemplate = R"(
QToolTip { background: @card; color: @text; border: 1px solid @line; padding: 5px 7px; }
QLabel[role="dim"] { color: @dim; }
QLabel[role="fault"] { color: @fault; }
QLabel[role="warning"] { color: @warning; }
QLabel[role="good"] { color: @good; }
QLabel[role="pdl"] { color: @pdl; }
QFrame[role="card"] { background: @card; border: 1px solid @line; border-radius: 8px; }
QFrame[role="divider"] { background: @line; border: none; }

QPushButton, QToolButton {
    background: @card; color: @text; border: 1px solid @line; border-radius: 6px; padding: 5px 13px; min-height: 16px;
    outline: none;
}
QToolButton { padding: 5px 8px; }
QLineEdit > QToolButton { min-height: 0; padding: 0; border: none; }
QPushButton:hover, QToolButton:hover { background: @hover; }
QPushButton:focus, QToolButton:focus { border-color: @accent; }
QPushButton:pressed, QToolButton:pressed { background: @line; }
QPushButton:checked, QToolButton:checked { background: @selection; border-color: @accent; }
QPushButton:checked:focus, QToolButton:checked:focus { border-color: @text; }
QPushButton:disabled, QToolButton:disabled { background: @panel; color: @faint; }
QPushButton::menu-indicator, QToolButton::menu-indicator {
    image: url(:/icons/down.svg); width: 14px; height: 14px; subcontrol-position: right center; right: 6px;
}
QPushButton[role="primary"] { background: @accent; color: @onAccent; border-color: @accent; font-weight: 600; }
QPushButton[role="primary"]:hover, QPushButton[role="primary"]:focus { background: @bright; }
QPushButton[role="primary"]:focus, QPushButton[role="fault"]:focus { border-color: @text; }
QPushButton[role="primary"]:disabled { background: @card; color: @faint; border-color: @line; }
QPushButton[role="fault"] { background: @fault; color: @onAccent; border-color: @fault; font-weight: 600; }
QPushButton[role="link"] { background: none; border: none; color: @accent; font-weight: 600; padding: 2px 0; }
QPushButton[role="link"]:hover, QPushButton[role="link"]:focus { color: @bright; text-decoration: underline; }
QPushButton[role="link"]:disabled { color: @faint; }
QPushButton[role="flat"], QToolButton[role="flat"] {
    background: transparent; border-color: transparent; color: @dim; padding: 2px 4px;
}
QPushButton[role="flat"]:hover, QToolButton[role="flat"]:hover, QPushButton[role="flat"]:focus,
QToolButton[role="flat"]:focus { background: @hover; color: @text; }
QPushButton[role="flat"]:focus, QToolButton[role="flat"]:focus { border-color: @accent; }

QLineEdit, QComboBox, QAbstractSpinBox {
    background: @canvas; color: @text; border: 1px solid @line; border-radius: 6px; padding: 4px 8px; min-height: 17px;
    selection-background-color: @selection; selection-color: @text;
}
QLineEdit:focus, QComboBox:focus, QAbstractSpinBox:focus { border-color: @accent; }
QLineEdit:disabled, QComboBox:disabled, QAbstractSpinBox:disabled { background: @panel; color: @faint; }
QLineEdit[role="fault"], QComboBox[role="fault"] { border-color: @fault; }
QComboBox { combobox-popup: 0; }
QComboBox::drop-down { border: none; width: 22px; }
QComboBox::down-arrow, QAbstractSpinBox::down-arrow { image: url(:/icons/down.svg); width: 13px; height: 13px; }
QAbstractSpinBox::up-arrow { image: url(:/icons/up.svg); width: 13px; height: 13px; }
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button { border: none; width: 20px; }
QComboBox QAbstractItemView { background: @card; border: 1px solid @line; padding: 3px; }
QCheckBox, QRadioButton { spacing: 8px; }
QCheckBox::indicator, QRadioButton::indicator {
    width: 14px; height: 14px; background: @canvas; border: 1px solid @faint; border-radius: 4px;
}
QRadioButton::indicator { border-radius: 8px; }
QCheckBox::indicator:focus, QRadioButton::indicator:focus { border-color: @text; }
QCheckBox::indicator:checked, QRadioButton::indicator:checked { background: @accent; image: url(:/icons/check.svg); }
QPlainTextEdit, QTextEdit {
    background: @canvas; color: @text; border: 1px solid @canvas;
    selection-background-color: @selection; selection-color: @text;
}

QAbstractItemView {
    background: @panel; border: 1px solid transparent; outline: none; gridline-color: @line;
    selection-background-color: @selection; selection-color: @text;
}
QHeaderView { border: none; }
QAbstractItemView:focus, QPlainTextEdit:focus, QTextEdit:focus { border-color: @focus; }
QListView::item, QTreeView::item { padding: 4px 6px; border: none; }
QTableView::item { padding: 0 6px; border: none; }
QAbstractItemView::item:hover { background: @hover; }
QAbstractItemView::item:selected { background: @selection; color: @text; }
QHeaderView::section, QTableCornerButton::section {
    background: @panel; color: @dim; border: none; border-bottom: 1px solid @line; padding: 5px 8px; font-size: @small;
}
QHeaderView::section:vertical { border-bottom: none; }
QHeaderView::down-arrow { image: url(:/icons/down.svg); width: 13px; height: 13px; }
QHeaderView::up-arrow { image: url(:/icons/up.svg); width: 13px; height: 13px; }

QTabWidget::pane { border: none; border-top: 1px solid @line; }
QTabBar { qproperty-drawBase: 0; outline: none; }
QTabBar::tab {
    background: none; color: @dim; border: none; border-bottom: 2px solid transparent; padding: 9px 2px 8px 2px;
    margin: 0 9px;
}
QTabBar::tab:hover { color: @text; }
QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
QTabBar::tab:selected:focus { background: @selection; }
QTabBar QToolButton { background: @panel; border: none; border-radius: 0; padding: 0; }
QTabBar::scroller { width: 40px; }

QDockWidget { border: 2px solid @dim; }
QMainWindow::separator { background: @line; width: 1px; height: 1px; }
QMainWindow::separator:hover { background: @accent; }
QTabBar#panelTabs, QFrame#dockTitle { background: @panel; border: none; border-bottom: 1px solid @line; }
QTabBar#panelTabs::tab { padding: 8px 1px 7px 1px; margin: 0 0 0 13px; }
QTabBar#panelTabs[current="false"]::tab:selected { border-bottom-color: @dim; }
QFrame#dockTitle[current="true"] { border-bottom-color: @accent; }

QMenuBar { background: @panel; color: @dim; padding: 2px 6px 0 6px; }
QMenuBar::item { background: none; padding: 4px 10px; border-radius: 4px; }
QMenuBar::item:selected { background: @hover; color: @text; }
QMenu { background: @card; color: @text; border: 1px solid @line; padding: 5px; }
QMenu::item { padding: 5px 22px 5px 12px; border-radius: 4px; }
QMenu::item:selected { background: @selection; }
QMenu::item:disabled { color: @faint; }
QMenu::icon, QMenu::indicator { left: 6px; }
QMenu::separator { height: 1px; background: @line; margin: 5px 6px; }
QStatusBar { background: @panel; border-top: 1px solid @line; }
QStatusBar::item { border: none; }
QSplitter::handle { background: @line; }
QScrollArea { border: none; background: @panel; }
QAbstractScrollArea::corner { background: transparent; border: none; }

QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 11px; }
QScrollBar:horizontal { height: 11px; }
QScrollBar::handle { background: @line; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::handle:hover { background: @faint; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QSlider::groove:horizontal { height: 4px; background: @line; border-radius: 2px; }
QSlider::handle:horizontal { background: @accent; width: 12px; margin: -4px 0; border-radius: 6px; }
QSlider::handle:horizontal:focus { background: @text; }
)";

} // namespace

QString styleSheetFor(const Colours& colours) {
    const std::initializer_list<std::pair<const char*, QColor>> values{
        {"@canvas", colours.canvas},
        {"@panel", colours.panel},
        {"@card", colours.card},
        {"@line", colours.line},
        {"@text", colours.text},
        {"@dim", colours.dim},
        {"@accent", colours.accent},
        {"@onAccent", colours.onAccent},
        {"@selection", colours.selection},
        {"@fault", colours.fault},
        {"@warning", colours.warning},
        {"@good", colours.good},
        {"@pdl", colours.pdl},
        {"@focus", mix(colours.line, colours.accent, 0.7)},
        {"@hover", mix(colours.card, colours.text, 0.07)},
        {"@bright", mix(colours.accent, colours.text, 0.25)},
        {"@faint", mix(colours.dim, colours.panel, 0.35)}};
    QString sheet = sheetTemplate;
    for (const auto& [name, colour] : values) {
        sheet.replace(name, colour.name());
    }
    return sheet.replace("@small", QString("%1px").arg(fontOf(TextStyle::Small).pixelSize()));
}

} // namespace heddle::ui
