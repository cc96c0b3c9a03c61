#include "ui/panels/constants/SweepView.h"

#include "ui/panels/constants/SweepPlot.h"
#include "ui/panels/constants/Sweeper.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/CodeField.h"
#include "ui/widgets/FlowLayout.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QComboBox>
#include <QLineEdit>

namespace heddle::ui {
namespace {

class SweepView : public QWidget {
public:
    SweepView(DocumentState& document, Runner& runner) : m_document(document), m_runner(runner) {
        columnLayout(this, {spacing::margin, spacing::normal, spacing::margin, spacing::normal}, spacing::tight + 2,
                     {makeControls(), {m_plot, 1}, {m_empty, 1}, m_state});

        for (QLineEdit* field : {m_from, m_to, m_step}) {
            connect(field, &QLineEdit::textEdited, this, &SweepView::refresh);
        }
        connect(m_constant, &QComboBox::activated, this, &SweepView::suggestRange);
        connect(m_spacing, &QComboBox::currentIndexChanged, this, &SweepView::refresh);
        connect(&m_sweeper, &Sweeper::changed, this, &SweepView::refresh);
        connect(&runner, &Runner::stateChanged, this, &SweepView::refresh);
        connect(&document, &DocumentState::changed, this, &SweepView::listConstants);
        connect(&document, &DocumentState::edited, this, [this] {
            m_isEditedSince = true;
            refresh();
        });
        connect(&document, &DocumentState::opened, this, [this] {
            m_hasSwept = false;
            m_sweeper.stop();
            suggestRange();
        });
        listConstants();
    }

private:
    QLayout* makeControls() {
        m_constant->setFont(fontOf(TextStyle::Mono));
        setTextWidth(m_constant, 130);
        // Otherwise it measures every name.
        m_constant->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        m_spacing->addItems({tr("Linear"), tr("Doubling")});
        m_step->setToolTip(tr("Empty gives about ten steps"));
        setTextWidth(m_button, 76);
        const auto word = [](const QString& text) { return makeLabel(text, TextStyle::Body, Role::Dim); };
        return flowLayout(nullptr, {}, spacing::normal,
                          {m_constant, rowLayout(nullptr, {}, spacing::normal, {word(tr("from")), m_from}),
                           rowLayout(nullptr, {}, spacing::normal, {word(tr("to")), m_to}), m_spacing, m_step,
                           m_button});
    }

    void listConstants() {
        QStringList names;
        for (const Constant& constant : m_document.get().constants) {
            names << qt(constant.name);
        }
        if (std::exchange(m_names, names) != names) {
            const auto kept = static_cast<int>(names.indexOf(m_constant->currentText()));
            m_constant->clear();
            m_constant->addItems(names);
            const auto& constants = m_document.get().constants;
            const auto plain = std::ranges::find_if(
                constants, [](const Constant& each) { return parseNumber(each.formula).has_value(); });
            m_constant->setCurrentIndex(kept >= 0                  ? kept
                                        : plain == constants.end() ? 0
                                                                   : static_cast<int>(plain - constants.begin()));
            if (kept < 0) {
                suggestRange();
            }
        }
        refresh();
    }

    void suggestRange() {
        const ConstantValues values = evaluateConstants(m_document.get().constants);
        const auto found = values.find(utf8(m_constant->currentText()));
        const bool isWhole = found != values.end() && std::holds_alternative<std::int64_t>(found->second.value);
        const std::int64_t whole = isWhole ? std::get<std::int64_t>(found->second.value) : 0;
        // Down from the value, since more may not fit the GPU or a block.
        const bool doubles = whole >= 32;
        std::int64_t start = whole;
        while (doubles && start % 2 == 0 && start > whole / 256 && start > 1) {
            start /= 2;
        }
        m_from->setText(found == values.end() ? QString() : doubles && start < whole ? QString::number(start) : "1");
        m_to->setText(found == values.end() ? QString() : isWhole && whole <= 1 ? "10" : qt(toText(found->second)));
        m_step->clear();
        m_spacing->setCurrentIndex(doubles ? 1 : 0);
        refresh();
    }

    Spacing chosenSpacing() const { return m_spacing->currentIndex() == 0 ? Spacing::Linear : Spacing::Geometric; }

    /// Throws Error.
    std::vector<Number> chosenValues() const {
        const ConstantValues constants = evaluateConstants(m_document.get().constants);
        const auto valueOf = [&](const QLineEdit* field) { return evaluateFormula(utf8(field->text()), constants); };
        const bool hasStep = chosenSpacing() == Spacing::Linear && !m_step->text().trimmed().isEmpty();
        return sweepValues(
            {valueOf(m_from), valueOf(m_to), chosenSpacing(), hasStep ? std::optional(valueOf(m_step)) : std::nullopt});
    }

