#include "ui/panels/streams/StepEditor.h"

#include "engine/base/Error.h"
#include "ui/inspector/FieldEditors.h"
#include "ui/inspector/Form.h"
#include "ui/inspector/OperationForm.h"
#include "ui/panels/streams/StreamSteps.h"
#include "ui/widgets/Icons.h"

#include <algorithm>

#include <QMenu>

namespace heddle::ui {
namespace {

QString modeHelp(CaptureMode mode) {
    constexpr std::array help{
        "Global: while the capture lasts, calls such as cuMemAlloc are refused in every thread that is in this mode.",
        "Thread local: such calls are refused only in the capturing thread.",
        "Relaxed: only calls that conflict with the capture itself are refused."};
    return help.at(static_cast<std::size_t>(mode));
}

class StepEditor : public Form {
public:
    explicit StepEditor(StreamsState& state) : m_state(state) {
        connect(&state, &StreamsState::changed, this, &StepEditor::follow);
        addProgramRows();
        follow();
    }

private:
    /// A step's index and the kind of its call.
    using Shown = std::optional<std::tuple<std::size_t, std::size_t, Kind>>;

    void follow() {
        Shown shown;
        if (const auto step = m_state.selected()) {
            const StreamCall& call = m_state.program().steps[*step].call;
            shown.emplace(*step, call.index(), stepKind(call));
        }
        if (std::exchange(m_shown, shown) != shown) {
            clear();
            if (shown) {
                addStepRows(*m_state.selected());
            } else {
                addProgramRows();
            }
        }
        refresh();
    }

    void addProgramRows() {
        addText(
            {"programName", tr("Program"), tr("Also the name of the graph that it becomes.")},
            [this] { return qt(m_state.program().name); },
            [this](const QString& text) {
                const GraphName name(utf8(text));
                const bool isTaken =
                    name != m_state.program().name &&
                    std::ranges::count(m_state.session().document.get().streamPrograms, name, &StreamProgram::name) > 0;
                if (text.isEmpty() || isTaken) {
                    throw Error("A stream program needs a name of its own.");
                }
                m_state.edit(tr("Rename the stream program"),
                             [&](Document&, StreamProgram& program) { program.name = name; });
            });
        addEditor(
            *this, {"captureMode", tr("Capture mode"), tr("Which unsafe calls the driver refuses during the capture.")},
            Binding<CaptureMode>{[this] { return m_state.program().mode; },
                                 [this](CaptureMode mode, const QString& /*label*/) {
                                     m_state.edit(tr("Change capture mode"),
                                                  [&](Document&, StreamProgram& program) { program.mode = mode; });
                                 }});
        addNote("modeHelp", [this] { return modeHelp(m_state.program().mode); });
    }

    template <class Call>
    Binding<Call> bindCall(std::size_t step) {
        return {[this, step] {
                    const auto& steps = m_state.program().steps;
                    const Call* call = step < steps.size() ? std::get_if<Call>(&steps[step].call) : nullptr;
                    return call != nullptr ? *call : Call{};
                },
                [this, step](const Call& call, const QString& label) {
                    m_state.edit(
                        tr("Change %1").arg(label.toLower()),
                        [&](Document& /*document*/, StreamProgram& program) { program.steps.at(step).call = call; });
                }};
    }

    void addStepRows(std::size_t step) {
        const StreamCall& call = m_state.program().steps[step].call;
        const Row event{"stepEvent", tr("Event"), tr("A wait sees the latest record of this name before it.")};
        if (std::holds_alternative<StreamWork>(call)) {
            addWorkRows(step);
        } else if (std::holds_alternative<StreamRecord>(call)) {
            addEditor(*this, event, bindCall<StreamRecord>(step).member(&StreamRecord::event));
        } else if (std::holds_alternative<StreamWait>(call)) {
            addWaitRow(event, bindCall<StreamWait>(step).member(&StreamWait::event));
        }
        addNote("stepHelp", [help = stepHelp(call)] { return help; });
    }

    void addWaitRow(const Row& row, const Binding<EventName>& event) {
        TextField* field = addText(
            row, [event] { return qt(event.get()); },
            [event](const QString& text) {
                EventName name;
                parseField(text, name);
                event.set(name, tr("Event"));
            });
        connect(field->addButton(themedIcon("down"), tr("Choose a recorded event")), &QAction::triggered, field,
                [this, field] {
                    auto* menu = new QMenu(field);
                    menu->setAttribute(Qt::WA_DeleteOnClose);
                    for (const StreamStep& step : m_state.program().steps) {
                        if (const auto* record = std::get_if<StreamRecord>(&step.call)) {
                            const QString name = qt(record->event);
                            menu->addAction(
                                plainCaption(tr("%1, on stream %2").arg(name, QString::number(step.stream))), field,
                                [field, name] { field->enter(name); });
                        }
                    }
                    if (menu->isEmpty()) {
                        menu->addAction(tr("No step records an event yet"))->setEnabled(false);
                    }
                    menu->popup(field->mapToGlobal(field->rect().bottomLeft()));
                });
    }

    void addWorkRows(std::size_t step) {
        const Binding<StreamWork> work = bindCall<StreamWork>(step);
        addText(
            {"stepName", tr("Name"), tr("The name of the node that this step becomes.")},
            [work] { return qt(work.get().name); },
            [this, work](const QString& text) {
                const NodeName name(utf8(text));
                if (text.isEmpty() || (name != work.get().name && m_state.prediction().graph.find(name) != nullptr)) {
                    throw Error("A step needs a name of its own.");
                }
                work.member(&StreamWork::name).set(name, tr("Name"));
            });
        addEditor(
            *this,
            {"programmatic",
             tr("Programmatic"),
             tr("The programmatic stream serialization attribute: this kernel may start at the trigger of the kernel "
                "before it. Under capture that makes the edge programmatic."),
             {},
             [work] { return kindOf(work.get().operation) == Kind::Kernel || work.get().programmatic; }},
            work.member(&StreamWork::programmatic));
        auto* fields = new OperationForm(OperationForm::Reach::Document);
        connect(fields, &OperationForm::edited, this, [this, step](const OperationEdit& edit) {
            m_state.edit(edit.label, [&](Document& document, StreamProgram& program) {
                edit.extend(document);
                std::get<StreamWork>(program.steps.at(step).call).operation = edit.operation;
            });
        });
        addWidget(fields, [this, fields, work] {
            fields->display(work.get().operation, m_state.session().document.get(),
                            m_state.session().document.usableFacts());
        });
    }

    StreamsState& m_state;
    Shown m_shown;
};

} // namespace

QWidget* makeStepEditor(StreamsState& state) {
    return new StepEditor(state);
}

} // namespace heddle::ui
