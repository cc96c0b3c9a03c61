#include "ui/constants/ConstantList.h"

#include "engine/constants/ConstantEdits.h"
#include "engine/graph/Edits.h"
#include "ui/inspector/TextField.h"
#include "ui/theme/Icons.h"
#include "ui/theme/Text.h"
#include "ui/theme/Widgets.h"

#include <QGridLayout>
#include <QScrollArea>

#include <fmt/format.h>

namespace heddle::ui {

class ConstantRow : public QWidget {
public:
    explicit ConstantRow(Session& session)
        : m_session(session),
          m_name(new TextField([this] { return qt(m_constant.name); }, [this](const QString& to) { rename(to); })),
          m_formula(new TextField([this] { return qt(m_constant.formula); },
                                  [this](const QString& formula) { setFormula(formula); })),
          m_value(new ElidedLabel(TextStyle::Mono, Role::Dim)),
          m_remove(makeButton({}, {}, Role::Flat)),
          m_problem(makeLabel({}, TextStyle::Small, Role::Fault)) {
        m_name->setFixedWidth(140);
        m_value->setFixedWidth(84);
        m_value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        m_remove->setIcon(themedIcon("close"));
        m_remove->setToolTip(tr("Delete the constant"));
        m_problem->setWordWrap(true);
        m_problem->hide();
        auto* grid = new QGridLayout(this);
        grid->setContentsMargins({});
        grid->setSpacing(spacing::tight + 2);
        for (int column = 0; QWidget * widget : std::initializer_list<QWidget*>{
                                 m_name, makeLabel("=", TextStyle::Body, Role::Dim), m_formula, m_value, m_remove}) {
            grid->addWidget(widget, 0, column++);
        }
        grid->addWidget(m_problem, 1, 0, 1, -1);
        for (const TextField* field : {m_name, m_formula}) {
            connect(field, &TextField::problemChanged, this, &ConstantRow::showProblem);
        }
        connect(m_remove, &QPushButton::clicked, this, &ConstantRow::remove);
    }

    void follow(const Constant& constant, const Number& value) {
        if (std::exchange(m_constant, constant).name != constant.name) {
            abandon();
        }
        const QString name = qt(constant.name);
        identify(m_name, "constantName." + name, tr("Name of %1").arg(name));
        identify(m_formula, "constantFormula." + name, tr("Formula of %1").arg(name));
        identify(m_value, "constantValue." + name, tr("Value of %1").arg(name));
        identify(m_remove, "constantDelete." + name, tr("Delete %1").arg(name));
        identify(m_problem, "constantProblem." + name, tr("Problem with %1").arg(name));
        m_name->refresh();
        m_formula->refresh();
        const bool isReal = std::holds_alternative<double>(value.value);
        m_value->setText(qt(isReal ? fmt::format("{:.7g}", toDouble(value)) : toText(value)));
    }

    void abandon() {
        m_name->abandon();
        m_formula->abandon();
        showProblem({});
    }

    void startNaming() {
        m_name->setFocus();
        m_name->selectAll();
    }

private:
    /// Tried on a copy, so that an Error reaches this row and not the window.
    void change(const QString& label, const std::function<void(Document&)>& apply) {
        Document edited = m_session.document();
        apply(edited);
        showProblem({});
        m_session.edit(label, [&](Document& document, Graph& /*graph*/) { document = edited; });
    }

    void rename(const QString& to) {
        change(tr("Rename %1").arg(qt(m_constant.name)),
               [&](Document& document) { renameConstant(document, m_constant.name, utf8(to)); });
    }

    void setFormula(const QString& formula) {
        change(tr("Change %1").arg(qt(m_constant.name)),
               [&](Document& document) { setConstant(document, m_constant.name, utf8(formula)); });
    }

    void remove() {
        try {
            change(tr("Delete %1").arg(qt(m_constant.name)),
                   [&](Document& document) { removeConstant(document, m_constant.name); });
        } catch (const Error& error) {
            showProblem(error.what());
        }
    }

    void showProblem(const QString& problem) {
        m_problem->setText(problem);
        m_problem->setVisible(!problem.isEmpty());
    }

    Session& m_session;
    Constant m_constant;
    TextField* m_name;
    TextField* m_formula;
    QLabel* m_value;
    QPushButton* m_remove;
    QLabel* m_problem;
};

ConstantList::ConstantList(Session& session, QWidget* parent)
    : QWidget(parent), m_session(session), m_column(new QVBoxLayout) {
    auto* hint =
        makeLabel(tr("Name a number once, such as N = 1048576, and use it in any size or argument: ceil(N / 256)."),
                  TextStyle::Body, Role::Dim);
    hint->setWordWrap(true);
    m_hint = hint;
    auto* rows = new QWidget;
    rows->setLayout(m_column);
    m_column->setContentsMargins(spacing::margin, 0, spacing::normal, spacing::normal);
    m_column->setSpacing(spacing::tight + 2);
    m_column->addWidget(m_hint);
    m_column->addStretch();
    auto* scroll = new QScrollArea;
    scroll->setWidget(rows);
    scroll->setWidgetResizable(true);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll->setFocusPolicy(Qt::NoFocus);

    auto* add = makeButton(tr("Add"), "addConstant", Role::Link);
    auto* head = new QHBoxLayout;
    head->setContentsMargins(spacing::margin, spacing::tight, spacing::margin, 0);
    head->addWidget(makeHeading(tr("Constants")), 1);
    head->addWidget(add);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, spacing::normal, 0, 0);
    layout->addLayout(head);
    layout->addWidget(scroll);

    connect(add, &QPushButton::clicked, this, [this, scroll] {
        addConstant();
        QTimer::singleShot(std::chrono::milliseconds(20), scroll,
                           [scroll] { scroll->ensureVisible(0, scroll->widget()->height()); });
    });
    connect(&session, &Session::documentChanged, this, &ConstantList::refresh);
    connect(&session, &Session::opened, this, [this] {
        std::ranges::for_each(m_rows, &ConstantRow::abandon);
        refresh();
    });
    refresh();
}

void ConstantList::refresh() {
    const std::vector<Constant>& constants = m_session.document().constants;
    for (; m_rows.size() > constants.size(); m_rows.pop_back()) {
        m_rows.back()->abandon();
        m_rows.back()->hide();
        m_rows.back()->deleteLater();
    }
    while (m_rows.size() < constants.size()) {
        m_column->insertWidget(m_column->count() - 1, m_rows.emplace_back(new ConstantRow(m_session)));
        m_rows.back()->show();
    }
    const ConstantValues values = evaluateConstants(constants);
    for (std::size_t index = 0; index < constants.size(); ++index) {
        m_rows[index]->follow(constants[index], values.at(constants[index].name));
    }
    m_hint->setVisible(constants.empty());
}

void ConstantList::addConstant() {
    const bool added = m_session.edit(tr("Add a constant"), [](Document& document, Graph& /*graph*/) {
        const auto isTaken = [&](const std::string& name) {
            return std::ranges::count(document.constants, name, &Constant::name) != 0 ||
                   document.find(BufferName(name)) != nullptr;
        };
        document.constants.push_back({uniqueName("N", isTaken), "1024"});
    });
    if (added) {
        m_rows.back()->startNaming();
    }
}

} // namespace heddle::ui
