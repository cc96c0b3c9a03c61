#include "ui/help/ManualWindow.h"
#include "tests/support/Suite.h"
#include "ui/widgets/Theme.h"

#include <QDesktopServices>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QTemporaryDir>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTreeWidget>
#include <QTreeWidgetItemIterator>

#include <memory>

namespace heddle::test {

/// Reads a small manual of its own.
class ManualWindowTest : public QObject {
    Q_OBJECT

    void write(const QString& name, const QString& text) const {
        QFile file(m_folder.filePath(name));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write(text.toUtf8()) > 0);
    }

    template <class Widget>
    Widget& part(const char* name) const {
        return *m_window->findChild<Widget*>(name);
    }
    QTextBrowser& page() const { return part<QTextBrowser>("manual.page"); }
    QTreeWidget& list() const { return part<QTreeWidget>("manual.contents"); }
    QString title() const { return page().document()->begin().text(); }

    QString rows() const {
        QStringList texts;
        for (QTreeWidgetItemIterator row(&list()); *row != nullptr; ++row) {
            texts << ((*row)->parent() == nullptr ? '[' + (*row)->text(0) + ']' : (*row)->text(0));
        }
        return texts.join(' ');
    }

    QTextCursor placeOf(const QString& text) const {
        QTextCursor cursor = page().document()->find(text);
        cursor.setPosition(cursor.selectionStart() + 1);
        return cursor;
    }
    bool isInView(const QString& text) const {
        return page().viewport()->rect().contains(page().cursorRect(placeOf(text)));
    }
    void clickText(const QString& text) const {
        QTest::mouseClick(page().viewport(), Qt::LeftButton, {}, page().cursorRect(placeOf(text)).center());
    }
    QTextImageFormat picture() const {
        return placeOf(QString(QChar::ObjectReplacementCharacter)).charFormat().toImageFormat();
    }

    QTemporaryDir m_folder{QDir::tempPath() + "/a #manual XXXXXX"};
    std::unique_ptr<ui::ManualWindow> m_window;
    QList<QUrl> m_opened;

public slots:
    void openOutside(const QUrl& link) { m_opened << link; }

private slots:
    void initTestCase() {
        const QString filler = QString("Nothing of note.\n\n").repeated(100);
        QDir(m_folder.path()).mkpath("docs/pictures");
        write("README.md", "# Front\n");
        write("docs/README.md", "# Manual\n\n## Use\n\n- [Edges](edges.md): order\n- [The `pool`](pools.md)\n");
        write("docs/edges.md",
              "# Edges\n\nSee [second trim](pools.md#whats-a-trim-1), [outside](https://example.invalid/a), "
              "[gone](gone.md) and [up](../README.md). A <b>threshold</b>.\n\n![Wide](pictures/wide.png)\n");
        write("docs/pools.md", "# Pools\n\n```sh\n# threshold in code\n```\n\n## What's a `trim`?\n\n" + filler +
                                   "## What's a `trim`?\n\nThe later one.\n\n" + filler + "## Threshold\n\n" + filler +
                                   "A release\n**limit**.\n");
        QImage wide(3000, 600, QImage::Format_RGB32);
        wide.fill(Qt::red);
        QVERIFY(wide.save(m_folder.filePath("docs/pictures/wide.png")));
    }

    void init() {
        m_window = std::make_unique<ui::ManualWindow>(QDir(m_folder.path()));
        m_window->resize(1000, 600);
        m_window->show();
        m_window->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
        m_window->showPage("docs/edges.md");
    }

    void cleanup() {
        m_window.reset();
        ui::theme().setMode(ui::ThemeMode::System);
        ui::theme().setTextSize(100);
    }

    void theContentsAreThoseOfTheContentsPageAndOpenTheirPages() {
        QCOMPARE(rows(), "[Heddle] Contents Overview [Use] Edges The pool");
        QCOMPARE(list().currentItem()->text(0), "Edges");
        QTest::mouseClick(list().viewport(), Qt::LeftButton, {},
                          list().visualItemRect(list().topLevelItem(1)->child(1)).center());
        QCOMPARE(title(), "Pools");
    }

