#include "ui/inspector/Form.h"

#include "ui/theme/Text.h"
#include "ui/theme/Widgets.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QStandardItemModel>
#include <QWheelEvent>

#include <algorithm>

namespace heddle::ui {
namespace {

constexpr int labelWidth = 104;

class ChoiceBox : public QComboBox {
public:
    explicit ChoiceBox(std::function<std::vector<Choice>()> choices) : m_read(std::move(choices)) {
        setFont(fontOf(TextStyle::Mono));
        setFocusPolicy(Qt::StrongFocus);
        setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
        setMaxVisibleItems(20);
        connect(this, &QComboBox::activated, this, [this](int index) {
            if (const Choice choice = m_choices.at(index); choice.pick && !choice.isCurrent) {
                choice.pick();
            }
            refresh();
        });
    }

    void refresh() {
        const std::vector<Choice> old = std::exchange(m_choices, m_read());
        if (!std::ranges::equal(old, m_choices, {}, &Choice::text, &Choice::text)) {
            clear();
            for (const Choice& choice : m_choices) {
                auto* item = new QStandardItem(choice.icon, choice.text);
                item->setToolTip(plainToolTip(choice.help));
                item->setEnabled(choice.pick || choice.isCurrent);
                static_cast<QStandardItemModel*>(model())->appendRow(item);
            }
        }
        const auto current = std::ranges::find_if(m_choices, &Choice::isCurrent);
        setCurrentIndex(current == m_choices.end() ? -1 : static_cast<int>(current - m_choices.begin()));
    }

    void showPopup() override {
        view()->setMinimumWidth(std::min(view()->sizeHintForColumn(0) + 2 * spacing::margin, 480));
        QComboBox::showPopup();
    }

protected:
    /// Scrolling the inspector must not change the values that pass under the pointer.
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }

private:
    std::function<std::vector<Choice>()> m_read;
    std::vector<Choice> m_choices;
};

/// A long declaration takes two lines, so that its type does not crowd out its name.
QWidget* makeRowLabel(const QString& text) {
    const bool isLong =
        QFontMetrics(fontOf(TextStyle::Small)).horizontalAdvance(text) > labelWidth && text.trimmed().contains(' ');
    const QString indent(text.size() - text.trimmed().size(), ' ');
    auto* holder = new QWidget;
    holder->setFixedWidth(labelWidth);
    auto* lines = new QVBoxLayout(holder);
    lines->setContentsMargins({});
    lines->setSpacing(0);
    for (const QString& line :
         isLong ? QStringList{text.section(' ', 0, -2), indent + text.section(' ', -1)} : QStringList{text}) {
        auto* label = new ElidedLabel(TextStyle::Small, Role::Dim);
        label->setText(line);
        lines->addWidget(label);
    }
    return holder;
}

} // namespace

void discardWidget(QWidget* widget) {
    for (TextField* field : widget->findChildren<TextField*>()) {
        field->abandon();
    }
    widget->hide();
    widget->setParent(nullptr);
    widget->deleteLater();
}

Form::Form(QWidget* parent)
    : QWidget(parent), m_rows(new QVBoxLayout), m_more(makeButton({}, "moreOptions", Role::Flat)) {
    m_more->setAccessibleName(tr("More options"));
    m_more->setFont(fontOf(TextStyle::Small));
    m_rows->setSpacing(5);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(spacing::tight);
    layout->addLayout(m_rows);
    layout->addWidget(m_more, 0, Qt::AlignRight);
    connect(m_more, &QPushButton::clicked, this, [this] {
        m_isUnfolded = !m_isUnfolded;
        refresh();
    });
}

QWidget* Form::addRow(const Row& row, QWidget* editor, std::function<void()> refresh) {
    identify(editor, row.objectName, row.label.trimmed());
    editor->setAccessibleDescription(row.help);
    editor->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    editor->setFixedHeight(spacing::rowHeight - 1);

    auto* line = new QWidget;
    line->setToolTip(plainToolTip(row.help));
    auto* grid = new QGridLayout(line);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(spacing::tight);
    grid->setVerticalSpacing(2);
    grid->setColumnStretch(1, 1);
    grid->addWidget(makeRowLabel(row.label), 0, 0);
    grid->addWidget(editor, 0, 1);
    m_rows->addWidget(line);
    m_entries.push_back({line, row, std::move(refresh)});
    return line;
}

