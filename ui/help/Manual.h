#pragma once

#include <QDir>
#include <QSet>
#include <QUrl>

#include <optional>
#include <vector>

/// The manual's Markdown files, as text: where they lie, what they list, and what they say.
namespace heddle::ui {

/// Holds README.md, LICENSE and docs/, in a source tree or an installation.
std::optional<QDir> manualFolder();
inline constexpr auto manualContentsPage = "docs/README.md";

/// `std::nullopt` if the file cannot be read.
std::optional<QString> readManualFile(const QString& path);

/// Names a page's headings, in order, as GitHub does, so that one link works in both places.
class HeadingAnchors {
public:
    QString next(const QString& heading);

private:
    QSet<QString> m_taken;
};

struct ManualLink {
    QString title;
    QUrl target;
};

struct ManualGroup {
    QString title;
    std::vector<ManualLink> links;
};

/// The pages that the contents page lists, under its headings.
std::vector<ManualGroup> manualContents(const QDir& folder);

/// Finds words in the sections of the listed pages. It reads them once, and a search is linear in their length.
class ManualIndex {
public:
    explicit ManualIndex(const std::vector<ManualGroup>& contents);

    /// A group for each page, of the sections that hold every word. Pages with the words in a heading come first.
    std::vector<ManualGroup> find(const QStringList& words) const;

private:
    struct Section {
        ManualLink heading;
        QString text;
    };
    struct Page {
        QString title;
        std::vector<Section> sections;
    };

    std::vector<Page> m_pages;
};

} // namespace heddle::ui
