#include "ui/shell/StartPage.h"

#include "ui/canvas/Drawing.h"
#include "ui/shell/Examples.h"
#include "ui/shell/FileCommands.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QAction>
#include <QKeyEvent>
#include <QScrollArea>

namespace heddle::ui {
namespace {

class FileTile : public QAbstractButton {
public:
    FileTile(FileCommands& files, const FilePath& file, const QString& title, QString detail)
        : m_detail(std::move(detail)) {
        identify(this, "start." + displayName(file.filename()), title);
        setText(title);
        setToolTip(plainToolTip(m_detail));
        setAccessibleDescription(m_detail);
        setAttribute(Qt::WA_Hover);
        setCursor(Qt::PointingHandCursor);
        setFocusPolicy(Qt::TabFocus);
        setFont(fontOf(TextStyle::Strong));
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(this, &QAbstractButton::clicked, &files, [&files, file] { files.open(file); });
    }

    QSize sizeHint() const override { return {0, 2 * fontMetrics().height() + 7}; }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        drawPlate(painter, QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8,
                  hasFocus() ? colours().selection : colours().card,
                  QPen(underMouse() || hasFocus() ? colours().accent : colours().line, 1));
        const QRectF line(12, height() / 2.0 - fontMetrics().height(), width() - 24, fontMetrics().height());
        drawCaption(painter, line, text(), fontOf(TextStyle::Strong), colours().text);
        drawCaption(painter, line.translated(0, line.height()), m_detail, fontOf(TextStyle::Small), colours().dim);
    }

private:
    QString m_detail;
};

QLayout* exampleColumn(FileCommands& files) {
    auto* column =
        columnLayout(nullptr, {}, spacing::tight, {makeHeading(StartPage::tr("Examples")), Gap{spacing::tight}});
    for (const Example& example : shippedExamples()) {
        column->addWidget(new FileTile(files, example.file.filesystemFilePath(), example.title, example.blurb));
    }
    if (shippedExamples().empty()) {
        column->addWidget(makeWrappedLabel(StartPage::tr("The examples are not installed.")));
    }
    column->addStretch();
    return column;
}

QLayout* recentColumn(FileCommands& files) {
    auto* column =
        columnLayout(nullptr, {}, spacing::tight, {makeHeading(StartPage::tr("Recent")), Gap{spacing::tight}});
    const Paths recent = FileCommands::recentFiles();
    for (const std::filesystem::path& path : recent) {
        column->addWidget(new FileTile(files, path, displayName(path.filename()), displayName(path.parent_path())));
    }
    if (recent.empty()) {
        column->addWidget(makeWrappedLabel(StartPage::tr("Files that you open or save appear here.")));
    }
    column->addStretch();
    return column;
}

QLayout* masthead() {
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(":/icons/heddle.svg").pixmap(44, 44));
    return rowLayout(nullptr, {}, 12, {logo, {makeLabel("Heddle", TextStyle::Display), 1}});
}

} // namespace

StartPage::StartPage(FileCommands& files, QAction& record, QWidget* lessons, QWidget* parent) : QWidget(parent) {
    setObjectName("startPage");
    QPushButton* create = makeButton(tr("New graph"), "start.new", Role::Primary, [&files] { files.create(); });
    QPushButton* recordButton = makeButton(record.text(), "start.record");
    connect(recordButton, &QPushButton::clicked, &record, &QAction::trigger);
    QPushButton* open = makeButton(tr("Open…"), "start.open", Role::Plain, [&files] { files.chooseAndOpen(); });
    auto* first = columnLayout(
        nullptr, {}, spacing::normal,
        {masthead(),
         makeWrappedLabel(tr("Draw a CUDA graph or record a program, and see where its time goes."), TextStyle::Body),
         Gap{spacing::tight}, create, recordButton, open,
         makeWrappedLabel(tr("Or drop a document, a recording, a DOT dump or a trace here.")), Gap{spacing::normal},
         recentColumn(files)});
    auto* content = new QWidget;
    rowLayout(content, {}, 2 * spacing::margin, {{first, 3}, {lessons, 5}, {exampleColumn(files), 4}});
    content->setMaximumWidth(100 * fontOf(TextStyle::Body).pixelSize());
    auto* sheet = new QWidget;
    columnLayout(sheet, {2 * spacing::margin, spacing::normal, 2 * spacing::margin, spacing::normal}, 0,
                 {Spring{2}, rowLayout(nullptr, {}, 0, {Spring{}, {content, 1}, Spring{}}), Spring{3}});
    auto* scroller = new QScrollArea;
    scroller->setWidgetResizable(true);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidget(sheet);
    columnLayout(this, {}, 0, {scroller});
    setFocusProxy(create);
    for (QAbstractButton* button : findChildren<QAbstractButton*>()) {
        button->installEventFilter(this);
    }
}

/// To the nearest button of the next column, on the left for -1 and on the right for 1.
void StartPage::focusBeside(const QWidget& from, int direction) {
    const auto offsetOf = [&](const QWidget* to) {
        return to->mapTo(this, QPoint(0, to->height() / 2)) - from.mapTo(this, QPoint(0, from.height() / 2));
    };
    QList<QAbstractButton*> buttons = findChildren<QAbstractButton*>();
    buttons.removeIf([&](const QWidget* to) { return !to->isVisible() || offsetOf(to).x() * direction <= 0; });
    if (!buttons.empty()) {
        QWidget* nearest = std::ranges::min(buttons, {}, [&](const QWidget* to) {
            return std::pair(std::abs(offsetOf(to).x()), std::abs(offsetOf(to).y()));
        });
        nearest->setFocus(Qt::TabFocusReason);
        findChild<QScrollArea*>()->ensureWidgetVisible(nearest);
    }
}

bool StartPage::eventFilter(QObject* watched, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        focusBeside(*static_cast<QWidget*>(watched), key == Qt::Key_Left ? -1 : 1);
        return true;
    }
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        static_cast<QAbstractButton*>(watched)->click();
        return true;
    }
    return false;
}

} // namespace heddle::ui
