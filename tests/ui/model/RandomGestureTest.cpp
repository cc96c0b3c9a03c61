#include "tests/support/Suite.h"
#include "tests/ui/canvas/Samples.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QDesktopServices>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>
#include <QPointer>
#include <QRandomGenerator>
#include <QTabBar>
#include <QUrl>
#include <QWheelEvent>

namespace heddle::test {
namespace {

/// Works the window at random. It answers no dialog but the one about unsaved changes, so it writes no file, records
/// no program and calls no host.
class Monkey {
public:
    Monkey(WindowDriver& driver, quint32 seed) : m_driver(driver), m_random(seed) {
        for (QAction* action : commands()) {
            static const QStringList barred{"Save", "Quit", "New window", "Close the window"};
            action->setVisible(action->isVisible() && !barred.contains(action->text()));
        }
        // A dialog, and some menus, hold up the gesture that opened them.
        QObject::connect(&m_doorman, &QTimer::timeout, [this] { dismiss(); });
        m_doorman.start(5);
    }

    void gesture() {
        constexpr std::array gestures{
            &Monkey::clickCard,   &Monkey::clickCard,     &Monkey::dragCard,     &Monkey::dragEdge,
            &Monkey::dropStencil, &Monkey::clickControl,  &Monkey::clickControl, &Monkey::clickRow,
            &Monkey::clickTab,    &Monkey::clickAnywhere, &Monkey::dragAnywhere, &Monkey::turnWheel,
            &Monkey::pressKey,    &Monkey::pressKey,      &Monkey::typeText,     &Monkey::runCommand};
        (this->*pick(gestures))();
        QApplication::processEvents();
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        dismiss();
        if (!m_driver.window().isActiveWindow()) {
            m_driver.window().activateWindow();
            QApplication::processEvents();
        }
    }

private:
    int below(qsizetype count) { return m_random.bounded(std::max(1, static_cast<int>(count))); }
    template <class Items>
    typename Items::value_type pick(const Items& items) {
        return items[below(std::ssize(items))];
    }
    QPoint pointIn(const QWidget& widget) { return {below(widget.width()), below(widget.height())}; }
    Qt::KeyboardModifiers modifiers() {
        return pick(std::array<Qt::KeyboardModifiers, 6>{Qt::ControlModifier, Qt::ShiftModifier});
    }

    QList<QAction*> commands() const {
        QList<QAction*> actions = m_driver.window().menuBar()->actions();
        for (qsizetype next = 0; next < actions.size(); ++next) {
            if (const QMenu* menu = actions[next]->menu()) {
                actions += menu->actions();
            }
        }
        actions.removeIf([](const QAction* action) { return action->menu() != nullptr || action->isSeparator(); });
        return actions;
    }

    template <class T = QWidget, class Wanted>
    T* visible(Wanted isWanted) {
        QList<T*> widgets = m_driver.window().findChildren<T*>();
        widgets.removeIf([&](const T* widget) {
            return !widget->isVisible() || widget->window() != &m_driver.window() || !isWanted(*widget);
        });
        return widgets.isEmpty() ? nullptr : pick(widgets);
    }

    QRect card() {
        const ui::Canvas& canvas = m_driver.canvas();
        const auto& cards = canvas.scene().cards();
        const QRect box =
            cards.empty() ? QRect() : canvas.view().toWidget(cards[below(std::ssize(cards))].box).toRect();
        return canvas.rect().intersects(box) ? box : QRect(pointIn(canvas), QSize(1, 1));
    }

    void clickOn(QWidget& widget, QPoint point) {
        const QPoint at = widget.mapTo(&m_driver.window(), point);
        QWindow* native = m_driver.window().windowHandle();
        if (!m_driver.window().rect().contains(at) || at.y() <= m_driver.window().menuBar()->height()) {
            return;
        }
        if (below(8) == 0) {
            QTest::mouseDClick(native, Qt::LeftButton, {}, at);
        } else {
            QTest::mouseClick(native, below(8) == 0 ? Qt::RightButton : Qt::LeftButton, modifiers(), at);
        }
    }