TextField* Form::addText(const Row& row, TextField::Read read, TextField::Apply apply) {
    auto* field = new TextField(std::move(read), std::move(apply));
    QWidget* line = addRow(row, field, [field] { field->refresh(); });
    const auto addLineBelow = [&](const QString& suffix, Role role, auto signal) {
        QLabel* label = makeLabel({}, TextStyle::Small, role);
        label->setObjectName(row.objectName + suffix);
        label->setWordWrap(true);
        label->setMinimumWidth(1);
        auto* grid = static_cast<QGridLayout*>(line->layout());
        grid->addWidget(label, grid->rowCount(), 0, 1, 2);
        label->hide();
        connect(field, signal, label, [label](const QString& text) {
            label->setText(text);
            label->setVisible(!text.isEmpty());
        });
        return label;
    };
    QLabel* overflow = addLineBelow(".result", Role::Dim, &TextField::overflowChanged);
    overflow->setAlignment(Qt::AlignRight);
    overflow->setContentsMargins(0, 0, spacing::normal, 0);
    addLineBelow(".problem", Role::Fault, &TextField::problemChanged);
    return field;
}

void Form::addChoice(const Row& row, std::function<std::vector<Choice>()> choices) {
    auto* box = new ChoiceBox(std::move(choices));
    addRow(row, box, [box] { box->refresh(); });
}

void Form::addCheck(const Row& row, Test read, std::function<void(bool)> apply) {
    auto* box = new QCheckBox;
    connect(box, &QCheckBox::clicked, this, std::move(apply));
    addRow(row, box, [box, read = std::move(read)] {
        box->setChecked(read());
        box->setText(box->isChecked() ? tr("on") : tr("off"));
    });
}

void Form::addWidget(QWidget* widget, std::function<void()> refresh) {
    m_rows->addWidget(widget);
    m_entries.push_back({widget, {}, std::move(refresh)});
}

void Form::addCaption(const QString& objectName, const QString& text, const QString& remark) {
    auto* line = new QWidget;
    auto* caption = new ElidedLabel(TextStyle::SmallStrong);
    identify(caption, objectName, text);
    caption->setText(text);
    auto* layout = new QHBoxLayout(line);
    layout->setContentsMargins(0, spacing::tight, 0, 0);
    layout->addWidget(caption, 1);
    layout->addWidget(makeLabel(remark, TextStyle::Small, Role::Dim));
    addWidget(line);
}

void Form::addHeading(const QString& text, Test isFoldable) {
    QLabel* heading = makeHeading(text);
    heading->setContentsMargins(0, 10, 0, 2);
    addWidget(heading);
    m_entries.back().row.isFoldable = std::move(isFoldable);
}

void Form::addNote(const QString& objectName, std::function<QString()> text) {
    QLabel* note = makeLabel({}, TextStyle::Small, Role::Dim);
    note->setObjectName(objectName);
    note->setWordWrap(true);
    note->setContentsMargins(0, spacing::tight, 0, 0);
    addWidget(note, [note, text] { note->setText(text()); });
    m_entries.back().row.isRelevant = [text = std::move(text)] { return !text().isEmpty(); };
}

void Form::refresh() {
    bool canFold = false;
    for (const Entry& entry : m_entries) {
        const bool isRelevant = !entry.row.isRelevant || entry.row.isRelevant();
        const bool isFoldable = isRelevant && entry.row.isFoldable && entry.row.isFoldable();
        canFold |= isFoldable;
        if (isRelevant && entry.refresh) {
            entry.refresh();
        }
        const bool isInUse = entry.widget->isAncestorOf(QApplication::focusWidget());
        entry.widget->setVisible(isRelevant && (!isFoldable || m_isUnfolded || isInUse));
    }
    m_more->setVisible(canFold);
    m_more->setText(m_isUnfolded ? tr("Fewer options") : tr("More options"));
}

void Form::clear() {
    for (const Entry& entry : std::exchange(m_entries, {})) {
        discardWidget(entry.widget);
    }
}

} // namespace heddle::ui
