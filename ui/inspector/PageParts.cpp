#include "ui/inspector/Page.h"

#include "ui/panels/findings/ApplyFix.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/FlowLayout.h"
#include "ui/widgets/Help.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/LongNames.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QGridLayout>
#include <QPainter>

namespace heddle::ui {
namespace {

class IconLabel : public QWidget {
public:
    explicit IconLabel(QIcon icon) : m_icon(std::move(icon)) { setFixedSize(16, 16); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        m_icon.paint(&painter, rect());
    }

private:
    QIcon m_icon;
};

/// A value stands beside its label, or under it if either would be cut.
class FigureRow : public QWidget {
public:
    FigureRow() {
        m_value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        m_value->setMinimumWidth(1);
        m_label->setAlignment(Qt::AlignLeft | Qt::AlignTop);
    }

    void display(const Figure& figure) {
        if (std::exchange(m_shown, figure) == figure) {
            return;
        }
        setToolTip(plainToolTip(figure.help));
        m_label->setText(figure.label);
        // The text font would draw "0x1" with a multiplication sign.
        QFont font = fontOf(figure.value.contains("0x") ? TextStyle::Mono : TextStyle::Small);
        font.setPixelSize(fontOf(TextStyle::Small).pixelSize());
        if (font != m_value->font()) {
            m_value->setFont(font);
        }
        identify(m_value, "figure." + figure.label.trimmed(), figure.label.trimmed() + ": " + figure.value);
        arrange();
    }

private:
    void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }

