#include "tests/support/Suite.h"
#include "ui/help/Manual.h"
#include "ui/help/ManualView.h"

#include <QDirIterator>
#include <QImageReader>
#include <QTextBlock>

namespace heddle::test {

/// Follows every link of the project's own manual, as its window would.
class ManualLinksTest : public QObject {
    Q_OBJECT

    static QList<QTextCharFormat> formatsIn(const QTextDocument& page) {
        QList<QTextCharFormat> formats;
        for (QTextBlock block = page.begin(); block.isValid(); block = block.next()) {
            for (const QTextLayout::FormatRange& range : block.textFormats()) {
                formats << range.format;
            }
        }
        return formats;
    }

    const QStringList& anchorsOf(const QString& path) {
        if (!m_anchors.contains(path)) {
            ui::ManualView view;
            view.showPage(QUrl::fromLocalFile(path));
            for (const QTextCharFormat& format : formatsIn(*view.document())) {
                m_anchors[path] << format.anchorNames();
            }
        }
        return m_anchors[path];
    }

    bool resolves(const QUrl& target) {
        return QFileInfo(target.toLocalFile()).isFile() &&
               (!target.hasFragment() || anchorsOf(target.toLocalFile()).contains(target.fragment()));
    }

    QDir m_folder{resourcePath("..")};
    QHash<QString, QStringList> m_anchors;

private slots:
    void everyLinkAnchorAndPictureResolves_data() {
        QTest::addColumn<QString>("page");
        QStringList pages{"README.md", "CHANGELOG.md"};
        for (QDirIterator file(m_folder.filePath("docs"), {"*.md"}, QDir::Files, QDirIterator::Subdirectories);
             file.hasNext();) {
            pages << m_folder.relativeFilePath(file.next());
        }
        QVERIFY(pages.contains("docs/glossary.md"));
        for (const QString& page : pages) {
            QTest::newRow(qPrintable(page)) << page;
        }
    }

    void everyLinkAnchorAndPictureResolves() {
        QFETCH(const QString, page);
        const QUrl file = QUrl::fromLocalFile(QDir::cleanPath(m_folder.filePath(page)));
        QTextDocument document;
        document.setMarkdown(ui::readManualFile(file.toLocalFile()).value());
        QStringList broken;
        for (const QTextCharFormat& format : formatsIn(document)) {
            const QString picture = format.toImageFormat().name();
            if (!picture.isEmpty() && !QImageReader(file.resolved(QUrl(picture)).toLocalFile()).canRead()) {
                broken << picture;
            }
            const QUrl target = file.resolved(QUrl(format.anchorHref()));
            if (!format.anchorHref().isEmpty() && target.isLocalFile() && !resolves(target)) {
                broken << format.anchorHref();
            }
        }
        broken.removeDuplicates();
        QVERIFY2(broken.isEmpty(), qPrintable(broken.join(' ')));
    }

    void theContentsListEveryUsersPageAndASearchCanReachEachSection() {
        const std::vector<ui::ManualGroup> contents = ui::manualContents(ui::manualFolder().value());
        QStringList unlisted = QDir(m_folder.filePath("docs")).entryList({"*.md"});
        for (const ui::ManualGroup& group : contents) {
            for (const ui::ManualLink& link : group.links) {
                unlisted.removeAll(link.target.fileName());
            }
        }
        QVERIFY2(unlisted.isEmpty(), qPrintable(unlisted.join(' ')));
        for (const ui::ManualGroup& page : ui::ManualIndex(contents).find({})) {
            for (const ui::ManualLink& section : page.links) {
                QVERIFY2(resolves(section.target), qPrintable(section.target.toString()));
            }
        }
    }
};

HEDDLE_TEST(ManualLinksTest)

} // namespace heddle::test

#include "ManualLinksTest.moc"