    void aLinkGoesToItsHeadingAndBackAndForwardKeepThePlace() {
        QVERIFY(!part<QPushButton>("manual.back").isEnabled());
        clickText("second trim");
        QCOMPARE(title(), "Pools");
        QVERIFY(isInView("The later one"));
        page().verticalScrollBar()->setValue(1234);
        part<QPushButton>("manual.back").click();
        QCOMPARE(title(), "Edges");
        QTest::keyClick(m_window.get(), Qt::Key_Right, Qt::AltModifier);
        QCoreApplication::processEvents();
        QCOMPARE(title(), "Pools");
        QCOMPARE(page().verticalScrollBar()->value(), 1234);
        part<QPushButton>("manual.back").click();
        clickText("up");
        QCOMPARE(title(), "Front");
        QVERIFY(!part<QPushButton>("manual.forward").isEnabled());
    }

    void anOutsideLinkGoesToTheDesktopAndAMissingPageIsNamed() {
        QDesktopServices::setUrlHandler("https", this, "openOutside");
        clickText("outside");
        QDesktopServices::unsetUrlHandler("https");
        QCOMPARE(m_opened, QList{QUrl("https://example.invalid/a")});
        QVERIFY(page().toPlainText().contains("<b>threshold</b>"));
        clickText("gone");
        QVERIFY(page().toPlainText().contains("cannot read " + m_folder.filePath("docs/gone.md")));
    }

    void aSearchListsSectionsOfAllPagesAndShowsTheWords() {
        auto& find = part<QLineEdit>("manual.find");
        find.setText("THRESHOLD");
        QCOMPARE(rows(), "[The pool] Pools Threshold [Edges] Edges");
        find.setText("limit release");
        QCOMPARE(rows(), "[The pool] Threshold");
        QTest::keyClick(&find, Qt::Key_Return);
        QVERIFY(title() == "Pools" && isInView("A release"));
        QCOMPARE(page().extraSelections().size(), 2);
        find.setText("nowhere");
        QTest::keyClick(&find, Qt::Key_Return);
        QVERIFY(rows().isEmpty() && m_window->findChild<QLabel*>()->isVisible());
        find.clear();
        QCOMPARE(list().currentItem()->text(0), "The pool");
    }

    void aPictureFitsTheColumnPixelForPixelAndAClickEnlargesIt() {
        for (const int width : {700, 2400}) {
            m_window->resize(width, 600);
            QTRY_VERIFY(page().width() > width - 400 && page().width() < width);
            QVERIFY(picture().width() > 250 && picture().width() < std::min(page().width(), 900));
            QVERIFY(std::abs(picture().height() - picture().width() / 5) <= 1);
            const QVariant pixels = page().document()->resource(QTextDocument::ImageResource, QUrl(picture().name()));
            QCOMPARE(pixels.value<QImage>().width(), qRound(picture().width() * page().devicePixelRatioF()));
            QCOMPARE(page().horizontalScrollBar()->maximum(), 0);
        }
        const QRect end = page().cursorRect(placeOf(QString(QChar::ObjectReplacementCharacter)));
        QTest::mouseClick(page().viewport(), Qt::LeftButton, {}, end.center() - QPoint(100, 0));
        QVERIFY(picture().width() > 1900);
    }

    void thePageFollowsTheThemeAndTheTextSize() {
        const QTextCharFormat before = placeOf("See").charFormat();
        QVERIFY(before.foreground().color().lightness() > 200);
        ui::theme().setMode(ui::ThemeMode::Light);
        ui::theme().setTextSize(150);
        const QTextCharFormat after = placeOf("See").charFormat();
        QVERIFY(after.foreground().color().lightness() < 60);
        QVERIFY(after.font().pixelSize() > before.font().pixelSize() * 1.4);
    }
};

HEDDLE_TEST(ManualWindowTest)

} // namespace heddle::test

#include "ManualWindowTest.moc"