    void dragOn(QWidget& widget, QPoint from, QPoint to) {
        const QPoint at = widget.mapTo(&m_driver.window(), from);
        if (m_driver.window().rect().contains(at) && at.y() > m_driver.window().menuBar()->height()) {
            // Now and then a key or a command comes while the button is down.
            m_driver.drag(m_driver.window(), at, at + to - from, [this] { below(6) == 0 ? pressKey() : void(); });
        }
    }

    void clickCard() { clickOn(m_driver.canvas(), card().center()); }
    void clickAnywhere() { clickOn(m_driver.window(), pointIn(m_driver.window())); }
    void dragCard() {
        const QPoint from = card().center();
        dragOn(m_driver.canvas(), from, pointIn(m_driver.canvas()));
    }
    void dragEdge() {
        const QPoint from = ui::outputPort(card()).toPoint();
        dragOn(m_driver.canvas(), from, ui::inputPort(card()).toPoint());
    }
    void dragAnywhere() {
        const QPoint from = pointIn(m_driver.window());
        dragOn(m_driver.window(), from, pointIn(m_driver.window()));
    }
    void dropStencil() {
        if (QWidget* entry =
                visible([](const QWidget& widget) { return widget.objectName().startsWith("palette."); })) {
            dragOn(*entry, entry->rect().center(),
                   entry->mapFromGlobal(m_driver.canvas().mapToGlobal(pointIn(m_driver.canvas()))));
        }
    }
    void clickControl() {
        if (QWidget* control = visible([](const QWidget& widget) { return widget.focusPolicy() != Qt::NoFocus; })) {
            clickOn(*control, pointIn(*control));
        }
    }
    void clickRow() {
        if (auto* view = visible<QAbstractItemView>([](const QWidget&) { return true; })) {
            clickOn(*view->viewport(), {below(view->viewport()->width()), below(80)});
        }
    }
    void clickTab() {
        if (auto* tabs = visible<QTabBar>([](const QWidget&) { return true; })) {
            clickOn(*tabs, tabs->tabRect(below(tabs->count())).center());
        }
    }

    void turnWheel() {
        const QPoint at = pointIn(m_driver.window());
        if (QWidget* under = m_driver.window().childAt(at)) {
            const int turn = 120 * (below(9) - 4);
            QWheelEvent wheel(under->mapFrom(&m_driver.window(), at), m_driver.window().mapToGlobal(at), {}, {0, turn},
                              {}, modifiers(), Qt::NoScrollPhase, false);
            QApplication::sendEvent(under, &wheel);
        }
    }

    void pressKey() {
        if (below(2) == 0) {
            m_driver.key(pick(std::array{Qt::Key_A, Qt::Key_C, Qt::Key_V, Qt::Key_X, Qt::Key_D, Qt::Key_Z, Qt::Key_Z,
                                         Qt::Key_Y, Qt::Key_K}),
                         Qt::ControlModifier);
            return;
        }
        const Qt::Key key =
            pick(std::array{Qt::Key_Delete, Qt::Key_Backspace, Qt::Key_Return, Qt::Key_Escape, Qt::Key_Tab,
                            Qt::Key_Space, Qt::Key_Left, Qt::Key_Right, Qt::Key_Up, Qt::Key_Down, Qt::Key_F, Qt::Key_W,
                            Qt::Key_S, Qt::Key_1, Qt::Key_2, Qt::Key_3, Qt::Key_F2, Qt::Key_F5});
        m_driver.key(key, modifiers());
    }

    void typeText() {
        if (below(2) == 0) {
            m_driver.key(Qt::Key_A, Qt::ControlModifier);
        }
        m_driver.type(pick(std::array{"0", "-1", "7", "1e99", "4294967296", "N", "N/0", "x", "a b", "\"<&", "{", ""}));
        if (below(3) != 0) {
            m_driver.key(Qt::Key_Return);
        }
    }

    void runCommand() {
        // A change of theme restyles every widget, which takes as long as a hundred other gestures.
        QAction* action = pick(commands());
        const bool isTheme = action->actionGroup() != nullptr && action->parent()->property("title") == "Theme";
        if (action->isEnabled() && action->isVisible() && (!isTheme || below(20) == 0)) {
            action->trigger();
        }
    }