    void arrange() {
        const QString value = m_shown ? m_shown->value : QString();
        const int valueWidth = m_value->fontMetrics().size(0, value).width();
        const bool isStacked = m_label->sizeHint().width() + spacing::normal + valueWidth > width();
        const bool wraps = valueWidth > width() && testAttribute(Qt::WA_Resized);
        m_box->setDirection(isStacked ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
        m_box->setSpacing(isStacked ? 1 : spacing::normal);
        m_value->setWordWrap(wraps);
        m_value->setText(wraps ? breakable(value) : value);
    }

    ElidedLabel* m_label = new ElidedLabel(TextStyle::Small, Role::Dim);
    QLabel* m_value = makeLabel({}, TextStyle::Small);
    QBoxLayout* m_box = rowLayout(this, {}, spacing::normal, {{m_label, 1}, m_value});
    std::optional<Figure> m_shown;
};

QLabel* makeProse(const std::string& text, Role role) {
    constexpr qsizetype longWord = 24;
    QStringList words = qt(text).split(' ');
    for (QString& word : words) {
        word = word.size() > longWord ? breakable(word) : word;
    }
    QLabel* label = makeLabel(words.join(' '), TextStyle::Small, role);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

QPushButton* makeCardLink(const QString& label, const QString& objectName) {
    const QFontMetrics metrics(fontOf(TextStyle::SmallStrong));
    QPushButton* link =
        makeButton(metrics.elidedText(oneLine(label), Qt::ElideRight, forText(212)), objectName, Role::Link);
    link->setFont(fontOf(TextStyle::SmallStrong));
    link->setAccessibleName(label);
    link->setToolTip(plainToolTip(label));
    return link;
}

} // namespace

QWidget* makeFindingCard(Session& session, const Finding& finding, FindingCard form) {
    auto* card = new QFrame;
    identify(card, "finding", qt(finding.message));
    setRole(card, Role::Card);
    auto* grid = new QGridLayout(card);
    grid->setContentsMargins(spacing::normal, spacing::normal, spacing::normal, spacing::normal);
    grid->setVerticalSpacing(spacing::tight);
    grid->setColumnStretch(1, 1);
    grid->addWidget(new IconLabel(severityIcon(finding.severity)), 0, 0, Qt::AlignTop);
    grid->addWidget(makeProse(finding.message, Role::Plain), 0, 1);
    std::vector<FindingAction> actions = actionsOf(finding);
    if (form == FindingCard::Whole) {
        grid->addWidget(makeProse(finding.reason, Role::Dim), 1, 1);
        card->setToolTip(plainToolTip(ruleHelp(finding.rule)));
    } else {
        card->setToolTip(plainToolTip(qt(finding.reason) + "\n\n" + ruleHelp(finding.rule)));
        if (!finding.nodes.empty()) {
            actions.insert(actions.begin(), {Form::tr("Show the node"), "showNode", revealFinding});
        }
    }
    QLayout* links = flowLayout(nullptr, {}, 12, {});
    grid->addLayout(links, grid->rowCount(), 1);
    for (const FindingAction& action : actions) {
        QPushButton* link = makeCardLink(action.label, action.name);
        QObject::connect(link, &QPushButton::clicked, &session,
                         [&session, finding, run = action.run] { run(session, finding); });
        links->addWidget(link);
    }
    return card;
}

void editOrThrow(Session& session, const QString& label, const DocumentChange& change) {
    Document edited = session.document.get();
    change(edited, edited.graphs[session.document.graphIndex()]);
    session.document.edit(label, [&](Document& document, Graph& /*graph*/) { document = std::move(edited); });
}

void addTitle(Form& form, const Session& session, const QIcon& icon, const TextField::Read& sort,
              const TextField::Read& name, const TextField::Apply& rename) {
    const bool canRename = rename && !session.document.isReadOnly();
    auto* title = new QWidget;
    QLabel* remark = makeLabel({}, TextStyle::Small, Role::Dim);
    auto* field = new TextField(name, rename);
    identify(field, "name", Form::tr("Name"));
    field->setFont(fontOf(TextStyle::Title));
    field->setReadOnly(!canRename);
    field->setToolTip(canRename ? Form::tr("Click to rename") : QString());
    field->setFocusPolicy(canRename ? Qt::StrongFocus : Qt::NoFocus);
    field->setStyleSheet(
        "QLineEdit { padding: 3px 2px; }"
        "QLineEdit:!focus:!hover, QLineEdit:read-only { background: transparent; border-color: transparent; }");
    QLabel* problem = makeProse({}, Role::Fault);
    problem->setObjectName("name.problem");

    auto* grid = new QGridLayout(title);
    grid->setContentsMargins(0, 0, 0, spacing::tight);
    grid->setSpacing(spacing::tight);
    grid->addWidget(new IconLabel(icon), 0, 0);
    grid->addWidget(field, 0, 1);
    grid->addWidget(remark, 0, 2);
    grid->addWidget(problem, 1, 0, 1, 3);
    problem->hide();
    QObject::connect(field, &TextField::problemChanged, problem, [problem](const QString& text) {
        problem->setText(text);
        problem->setVisible(!text.isEmpty());
    });
    form.addWidget(title, [field, remark, sort] {
        field->refresh();
        remark->setText(sort());
    });
}

void addFigures(Form& form, const QString& objectName, TextField::Read heading, std::function<Figures()> figures) {
    auto* owner = new QWidget;
    owner->setObjectName(objectName);
    QVBoxLayout* column = columnLayout(owner, {}, 5);
    auto* title = new ElidedLabel(TextStyle::Heading, Role::Dim);
    title->setContentsMargins(0, 6, 0, 2);
    column->addWidget(title);
    // Rows are kept, since making one costs far more than filling it, and Live refills them at every edit.
    form.addWidget(owner, [=, heading = std::move(heading), figures = std::move(figures),
                           rows = std::vector<FigureRow*>()]() mutable {
        const Figures wanted = figures();
        title->setText(heading().toUpper());
        title->setVisible(!wanted.empty() && !title->text().isEmpty());
        for (; rows.size() > wanted.size(); rows.pop_back()) {
            discardWidget(rows.back());
        }
        while (rows.size() < wanted.size()) {
            column->addWidget(rows.emplace_back(new FigureRow));
        }
        for (std::size_t index = 0; index < wanted.size(); ++index) {
            rows[index]->display(wanted[index]);
        }
    });
}

void addFindings(Form& form, Session& session, std::function<bool(const Finding&)> concerns) {
    constexpr std::size_t maxCards = 4;
    auto* owner = new QWidget;
    QVBoxLayout* column = columnLayout(owner, {}, spacing::normal);
    form.addWidget(owner, [=, &session, concerns = std::move(concerns), shown = QStringList()]() mutable {
        std::vector<const Finding*> own;
        QStringList wanted;
        for (const Finding& finding : session.findings.get()) {
            if (concerns(finding)) {
                own.push_back(&finding);
                wanted << qt(finding.message) << qt(finding.reason) << (finding.fix ? qt(finding.fix->label) : "")
                       << QString::number(finding.nodes.empty() ? 0 : finding.nodes.front().value);
            }
        }
        if (std::exchange(shown, wanted) == wanted) {
            return;
        }
        std::ranges::for_each(owner->findChildren<QWidget*>(Qt::FindDirectChildrenOnly), discardWidget);
        owner->setContentsMargins(0, own.empty() ? 0 : spacing::normal, 0, 0);
        for (const Finding* finding : std::span(own).first(std::min(own.size(), maxCards))) {
            column->addWidget(makeFindingCard(session, *finding));
        }
        if (own.size() > maxCards) {
            QPushButton* more = makeButton(Form::tr("%1 more").arg(own.size() - maxCards), "moreFindings", Role::Link);
            QObject::connect(more, &QPushButton::clicked, &session.messages, &Messages::findingsRequested);
            column->addWidget(more, 0, Qt::AlignLeft);
        }
    });
}

} // namespace heddle::ui
