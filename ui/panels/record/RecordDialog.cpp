#include "ui/panels/record/RecordDialog.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QSettings>
#include <QSpinBox>

namespace heddle::ui {
namespace {

constexpr auto recordCommandKey = "record/command";
constexpr auto recordFolderKey = "record/folder";
constexpr auto recordHostFolderKey = "record/hostFolder";

/// The last one used, or else the working folder. A text field can name that only as "." if its name is not UTF-8.
QString localRecordFolder() {
    const QString working = QDir::currentPath();
    return QSettings().value(recordFolderKey, QFileInfo::exists(working) ? working : ".").toString();
}

QString unusedRecordingName(const QDir& folder) {
    QString name = "run.hrec";
    for (int number = 2; folder.exists(name); ++number) {
        name = QString("run-%1.hrec").arg(number);
    }
    return name;
}

QLabel* makeParagraph(const QString& text, const QString& objectName, Role role) {
    QLabel* label = makeLabel(text, TextStyle::Small, role);
    label->setObjectName(objectName);
    label->setWordWrap(true);
    return label;
}

} // namespace

RecordDialog::RecordDialog(const std::optional<SshHost>& host, const QString& gpuProblem, QWidget* parent)
    : QDialog(parent),
      m_command(new QLineEdit(QSettings().value(recordCommandKey).toString())),
      m_host(new QLineEdit(host ? qt(host->name()) : QString())),
      m_folder(new QLineEdit(localRecordFolder())),
      m_output(new QLineEdit(unusedRecordingName(m_folder->text()))),
      m_tracing(new QComboBox),
      m_source(new QCheckBox(tr("Keep source lines and tensors"))),
      m_title(makeLabel(tr("Record a program"), TextStyle::Title)),
      m_about(makeParagraph(tr("The program runs unchanged. Its graphs, launches and memory appear as it goes."),
                            "record.about", Role::Dim)),
      m_remark(makeParagraph({}, "record.remark", Role::Dim)),
      m_record(makeButton(tr("Record"), "record.start", Role::Primary)),
      m_browse(makeButton(tr("Browse…"), "record.browse")) {
    identify(this, "recordDialog", tr("Record a program"));
    setWindowTitle(tr("Record a program"));
    QPushButton* cancel = makeButton(tr("Cancel"), "record.cancel");
    m_record->setDefault(true);
    auto* buttons = rowLayout(nullptr, {}, spacing::normal, {{m_remark, 1}, cancel, m_record});

    auto* column = columnLayout(this, {20, spacing::margin, 20, spacing::margin}, 12, {m_title, m_about});
    column->addLayout(makeFields());
    if (!gpuProblem.isEmpty() && ProgramRecorder::unavailableReason().isEmpty()) {
        m_noGpu = makeParagraph(
            tr("There will be nothing to record on this machine. %1\nName a host that has a GPU.").arg(gpuProblem),
            "record.noGpu", Role::Warning);
        column->addWidget(m_noGpu);
    }
    fillBox(column, {Spring{}, buttons});
    setMinimumWidth(600);

    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_record, &QPushButton::clicked, this, &RecordDialog::accept);
    for (const QLineEdit* field : {m_command, m_folder, m_output}) {
        connect(field, &QLineEdit::textChanged, this, &RecordDialog::refresh);
    }
    connect(m_host, &QLineEdit::textChanged, this, &RecordDialog::followHost);
    followHost();
}

QLayout* RecordDialog::makeFields() {
    m_host->setPlaceholderText(tr("This machine, or user@name to record through ssh"));
    m_command->setPlaceholderText("python train.py --steps 50");
    m_command->setFont(fontOf(TextStyle::Mono));
    m_command->setToolTip(tr("Quotes and a leading NAME=VALUE work as in a shell. For pipes, use sh -c '…'."));
    m_tracing->addItems({tr("From the start"), tr("Between cudaProfilerStart and cudaProfilerStop"),
                         tr("Once I press Start tracing"), tr("Never: keep only graphs, launches and memory")});
    m_browse->setAutoDefault(false);
    connect(m_browse, &QPushButton::clicked, this, [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, tr("Folder"), m_folder->text());
            !folder.isEmpty()) {
            m_folder->setText(folder);
        }
    });
    auto* fields = m_fields = new QFormLayout;
    fields->setHorizontalSpacing(spacing::margin);
    fields->setVerticalSpacing(spacing::normal);
    const auto label = [](QWidget* field, const QString& name, const QString& title) {
        identify(field, name, title);
        return makeLabel(title, TextStyle::Body, Role::Dim);
    };
    fields->addRow(label(m_command, "record.command", tr("Command")), m_command);
    fields->addRow(label(m_host, "record.host", tr("Host")), m_host);
    fields->addRow(label(m_folder, "record.folder", tr("Folder")),
                   rowLayout(nullptr, {}, spacing::normal, {{m_folder, 1}, m_browse}));
    fields->addRow(label(m_output, "record.output", tr("Save as")), m_output);
    fields->addRow(label(m_tracing, "record.tracing", tr("Trace nodes")), m_tracing);
    m_source->setObjectName("record.source");
    m_source->setChecked(true);
    fields->addRow(QString(), m_source);
    return fields;
}