    QString whyNotSweep() const {
        const Document& document = m_document.get();
        if (document.constants.empty()) {
            return tr("Add a constant and use it in a size or an argument. Then see how the launch time follows it.");
        }
        if (!m_runner.gpu().unavailableReason().isEmpty()) {
            return tr("A sweep measures launches, so it needs a GPU. %1\nOn a machine that has one: heddle run FILE "
                      "--sweep %2=FROM:TO")
                .arg(m_runner.gpu().unavailableReason(), m_constant->currentText());
        }
        return document.hasCode() && document.currentFacts() == nullptr ? tr("Waiting for the compiler…") : QString();
    }

    QString progressText() const {
        const auto& points = m_sweeper.points();
        const std::size_t planned = m_sweeper.plan().values.size();
        QStringList parts{m_sweeper.isRunning()
                              ? tr("Running %1 of %2").arg(std::min(points.size() + 1, planned)).arg(planned)
                          : points.size() < planned ? tr("Stopped after %1 of %2").arg(points.size()).arg(planned)
                                                    : qt(counted(planned, "value"))};
        if (const auto refused = std::ranges::count_if(points, [](const auto& point) { return !point.time; })) {
            parts << tr("%1 not run").arg(refused);
        }
        if (m_isEditedSince) {
            parts << tr("edited since");
        }
        parts << tr("median of %1, with p5 to p95").arg(m_sweeper.plan().launches);
        return m_sweeper.unavailableReason().isEmpty() ? parts.join(" · ") : m_sweeper.unavailableReason();
    }

    void startOrStop() {
        if (m_sweeper.isRunning()) {
            m_sweeper.stop();
            return;
        }
        // The range may have been changed by the time that the user agrees.
        if (!m_document.mayRun(m_document.graph(), [this] { m_button->click(); })) {
            return;
        }
        m_hasSwept = true;
        m_isEditedSince = false;
        m_sweptSpacing = chosenSpacing();
        m_sweeper.start({withOnly(m_document.get(), m_document.graph()), utf8(m_constant->currentText()),
                         chosenValues(), m_runner.launches(), m_runner.gpu().machine()});
    }

    void refresh() {
        const bool hasConstants = !m_document.get().constants.empty();
        const bool running = m_sweeper.isRunning();
        const QString obstacle = whyNotSweep();
        QString state;
        bool isWrong = false;
        try {
            state = hasConstants ? qt(counted(chosenValues().size(), "value")) : QString();
        } catch (const Error& error) {
            state = tr("In the range, %1.").arg(error.what());
            isWrong = !running;
        }
        m_state->setText(m_hasSwept && !isWrong ? progressText() : state);
        setRole(m_state, isWrong ? Role::Fault : Role::Dim);
        for (QWidget* control : std::initializer_list<QWidget*>{m_constant, m_from, m_to, m_spacing, m_step}) {
            control->setEnabled(hasConstants && !running);
        }
        m_step->setVisible(chosenSpacing() == Spacing::Linear);
        m_button->setText(running ? tr("Stop") : tr("Sweep"));
        m_button->setEnabled(running || (obstacle.isEmpty() && !isWrong));
        setRole(m_button, running ? Role::Fault : Role::Primary);

        m_plot->setVisible(m_hasSwept);
        m_empty->setVisible(!m_hasSwept);
        m_plot->plot({m_sweeper.plan().constant, m_sweeper.plan().values, m_sweptSpacing, m_sweeper.points()});
        m_empty->setMessage(tr("No sweep yet"),
                            obstacle.isEmpty()
                                ? tr("Press Sweep to time the graph at each value. The document stays as it is.")
                                : obstacle);
    }

    DocumentState& m_document;
    Runner& m_runner;
    Sweeper m_sweeper;
    Spacing m_sweptSpacing = Spacing::Linear;
    /// False once another file has been opened.
    bool m_hasSwept = false;
    bool m_isEditedSince = false;
    QStringList m_names;
    QComboBox* m_constant = identify(new QComboBox, "sweepConstant", tr("Constant to sweep"));
    QLineEdit* m_from = makeCodeField("sweepFrom", tr("From"), 96);
    QLineEdit* m_to = makeCodeField("sweepTo", tr("To"), 96);
    QComboBox* m_spacing = identify(new QComboBox, "sweepSpacing", tr("Spacing of the values"));
    QLineEdit* m_step = makeCodeField("sweepStep", tr("Step"), 72);
    QPushButton* m_button = makeButton(tr("Sweep"), "sweep", Role::Primary, [this] { startOrStop(); });
    QLabel* m_state = identify(new ElidedLabel(TextStyle::Small, Role::Dim), "sweepState", tr("State of the sweep"));
    SweepPlot* m_plot = new SweepPlot;
    EmptyMessage* m_empty = new EmptyMessage;
};

} // namespace

QWidget* makeSweepView(DocumentState& document, Runner& runner) {
    return new SweepView(document, runner);
}

} // namespace heddle::ui
