#include "ui/inspector/Form.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/LongNames.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QCheckBox>
#include <QGridLayout>

#include <algorithm>
#include <span>

namespace heddle::ui {
namespace {

/// A long declaration takes two lines, so that its type does not crowd out its name.
QWidget* makeRowLabel(const QString& text, QWidget* line) {
    const auto makeLine = [](const QString& words, QWidget* parent) {
        auto* label = new ElidedLabel(TextStyle::Small, Role::Dim, parent);
        label->setText(words);
        setTextWidth(label, Form::labelWidth);
        return label;
    };
    if (QFontMetrics(fontOf(TextStyle::Small)).horizontalAdvance(text) <= forText(Form::labelWidth) ||
        !text.trimmed().contains(' ')) {
        return makeLine(text, line);
    }
    const QString indent(text.size() - text.trimmed().size(), ' ');
    auto* owner = new QWidget(line);
    columnLayout(owner, {}, 0,
                 {makeLine(text.section(' ', 0, -2), owner), makeLine(indent + text.section(' ', -1), owner)});
    return owner;
}

/// Shows a text under a row's editor. Its label is made when there is first something to say.
struct LineBelow {
    QWidget* line = nullptr;
    int row = 0;
    QString objectName;
    Role role = Role::Dim;
    QLabel* label = nullptr;