void RecordDialog::askForSnapshot(const QString& command, const recorder::SnapshotOrder& order) {
    setWindowTitle(tr("Take a snapshot"));
    m_title->setText(windowTitle());
    m_about->setText(
        tr("The program runs again, and one launch is saved with its code and memory. Check the command first."));
    m_record->setText(tr("Take it"));
    m_graph = identify(new QLineEdit(qt(order.graph)), "record.graph", tr("Graph"));
    m_graph->setPlaceholderText(tr("The first that comes to the launch"));
    m_launch = identify(new QSpinBox, "record.launch", tr("Launch"));
    m_launch->setButtonSymbols(QAbstractSpinBox::NoButtons);
    m_launch->setRange(1, std::numeric_limits<int>::max());
    m_launch->setValue(static_cast<int>(order.launch));
    m_fields->setRowVisible(m_tracing, false);
    m_fields->insertRow(m_fields->rowCount() - 1, makeLabel(tr("Graph"), TextStyle::Body, Role::Dim), m_graph);
    m_fields->insertRow(m_fields->rowCount() - 1, makeLabel(tr("Launch"), TextStyle::Body, Role::Dim), m_launch);
    m_output->setText(m_isRemote ? QDir(localRecordFolder()).filePath("step.heddle") : "step.heddle");
    m_output->setModified(true);
    m_command->setText(command.isEmpty() ? m_command->text() : command);
    refresh();
}

RecordRequest RecordDialog::request() const {
    return {m_command->text(),
            m_folder->text(),
            m_output->text(),
            static_cast<TracingMode>(m_tracing->currentIndex()),
            m_host->text().trimmed(),
            m_source->isChecked(),
            m_graph != nullptr ? std::optional(recorder::SnapshotOrder{
                                     {}, utf8(m_graph->text()), static_cast<std::uint64_t>(m_launch->value())})
                               : std::nullopt};
}

/// A folder means something on one machine only, and the recording stays on this one.
void RecordDialog::followHost() {
    const bool isRemote = !request().host.isEmpty();
    if (std::exchange(m_isRemote, isRemote) != isRemote) {
        const QDir here(localRecordFolder());
        m_folder->setText(isRemote ? QSettings().value(recordHostFolderKey).toString() : here.path());
        m_folder->setPlaceholderText(isRemote ? tr("The home folder on the host") : QString());
        m_browse->setVisible(!isRemote);
        if (!m_output->isModified()) {
            m_output->setText(isRemote ? here.filePath(unusedRecordingName(here)) : unusedRecordingName(here));
        }
        if (m_noGpu != nullptr) {
            m_noGpu->setVisible(!isRemote);
        }
    }
    refresh();
}

void RecordDialog::refresh() {
    const QString unavailable = m_isRemote ? QString() : ProgramRecorder::unavailableReason();
    const QString objection = unavailable.isEmpty() ? objectionTo(request()) : unavailable;
    const bool replaces = objection.isEmpty() && fileExists(request().outputFile());
    m_record->setEnabled(objection.isEmpty());
    m_remark->setText(
        replaces ? tr("This replaces the %1 that is there.").arg(m_graph != nullptr ? tr("snapshot") : tr("recording"))
                 : objection);
    setRole(m_remark, replaces ? Role::Warning : m_command->text().isEmpty() ? Role::Dim : Role::Fault);
}

void RecordDialog::accept() {
    QSettings().setValue(recordCommandKey, m_command->text());
    QSettings().setValue(m_isRemote ? recordHostFolderKey : recordFolderKey, m_folder->text());
    QDialog::accept();
}

} // namespace heddle::ui