    void dismiss() {
        if (auto* question = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
            question != nullptr && question->button(QMessageBox::Discard) != nullptr) {
            question->button(below(4) == 0 ? QMessageBox::Discard : QMessageBox::Cancel)->click();
        } else if (QWidget* dialog = QApplication::activeModalWidget()) {
            dialog->close();
        } else if (const QPointer<QWidget> popup = QApplication::activePopupWidget()) {
            QWidget* target = popup->focusWidget() != nullptr ? popup->focusWidget() : popup.data();
            for (int steps = below(8); steps > 0; --steps) {
                QTest::keyClick(target, Qt::Key_Down);
            }
            // Posted, since what it chooses may open a dialog, and this may be the doorman's own call.
            QApplication::postEvent(
                target, new QKeyEvent(QEvent::KeyPress, below(4) == 0 ? Qt::Key_Escape : Qt::Key_Return, {}));
            QTimer::singleShot(0, popup, &QWidget::close);
        }
    }

    WindowDriver& m_driver;
    QRandomGenerator m_random;
    QTimer m_doorman;
};

std::string textWithoutFacts(Document document) {
    document.facts.reset();
    return writeDocument(document);
}

} // namespace

/// HEDDLE_GESTURES sets how many gestures are made, and HEDDLE_SEED the first seed. Layout and checks run on other
/// threads, so a seed repeats its gestures only as far as their timing does.
class RandomGestureTest : public QObject {
    Q_OBJECT

    static constexpr int gesturesForEachSeed = 200;

public slots:
    void ignoreUrl(const QUrl& /*url*/) {}

private slots:
    void cleanupTestCase() { QDesktopServices::unsetUrlHandler("file"); }

    void initTestCase() {
        QDesktopServices::setUrlHandler("file", this, "ignoreUrl");
        // Kernels that were edited at random are not for a GPU.
        qputenv("CUDA_VISIBLE_DEVICES", "-1");
    }

    void theWindowSurvivesAndItsDocumentCanBeSavedAndUndone_data() {
        const QStringList files{
            resourcePath("examples/pdl-overlap.heddle"),   QString(HEDDLE_FORMAT_ONE) + "every-kind.heddle",
            QString(HEDDLE_FORMAT_ONE) + "program.hrec",   resourcePath("examples/stream-capture.heddle"),
            resourcePath("examples/graph-memory.heddle"),  resourcePath("examples/layer-norm.heddle"),
            resourcePath("examples/pytorch-encoder.hrec"), resourcePath("../tests/data/mistakes/pool-alias.hrec")};
        QTest::addColumn<int>("seed");
        QTest::addColumn<QString>("file");
        const int first = qEnvironmentVariableIntValue("HEDDLE_SEED");
        const int gestures = qEnvironmentVariable("HEDDLE_GESTURES", "600").toInt();
        for (int seed = first; seed < first + gestures / gesturesForEachSeed; ++seed) {
            QTest::addRow("seed %d", seed) << seed << files[seed % files.size()];
        }
    }

    void theWindowSurvivesAndItsDocumentCanBeSavedAndUndone() {
        QFETCH(int, seed);
        QFETCH(QString, file);
        WindowDriver driver({1280, 720});
        ui::Session& session = driver.session();
        std::string opened;
        const QObject listener;
        connect(&session.document, &ui::DocumentState::opened, &listener,
                [&] { opened = session.document.isReadOnly() ? "" : textWithoutFacts(session.document.get()); });
        // Naming a graph writes a file beside its recording.
        const QTemporaryDir folder;
        const QString copy = folder.filePath("copy.hrec");
        driver.window().open(file.endsWith(".hrec") && QFile::copy(file, copy) ? copy : file);
        driver.settle();
        Monkey monkey(driver, seed);
        for (int made = 0; made < gesturesForEachSeed; ++made) {
            const int step = session.document.undoStack().index();
            monkey.gesture();
            if (!session.document.isReadOnly() && session.document.undoStack().index() != step) {
                const std::string text = textWithoutFacts(session.document.get());
                QCOMPARE(writeDocument(readDocument(text, "the edited document")), text);
            }
        }
        driver.settle();
        session.document.undoStack().setIndex(0);
        QCOMPARE(session.document.isReadOnly() ? "" : textWithoutFacts(session.document.get()), opened);
    }
};

HEDDLE_TEST(RandomGestureTest)

} // namespace heddle::test

#include "RandomGestureTest.moc"