    void operator()(const QString& text) {
        if (label == nullptr && !text.isEmpty()) {
            label = makeLabel({}, TextStyle::Small, role);
            label->setObjectName(objectName);
            label->setWordWrap(true);
            label->setMinimumWidth(1);
            if (role == Role::Dim) {
                label->setAlignment(Qt::AlignRight);
                label->setContentsMargins(0, 0, spacing::normal, 0);
            }
            static_cast<QGridLayout*>(line->layout())->addWidget(label, row, 0, 1, 2);
        }
        if (label != nullptr) {
            label->setText(text);
            label->setVisible(!text.isEmpty());
        }
    }
};

/// A choice that has no room beside its label takes a line of its own. If that is too short too, its text follows.
void keepChoiceWhole(ChoiceBox* box, QWidget* line) {
    const auto fit = [box, line, below = LineBelow{line, 2, "wholeChoice"}, hasOwnLine = false]() mutable {
        const int needed = box->neededWidth();
        const bool wantsLine = needed > line->width() - forText(Form::labelWidth) - spacing::tight;
        if (std::exchange(hasOwnLine, wantsLine) != wantsLine) {
            auto* grid = static_cast<QGridLayout*>(line->layout());
            grid->removeWidget(box);
            wantsLine ? grid->addWidget(box, 1, 0, 1, 2) : grid->addWidget(box, 0, 1);
        }
        below(needed > line->width() ? breakable(box->currentText()) : QString());
    };
    QObject::connect(box, &ChoiceBox::fitChanged, line, fit, Qt::QueuedConnection);
}

} // namespace

void abandonTyping(const QWidget& widget) {
    for (TextField* field : widget.findChildren<TextField*>()) {
        field->abandon();
    }
}

void discardWidget(QWidget* widget) {
    abandonTyping(*widget);
    widget->hide();
    // Taking it from its parent would have each widget in it styled again.
    widget->setObjectName({});
    for (QWidget* part : widget->findChildren<QWidget*>()) {
        part->setObjectName({});
    }
    widget->deleteLater();
}

Form::Form(QWidget* parent)
    : QWidget(parent), m_rows(new QVBoxLayout), m_more(makeButton({}, "moreOptions", Role::Flat)) {
    m_more->setAccessibleName(tr("More options"));
    m_more->setFont(fontOf(TextStyle::Small));
    m_rows->setSpacing(5);
    columnLayout(this, {}, spacing::tight, {m_rows, {m_more, 0, Qt::AlignRight}});
    connect(m_more, &QPushButton::clicked, this, [this] {
        m_isUnfolded = !m_isUnfolded;
        refresh();
    });
}

void Form::buildRow(std::size_t index) {
    Entry& entry = m_entries[index];
    entry.widget = new QWidget(this);
    entry.widget->setToolTip(plainToolTip(entry.row.help));
    auto* grid = new QGridLayout(entry.widget);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(spacing::tight);
    grid->setVerticalSpacing(2);
    grid->setColumnStretch(1, 1);
    grid->addWidget(makeRowLabel(entry.row.label, entry.widget), 0, 0);
    std::tie(entry.editor, entry.refresh) = entry.makeEditor(entry.widget);
    identify(entry.editor, entry.row.objectName, entry.row.label.trimmed());
    entry.editor->setAccessibleDescription(entry.row.help);
    entry.editor->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    followTextSize(entry.editor, [editor = entry.editor] { editor->setFixedHeight(forText(spacing::rowHeight - 1)); });
    grid->addWidget(entry.editor, 0, 1);

    int place = 0;
    QWidget* above = nullptr;
    for (const Entry& earlier : std::span(m_entries).first(index)) {
        place = earlier.widget != nullptr ? m_rows->indexOf(earlier.widget) + 1 : place;
        above = earlier.editor != nullptr ? earlier.editor : above;
    }
    m_rows->insertWidget(place, entry.widget);
    if (above != nullptr) {
        setTabOrder(above, entry.editor);
    }
    if (std::ranges::none_of(std::span(m_entries).subspan(index + 1), &Entry::editor)) {
        setTabOrder(entry.editor, m_more);
    }
}

bool Form::holdsForAll(const Test& test) {
    bool holds = true;
    forEachSubject([&] { holds = holds && test(); });
    return holds;
}

bool Form::differs(const TextField::Read& read) {
    std::optional<QString> first;
    return !holdsForAll([&] {
        const QString text = read();
        first = first.value_or(text);
        return first == text;
    });
}

std::vector<Choice> Form::sharedChoices(const std::function<std::vector<Choice>()>& choices) {
    int subjects = 0;
    forEachSubject([&] { ++subjects; });
    std::vector<Choice> shared = choices();
    if (subjects == 1) {
        return shared;
    }
    const bool isMixed = differs([&] {
        const std::vector<Choice> own = choices();
        const auto current = std::ranges::find_if(own, &Choice::isCurrent);
        return current != own.end() ? current->text : QString();
    });
    const auto pickForAll = [this, choices](const QString& text) {
        forEachSubject([&] {
            const std::vector<Choice> own = choices();
            if (const auto same = std::ranges::find(own, text, &Choice::text);
                same != own.end() && same->pick && !same->isCurrent) {
                same->pick();
            }
        });
    };
    for (Choice& choice : shared) {
        choice.isCurrent = choice.isCurrent && !isMixed;
        if (choice.pick) {
            choice.pick = std::bind_front(pickForAll, choice.text);
        }
    }
    if (isMixed) {
        shared.insert(shared.begin(), {tr("mixed"), {}, true});
    }
    return shared;
}

TextField* Form::addText(const Row& row, TextField::Read read, TextField::Apply apply) {
    auto* field = new TextField(
        read, [this, apply = std::move(apply)](const QString& text) { forEachSubject([&] { apply(text); }); });
    field->showMixedWhile([this, read = std::move(read)] { return differs(read); });
    const auto unplaced = std::make_shared<std::unique_ptr<TextField>>(field);
    m_entries.push_back(
        {.row = row, .makeEditor = [=, name = row.objectName](QWidget* line) {
             unplaced->release()->setParent(line);
             connect(field, &TextField::overflowChanged, line, LineBelow{line, 1, name + ".result", Role::Dim});
             connect(field, &TextField::problemChanged, line, LineBelow{line, 2, name + ".problem", Role::Fault});
             return std::pair(field, [field] { field->refresh(); });
         }});
    return field;
}

void Form::addChoice(const Row& row, std::function<std::vector<Choice>()> choices) {
    m_entries.push_back({.row = row, .makeEditor = [this, choices = std::move(choices)](QWidget* line) {
                             auto* box = new ChoiceBox([this, choices] { return sharedChoices(choices); }, line);
                             keepChoiceWhole(box, line);
                             return std::pair(box, [box] { box->refresh(); });
                         }});
}

void Form::addCheck(const Row& row, Test read, std::function<void(bool)> apply) {
    m_entries.push_back(
        {.row = row, .makeEditor = [this, read = std::move(read), apply = std::move(apply)](QWidget* line) {
             auto* box = new QCheckBox(line);
             connect(box, &QCheckBox::clicked, line, [this, apply](bool on) { forEachSubject([&] { apply(on); }); });
             return std::pair(box, [this, box, read] {
                 box->setChecked(holdsForAll(read));
                 box->setText(box->isChecked() ? tr("on") : holdsForAll(std::not_fn(read)) ? tr("off") : tr("mixed"));
             });
         }});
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
    rowLayout(line, {0, spacing::tight, 0, 0}, defaultGap,
              {{caption, 1}, makeLabel(remark, TextStyle::Small, Role::Dim)});
    addWidget(line);
}

void Form::addHeading(const QString& text, Test isFoldable) {
    QLabel* heading = makeHeading(text);
    heading->setContentsMargins(0, 10, 0, 2);
    addWidget(heading);
    m_entries.back().row.isFoldable = std::move(isFoldable);
}

QLabel* Form::addNote(const QString& objectName, std::function<QString()> text) {
    QLabel* note = makeLabel({}, TextStyle::Small, Role::Dim);
    note->setObjectName(objectName);
    note->setWordWrap(true);
    note->setContentsMargins(0, spacing::tight, 0, 0);
    addWidget(note, [note, text] { note->setText(text()); });
    m_entries.back().row.isRelevant = [text = std::move(text)] { return !text().isEmpty(); };
    return note;
}

void Form::refresh() {
    bool canFold = false;
    for (std::size_t index = 0; index < m_entries.size(); ++index) {
        const Entry& entry = m_entries[index];
        const bool isRelevant = !entry.row.isRelevant || holdsForAll(entry.row.isRelevant);
        const bool isFoldable = isRelevant && entry.row.isFoldable && holdsForAll(entry.row.isFoldable);
        canFold |= isFoldable;
        const bool isInUse = entry.widget != nullptr && entry.widget->isAncestorOf(QApplication::focusWidget());
        const bool isShown = isRelevant && (!isFoldable || m_isUnfolded || isInUse);
        if (isShown && entry.widget == nullptr) {
            buildRow(index);
        }
        if (isShown && entry.refresh) {
            entry.refresh();
        }
        if (entry.widget != nullptr) {
            entry.widget->setVisible(isShown);
        }
    }
    m_more->setVisible(canFold);
    m_more->setText(m_isUnfolded ? tr("Fewer options") : tr("More options"));
}

void Form::clear() {
    for (const Entry& entry : std::exchange(m_entries, {})) {
        if (entry.widget != nullptr) {
            discardWidget(entry.widget);
        }
    }
}

} // namespace heddle::ui
